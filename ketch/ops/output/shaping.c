#include "ketch/ops/output/shaping.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "base/packed.h"
#include "base/url.h"
#include "base/utf8.h"
#include "ipc/parse.h"
#include "ketch/ops/convert/matching.h"
#include "ketch/ops/output/spill.h"
#include "ketch/options/option.h"
#include "ketch/secrets/secrets.h"
#include "ketch/supervisor/parser.h"

#define CUT_MARK "\n\n[truncated]"
#define CHUNK_KEYS_BYTES 100

static const char *const mode_names[] = { "",	     "focus", "section", "outline",
					  "pattern", "page",  "links",	 "chunks" };

/* It reads KIND.DIGEST.OFFSET, where KIND holds the mode and two bits. */
struct cursor {
	int64_t kind;
	struct span digest;
	int64_t offset;
};

enum { CURSOR_TRIMMED = 1, CURSOR_LLMS_TXT = 2, CURSOR_MODE_UNIT = 4 };

static bool cursor_parse(struct cursor *cursor, const char *text)
{
	struct span rest = span_trim(span_of(text)), kind = span_cut(&rest, '.');

	*cursor = (struct cursor){ .digest = span_cut(&rest, '.') };
	return span_to_int(kind, &cursor->kind) && cursor->digest.len == DIGEST_SHORT_DIGITS &&
	       span_to_int(rest, &cursor->offset) && cursor->kind >= 0 && cursor->offset >= 0;
}

/* Where to go on, or NULL if nothing was cut. */
static char *excerpt_cursor(const struct excerpt *excerpt)
{
	int kind = (int)excerpt->mode * CURSOR_MODE_UNIT + excerpt->is_trimmed * CURSOR_TRIMMED +
		   excerpt->is_llms_txt * CURSOR_LLMS_TXT;

	return excerpt->is_cut ? xasprintf("%d.%s.%zu", kind, excerpt->digest.hex,
					   excerpt->start + excerpt->shown)
			       : NULL;
}

void excerpt_release(struct excerpt *excerpt)
{
	buf_release(&excerpt->rows);
	free(excerpt->spill_path);
	*excerpt = (struct excerpt){ 0 };
}

/* The first mode after `last` that was asked for. */
static enum part_mode next_mode(const struct shaping *shaping, enum part_mode last)
{
	bool asked[] = {
		[PART_FOCUS] = shaping->focus,
		[PART_SECTION] = shaping->section || shaping->fragment,
		[PART_OUTLINE] = shaping->outline_depth,
		[PART_PATTERN] = shaping->pattern,
		[PART_PAGE] = shaping->page || shaping->page_tokens,
		[PART_LINKS] = shaping->links,
		[PART_CHUNKS] = shaping->chunk_tokens,
	};

	for (size_t mode = last + 1; mode < LENGTH(asked); mode++)
		if (asked[mode])
			return (enum part_mode)mode;
	return PART_WHOLE;
}

static const char *subject_of(const struct shaping *shaping)
{
	return shaping->focus ?: shaping->section ?: shaping->pattern;
}

static const char *mode_name(const struct shaping *shaping, enum part_mode mode)
{
	return mode == PART_SECTION && !shaping->section ? "fragment" : mode_names[mode];
}

static bool check_subject(const struct shaping *shaping, const char *flag, struct error *err)
{
	struct span subject = span_of(subject_of(shaping));

	if (!subject.len || subject.len > PART_SUBJECT_MAX_BYTES || !utf8_is_valid(subject))
		return fail(err, ERROR_VALIDATION, "%s needs a text in UTF-8, of at most 8 KiB",
			    flag);
	if (shaping->pattern && shaping->context_chars > PART_CONTEXT_MAX_CHARS)
		return fail(err, ERROR_VALIDATION, "%s passes the limit of %d; lower it",
			    option_name("context-chars"), PART_CONTEXT_MAX_CHARS);
	return !shaping->pattern || matching_check(shaping->pattern, err);
}

static bool check_cursor(const struct shaping *shaping, size_t page_count, struct error *err)
{
	struct cursor cursor;

	if (!cursor_parse(&cursor, shaping->cursor))
		return fail(err, ERROR_VALIDATION,
			    "invalid %s; give the next_cursor of an earlier result, as it was",
			    option_name("cursor"));
	if (page_count > 1)
		return fail(err, ERROR_VALIDATION, "%s belongs to one page; ask for that one alone",
			    option_name("cursor"));
	return cursor.kind / CURSOR_MODE_UNIT == next_mode(shaping, PART_WHOLE) ||
	       fail(err, ERROR_VALIDATION,
		    "%s came from another way of reading the page; repeat the call that gave it",
		    option_name("cursor"));
}

bool shaping_check(const struct shaping *shaping, bool is_raw, size_t page_count, struct error *err)
{
	enum part_mode mode = next_mode(shaping, PART_WHOLE), other = next_mode(shaping, mode);

	if (shaping->outline_depth < 0)
		return fail(err, ERROR_VALIDATION, "%s takes a depth from 1, after an equals sign",
			    option_name("outline"));
	if (other || (shaping->section && shaping->fragment))
		return fail(err, ERROR_VALIDATION,
			    "%s and %s each choose what to show; use one of them",
			    option_name(mode_name(shaping, mode)),
			    option_name(other ? mode_name(shaping, other) : "fragment"));
	if (shaping->chunk_tokens && (shaping->max_chars > 0 || shaping->spill))
		return fail(
			err, ERROR_VALIDATION,
			"%s cannot be used with %s, since each divides the text in its own way; use one of them",
			option_name("chunks"),
			shaping->spill ? option_name("spill") : option_name("max-chars"));
	if (is_raw && (shaping->trim || (mode && mode != PART_PAGE && mode != PART_PATTERN)))
		return fail(err, ERROR_VALIDATION,
			    "%s works on Markdown, not on %s HTML; use one of them",
			    option_name(shaping->trim ? "trim" : mode_name(shaping, mode)),
			    option_name("raw"));
	return (!subject_of(shaping) ||
		check_subject(shaping, option_name(mode_names[mode]), err)) &&
	       (!shaping->cursor || check_cursor(shaping, page_count, err));
}

bool shaping_allows_llms_txt(const struct shaping *shaping)
{
	struct cursor cursor;

	return !cursor_parse(&cursor, shaping->cursor) || (cursor.kind & CURSOR_LLMS_TXT);
}

static void make_safe(struct buf *text)
{
	struct buf safe = { 0 };

	/* It may have been cached before a secret was configured. */
	secrets_redact(text);
	buf_reserve(&safe, text->len);
	utf8_add_safe_text(&safe, buf_span(text));
	buf_release(text);
	*text = safe;
}

static int64_t length_limit(const struct shaping *shaping)
{
	return shaping->max_chars > 0 ? shaping->max_chars
	       : shaping->focus	      ? FOCUS_DEFAULT_CHARS
				      : INT64_MAX;
}

static int64_t part_size(const struct shaping *shaping)
{
	if (shaping->focus)
		return length_limit(shaping);
	if (shaping->pattern)
		return shaping->context_chars;
	return shaping->outline_depth ?: shaping->chunk_tokens ?: shaping->page_tokens ?: PAGE_DEFAULT_TOKENS;
}

/* With its #, and without the text that a browser is asked to highlight. */
static char *fragment_of(const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };
	struct span fragment = SPAN("");

	if (text && url_parse(&url, text, &ignored))
		fragment = span_first(span_of(url.fragment), PART_SUBJECT_MAX_BYTES - 1);

	const char *directive = span_find(fragment, ":~:");

	return xasprintf("#%.*s", directive ? (int)(directive - fragment.data) : (int)fragment.len,
			 fragment.data);
}

static bool take_part(const struct shaping *shaping, const struct document *doc, struct buf *text,
		      struct excerpt *excerpt, struct error *err)
{
	AUTO(part) struct part part = { 0 };
	AUTO_FREE char *fragment = shaping->fragment ? fragment_of(shaping->url) : NULL;
	/* Everything in it is borrowed. */
	struct part_request request = {
		.mode = excerpt->mode,
		.subject = fragment ?: (char *)subject_of(shaping),
		.is_fragment = fragment,
		.size = MIN(part_size(shaping), INT32_MAX),
		.page = excerpt->page,
		.trim = excerpt->is_trimmed,
		.title = doc->title,
		.anchors = excerpt->mode ? doc->anchors : NULL,
		.links = shaping->links ? doc->links : (struct buf){ 0 },
		.text = *text,
	};

	if (!parser_call(&extract_parser,
			 &(struct request){ &part_request_type, &request, &part_type }, &part,
			 err)) {
		err->quotes_page = err->kind == ERROR_NOT_FOUND && request.subject;
		return false;
	}
	buf_release(text);
	*text = TAKE(part.text);
	make_safe(text);
	excerpt->rows = TAKE(part.rows);
	excerpt->total = part.total;
	return true;
}

/* Each chunk is printed with the page's URL and title, which a page of many headings multiplies. */
static bool check_chunks(const struct shaping *shaping, const struct document *doc,
			 const struct buf *rows, struct error *err)
{
	size_t repeated = span_of(shaping->url).len + span_of(doc->title).len + CHUNK_KEYS_BYTES;
	size_t cells = 0;
	const char *cell;

	for (struct span rest = buf_span(rows); packed_next(&rest, &cell);)
		cells++;
	return rows->len + cells / PART_CHUNK_CELLS * repeated <= BODY_MAX_BYTES ||
	       fail(err, ERROR_UPSTREAM, CHUNKS_TOO_LARGE, (int)(BODY_MAX_BYTES / MIB));
}

static bool skip_to(const struct cursor *cursor, struct buf *text, struct excerpt *excerpt,
		    struct error *err)
{
	excerpt->digest = digest_short(buf_span(text));
	if (!span_equals(cursor->digest, excerpt->digest.hex) ||
	    (size_t)cursor->offset > excerpt->total_chars)
		return fail(err, ERROR_NOT_FOUND,
			    "the page has changed since %s was given; read it again from the start",
			    option_name("cursor"));

	struct span rest =
		span_after(buf_span(text), utf8_first(buf_span(text), (size_t)cursor->offset).len);

	memmove(text->data, rest.data, rest.len);
	buf_set_len(text, rest.len);
	excerpt->start = (size_t)cursor->offset;
	excerpt->shown -= excerpt->start;
	return true;
}

void excerpt_shorten(struct excerpt *excerpt, struct buf *text, size_t max_chars)
{
	struct buf kept = { 0 };

	if (excerpt->shown <= max_chars)
		return;
	if (!excerpt->digest.hex[0])
		excerpt->digest = digest_short(buf_span(text));
	buf_add_span(&kept, utf8_first(buf_span(text), max_chars));
	buf_add_string(&kept, CUT_MARK);
	buf_release(text);
	*text = kept;
	excerpt->shown = max_chars;
	excerpt->is_cut = true;
}

struct excerpt excerpt_for_cutting(const struct excerpt *excerpt, struct span text)
{
	struct excerpt copy = *excerpt;

	copy.rows = (struct buf){ 0 };
	copy.spill_path = NULL;
	if (!copy.digest.hex[0])
		copy.digest = digest_short(text);
	return copy;
}

static bool spill(const struct shaping *shaping, struct span text, struct excerpt *excerpt,
		  struct error *err)
{
	AUTO(buf) struct buf whole = { 0 };

	fence_add(&whole, shaping->fence, text);
	excerpt->spill_path = spill_write(buf_span(&whole), err);
	return excerpt->spill_path != NULL;
}

bool shape(const struct shaping *shaping, const struct document *doc, struct buf *text,
	   struct excerpt *excerpt, struct error *err)
{
	struct cursor cursor;
	bool goes_on = cursor_parse(&cursor, shaping->cursor);

	excerpt->mode = next_mode(shaping, PART_WHOLE);
	excerpt->page = shaping->page ?: 1;
	excerpt->is_trimmed = goes_on ? cursor.kind & CURSOR_TRIMMED : shaping->trim;
	make_safe(text);
	if ((excerpt->mode || excerpt->is_trimmed) && !take_part(shaping, doc, text, excerpt, err))
		return false;
	if (excerpt->mode == PART_CHUNKS && !check_chunks(shaping, doc, &excerpt->rows, err))
		return false;
	excerpt->shown = excerpt->total_chars = utf8_count(buf_span(text));
	if ((shaping->spill && !spill(shaping, buf_span(text), excerpt, err)) ||
	    (goes_on && !skip_to(&cursor, text, excerpt, err)))
		return false;
	excerpt_shorten(excerpt, text, (size_t)length_limit(shaping));
	return true;
}

/* A column whose name starts with # holds numbers. A lone column without a name gives strings. */
static json_object *rows_json(const struct buf *rows, const char *const *columns)
{
	json_object *list = json_new_array(), *row = NULL;
	const char *const *column = columns;
	const char *cell;

	for (struct span rest = buf_span(rows); packed_next(&rest, &cell);
	     column = column[1] ? column + 1 : columns) {
		bool is_number = **column == '#';
		json_object *value = is_number ? json_object_new_int64(strtoll(cell, NULL, 10))
					       : json_new_text(span_of(cell));

		if (column == columns)
			json_append(list, row = **column ? json_new_object() : value);
		if (**column)
			json_put(row, *column + is_number, value);
	}
	return list;
}

void excerpt_describe_cut(const struct excerpt *excerpt, json_object *object)
{
	AUTO_FREE char *cursor = excerpt_cursor(excerpt);

	if (cursor)
		json_put_bool(object, "truncated", true);
	if (cursor || excerpt->start)
		json_put_int(object, "total_chars", (int64_t)excerpt->total_chars);
	json_put_optional(object, "next_cursor", cursor);
}

void excerpt_describe(const struct excerpt *excerpt, json_object *object, bool rows)
{
	static const struct table {
		const char *name, *columns[5], *total;
	} tables[] = {
		[PART_FOCUS] = { "omitted_headings", { "" }, "total_omitted" },
		[PART_OUTLINE] = { "outline", { "#level", "heading", "anchor", "#chars" } },
		[PART_PATTERN] = { "matches",
				   { "#offset", "heading", "match", "context" },
				   "total_matches" },
		[PART_PAGE] = { .total = "total_pages" },
		[PART_LINKS] = { "links", { "url", "text" } },
		[PART_CHUNKS] = { 0 },
	};
	const struct table *table = &tables[excerpt->mode];

	if (excerpt->mode == PART_PAGE)
		json_put_int(object, "page", excerpt->page);
	if (table->name && (rows || excerpt->mode == PART_FOCUS))
		json_put(object, table->name, rows_json(&excerpt->rows, table->columns));
	if (table->total)
		json_put_int(object, table->total, excerpt->total);
	if (excerpt->mode == PART_PAGE)
		json_put_bool(object, "has_more", excerpt->page < excerpt->total);
	excerpt_describe_cut(excerpt, object);
	json_put_optional(object, "spill_path", excerpt->spill_path);
}
