#include "base/format.h"

#include <strings.h>

#include "base/strlist.h"

/* NOLINTBEGIN(readability-duplicate-include): once for its headers, and once for each array. */
#define FORMAT(...)
#include "base/formats.def"
#undef FORMAT

const struct document_format document_formats[] = {
#define FORMAT(...) { __VA_ARGS__ },
#include "base/formats.def"
#undef FORMAT
	{ 0 },
};

const char *const format_names[] = {
#define FORMAT(name, ...) name,
#include "base/formats.def"
#undef FORMAT
	NULL,
};
/* NOLINTEND(readability-duplicate-include) */

_Static_assert(LENGTH(document_formats) <= FORMATS_MAX, "raise FORMATS_MAX");

#define FOR_EACH_ROW(format)                                                                       \
	for (const struct document_format *(format) = document_formats; (format)->name; (format)++)

/* What a server says of a file whose ending it does not know. */
#define VAGUE_TYPES "application/octet-stream binary/octet-stream application/zip"

static struct span bare_type(const char *content_type)
{
	struct span type = span_of(content_type);

	return span_first(type, strcspn(type.data, ";, \t"));
}

static const struct document_format *of_type(struct span type)
{
	FOR_EACH_ROW(format)
		if (span_is_among_nocase(type, format->type) ||
		    span_is_among_nocase(type, format->other_types))
			return format;
	return NULL;
}

static const struct document_format *of_path(struct span path)
{
	const char *dot = path.len ? memrchr(path.data, '.', path.len) : NULL;

	FOR_EACH_ROW(format)
		if (dot && span_is_among_nocase(span_after(path, (size_t)(dot + 1 - path.data)),
						format->endings))
			return format;
	return NULL;
}

static struct span path_of(const char *url)
{
	struct span rest = span_of(url);

	rest.len = strcspn(rest.data, "?#");
	/* A host such as example.zip is no file. */
	for (int slashes = 0; slashes < 3; slashes++)
		span_cut(&rest, '/');
	return rest;
}

const struct document_format *format_expected(const char *content_type, const char *url)
{
	struct span type = bare_type(content_type);

	if (type.len && !span_is_among_nocase(type, VAGUE_TYPES))
		return of_type(type);

	const struct document_format *named = of_path(path_of(url));

	/* Among kinds of text, the parser weighs the ending against the text itself. */
	return named && !named->is_web_text ? named : NULL;
}

static bool starts_as(const struct document_format *format, struct span body)
{
	return format->signature && span_starts(body, format->signature);
}

static bool shows_itself(const struct document_format *format, struct span body)
{
	if (format->recognise)
		return format->recognise(body, false);
	return starts_as(format, body) && !format->is_container &&
	       (!format->mark || span_find(span_first(body, FORMAT_GLANCE_BYTES), format->mark));
}

/* A page that reports an error often has the type or the name of the file that was asked for. */
static bool bears_out(const struct document_format *format, bool is_declared, struct span body)
{
	if (format->recognise)
		return format->recognise(body, is_declared);
	if (starts_as(format, body))
		return true;
	if (format->signature && !is_declared)
		return false;
	return !format->is_binary || !body.len || !body_is_text(body);
}

const struct document_format *format_recognise(const char *content_type, const char *url,
					       struct span body)
{
	const struct document_format *expected = format_expected(content_type, url);

	FOR_EACH_ROW(format)
		if (shows_itself(format, body))
			return format;
	FOR_EACH_ROW(format)
		if (format->is_container && starts_as(format, body))
			return expected && starts_as(expected, body) ? expected : format;
	if (expected && bears_out(expected, expected == of_type(bare_type(content_type)), body))
		return expected;
	return FORMAT_DEFAULT;
}

bool format_has_signature(struct span body)
{
	FOR_EACH_ROW(format)
		if (starts_as(format, body))
			return true;
	return false;
}

const char *format_type_named(const char *name)
{
	FOR_EACH_ROW(format)
		if (span_equals_nocase(span_of(name), format->name))
			return format->type;
	return NULL;
}

const char *format_type_of_path(struct span path)
{
	const struct document_format *format = of_path(path);

	return format ? format->type : NULL;
}

const char *format_type_of_url(const char *url)
{
	return format_type_of_path(path_of(url));
}

int64_t format_size_limit(const struct document_format *format, int64_t max_bytes)
{
	FOR_EACH_ROW(row)
		if (!format || row == format)
			max_bytes = MAX(max_bytes, row->max_bytes);
	return max_bytes;
}

int format_cpu_seconds(const char *program)
{
	int seconds = 0;

	FOR_EACH_ROW(format)
		if (strcmp(format->program, program) == 0)
			seconds = MAX(seconds, format->cpu_seconds);
	return seconds ?: PARSER_CPU_SECONDS;
}

char *format_titles(void)
{
	AUTO(strlist) struct strlist titles = { 0 };

	FOR_EACH_ROW(format)
		strlist_add(&titles, format->title);
	return strlist_join(&titles, ", ");
}

bool body_is_text(struct span body)
{
	if (span_starts(body, "\xff\xfe") || span_starts(body, "\xfe\xff"))
		return true;
	body = span_first(body, FORMAT_GLANCE_BYTES);
	for (size_t i = 0; i < body.len; i++)
		if ((uint8_t)body.data[i] < ' ' && !ascii_is_space(body.data[i]) &&
		    body.data[i] != '\033')
			return false;
	return true;
}
