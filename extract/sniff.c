#include "extract/sniff.h"

#include "extract/common/text.h"
#include "extract/html/charset.h"
#include "extract/html/names.h"
#include "extract/xml/prolog.h"

/* Text with fewer tags than one in this many lines only quotes them. */
#define LINES_PER_TAG 4
#define SAMPLE_BYTES (64 * KIB)

#define SIGNATURE(bytes, type)                                                                     \
	{                                                                                          \
		bytes, sizeof(bytes) - 1, type                                                     \
	}

static const struct {
	const char *bytes;
	size_t len;
	const char *type;
} signatures[] = {
	SIGNATURE("\x89PNG\r\n", "image/png"),
	SIGNATURE("\xFF\xD8\xFF", "image/jpeg"),
	SIGNATURE("GIF87a", "image/gif"),
	SIGNATURE("GIF89a", "image/gif"),
	SIGNATURE("PK\3\4", "application/zip"),
	SIGNATURE("\x1F\x8B\x08", "application/gzip"),
	SIGNATURE("\x28\xB5\x2F\xFD", "application/zstd"),
	SIGNATURE("\3757zXZ", "application/x-xz"),
	SIGNATURE("\xD0\xCF\x11\xE0\xA1\xB1", "application/x-ole-storage"),
	SIGNATURE("\177ELF", "application/x-executable"),
};

const char *sniff_signature(struct span body)
{
	FOR_EACH(signature, signatures)
		if (body.len >= signature->len &&
		    memcmp(body.data, signature->bytes, signature->len) == 0)
			return signature->type;
	return NULL;
}

/* Terminals' logs have bells, backspaces and escapes. */
static size_t count_controls(struct span start)
{
	size_t controls = 0;

	for (size_t i = 0; i < start.len; i++)
		controls += start.data[i] > 0 && start.data[i] < ' ' &&
			    !strchr("\a\b\t\n\v\f\r\033", start.data[i]);
	return controls;
}

/* Random bytes are one in ten control characters. NUL is not counted: UTF-16 is full of it. */
bool looks_like_noise(struct span body)
{
	struct span start = span_first(body, SNIFF_BYTES);
	size_t controls = count_controls(start);

	return !is_utf16(body) && controls > 4 && controls > start.len / 32;
}

bool has_binary_bytes(struct span body)
{
	return body.len && !is_utf16(body) &&
	       (count_controls(span_first(body, SNIFF_BYTES)) || memchr(body.data, 0, body.len));
}

bool looks_like_json(struct span text)
{
	struct span rest = span_trim(span_after(span_first(text, SNIFF_BYTES), 1));

	if (span_starts(text, "{"))
		return span_ends(text, "}") && (span_starts(rest, "\"") || span_equals(rest, "}"));
	/* Prose may start with "[1]", but it does not go on with nothing but numbers. */
	while (rest.len && rest.data[0] && strchr("[]0123456789+-.,eE \t\r\n", rest.data[0]))
		rest = span_after(rest, 1);
	return span_starts(text, "[") && span_ends(text, "]") &&
	       (!rest.len || span_starts(rest, "{") || span_starts(rest, "\""));
}

bool looks_like_feed(struct span text)
{
	struct span top = xml_top_name(text), start = span_first(text, SAMPLE_BYTES);

	if (span_equals(top, "RDF"))
		return span_find(start, "<channel") || span_find(start, ":channel");
	return span_equals(top, "rss") || span_equals(top, "feed");
}

bool looks_like_xhtml(struct span text)
{
	return span_equals(xml_top_name(text), "html") ||
	       text_mentions(span_first(text, SNIFF_BYTES), "<html");
}

bool looks_like_xml(struct span text)
{
	if (looks_like_feed(text) || span_starts(text, "<rdf:RDF"))
		return true;
	return span_starts(text, "<?xml") && !looks_like_xhtml(text) &&
	       !span_find(span_first(text, SNIFF_BYTES), "DOCTYPE html");
}

/* Takes a tag's name, or nothing if what follows could not follow one. */
static struct span take_name(struct span *rest)
{
	size_t len = 0;

	while (len < rest->len &&
	       (ascii_is_alpha(rest->data[len]) ||
		(len && (ascii_is_digit(rest->data[len]) || rest->data[len] == '-'))))
		len++;

	struct span name = span_first(*rest, len);

	*rest = span_after(*rest, len);
	return rest->len && (ascii_is_space(*rest->data) || strchr("/>=", *rest->data)) ? name
											: SPAN("");
}

/* Whether what follows a "<" could only be a tag, unlike "<b and b>" or "<T>". */
static bool is_surely_tag(struct span rest)
{
	bool is_end = span_starts(rest, "/");

	rest = span_after(rest, is_end);

	struct span name = take_name(&rest);

	if (!name.len || is_end)
		return name.len && span_starts(rest, ">");
	if (span_starts(rest, ">") || span_starts(rest, "/>") || span_starts(rest, " />"))
		return span_is_among_nocase(name, "br hr li dt dd tr td th div body html") ||
		       span_equals(name, "p");
	rest = span_trim(span_first(rest, SNIFF_BYTES));
	return tag_find(name) != TAG_UNKNOWN && take_name(&rest).len && span_starts(rest, "=") &&
	       !span_starts(rest, "==");
}

bool starts_like_html(struct span text)
{
	struct span rest = span_after(text, 1);

	if (!span_starts(text, "<"))
		return false;
	if (span_starts(rest, "?xml"))
		return !looks_like_xml(text);
	if (span_starts_nocase(rest, "!doctype") || span_starts(rest, "!--"))
		return true;

	struct span name = take_name(&rest);

	return name.len && (tag_find(name) != TAG_UNKNOWN || span_equals_nocase(name, "frameset"));
}

/* A reference such as "&amp;" or "&#233;". */
static bool is_reference(struct span rest)
{
	struct span name = span_cut(&(struct span){ rest.data, MIN(rest.len, 10) }, ';');

	return span_starts(span_after(rest, name.len), ";") &&
	       (span_starts(name, "#") || span_is_among_nocase(name, "amp lt gt quot nbsp"));
}

bool looks_like_html(struct span text)
{
	size_t lines = 0, tags = 0;

	if (starts_like_html(text))
		return true;
	if (span_starts(text, "#!") || span_starts(text, "# ") || span_starts(text, "<?php"))
		return false;
	for (struct span rest = span_first(text, SAMPLE_BYTES), line;
	     span_next_line(&rest, &line);) {
		line = span_trim(line);
		if (span_starts(line, "```"))
			return false;
		/* A server's script may complain before its page begins. */
		if (span_starts_nocase(line, "<!doctype html") || span_starts_nocase(line, "<html"))
			return true;
		lines += line.len > 0;
		for (size_t i = 0; i < line.len; i++)
			tags += (line.data[i] == '<' && is_surely_tag(span_after(line, i + 1))) ||
				(line.data[i] == '&' && is_reference(span_after(line, i + 1)));
	}
	return tags && tags * LINES_PER_TAG >= lines;
}
