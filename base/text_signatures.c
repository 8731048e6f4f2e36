#include "base/text_signatures.h"

#include "base/format.h"
#include "base/utf8.h"

static bool is_header_name(struct span name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!ascii_is_alnum(name.data[i]) && name.data[i] != '-')
			return false;
	return name.len;
}

bool mhtml_recognise(struct span body, bool is_declared)
{
	struct span rest = span_trim(utf8_skip_bom(span_first(body, FORMAT_GLANCE_BYTES))), line;
	bool is_mime = false, is_related = false, is_page = false, has_location = false;

	/* A server may give the headers as its own. */
	if (span_starts(rest, "--"))
		return is_declared;
	if (!is_header_name(span_first(rest, 1)))
		return false;
	while (span_next_line(&rest, &line) && line.len) {
		if (ascii_is_space(line.data[0]))
			continue;

		struct span name = span_cut(&line, ':');

		if (!is_header_name(name) || span_is_among_nocase(name, "to received"))
			return false;
		is_mime |= span_equals_nocase(name, "mime-version");
		has_location |= span_equals_nocase(name, "content-location");
		if (span_equals_nocase(name, "content-type")) {
			is_related = span_starts_nocase(span_trim(line), "multipart/related");
			is_page = span_starts_nocase(span_trim(line), "text/html");
		}
	}
	return (is_mime || is_declared) && (is_related || (is_page && has_location));
}

/* Prose may start with "From:" and "Subject:" too, so it takes a header that only a mailer writes.
 */
bool mail_recognise(struct span body, bool is_declared)
{
	struct span rest = span_trim(utf8_skip_bom(span_first(body, FORMAT_GLANCE_BYTES))), line;
	bool has_sender = false, was_mailed = false, has_header = false;

	if (is_declared && span_starts(rest, "From "))
		return true;
	if (!is_header_name(span_first(rest, 1)))
		return false;
	/* The last line may be cut. */
	while (span_next_line(&rest, &line) && line.len && rest.len) {
		if (ascii_is_space(line.data[0]))
			continue;

		bool has_colon = span_find(line, ":");
		struct span name = span_cut(&line, ':');

		if (!has_colon || !is_header_name(name))
			return is_declared && has_header;
		has_header = true;
		has_sender |= span_is_among_nocase(name, "from return-path received");
		was_mailed |= span_is_among_nocase(name, "mime-version message-id dkim-signature");
	}
	return is_declared ? has_header
			   : has_sender &&
				     (was_mailed || (body.len > FORMAT_GLANCE_BYTES && !rest.len));
}

bool notebook_recognise(struct span body, bool is_declared)
{
	struct span start = span_trim(utf8_skip_bom(span_first(body, FORMAT_GLANCE_BYTES)));

	return span_starts(start, "{") && (is_declared || span_find(start, "\"nbformat\"") ||
					   span_find(start, "\"cell_type\""));
}
