#include "base/mhtml_signature.h"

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
