#include "workers/extract/export.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/markdown/lead.h"
#include "ipc/export.h"

/* Line for line, since anchors count them. */
static void drop_invisible(struct document *doc)
{
	AUTO(buf) struct buf text = TAKE(doc->markdown);
	size_t hidden = 0;

	for (struct span rest = buf_span(&text); rest.len;) {
		hidden += text_add_visible_code(&doc->markdown, span_cut(&rest, '\n'));
		if (rest.len)
			buf_add_char(&doc->markdown, '\n');
	}
	doc->hidden_chars = MIN(doc->hidden_chars, INT64_MAX / 2) + (int64_t)hidden;
}

static void clean_fact(char **fact)
{
	AUTO_FREE char *given = *fact;

	*fact = given ? text_to_fact(span_of(given)) : NULL;
}

static void clean_page(struct page *page)
{
	struct document *doc = &page->doc;
	char **facts[] = { &doc->title,	  &doc->author,	     &doc->published, &doc->published_date,
			   &doc->updated, &doc->description, &doc->language,  &doc->ocr_pages,
			   &page->via,	  &page->captured_at };

	drop_invisible(doc);
	FOR_EACH(fact, facts)
		clean_fact(*fact);
	for (size_t i = 0; i < doc->warnings.count; i++) {
		clean_fact(&doc->warnings.items[i]);
		doc->warnings.items[i] = doc->warnings.items[i] ?: xstrdup("");
	}
	free(doc->lead);
	doc->lead = markdown_lead(buf_span(&doc->markdown));
}

static bool take_text(json_object *doc, const struct export_text *wanted, struct error *err)
{
	json_object *value = json_member(doc, wanted->name);

	if (!value)
		return true;
	if (!json_object_is_type(value, json_type_string))
		return fail(err, ERROR_VALIDATION, "bad field %s", wanted->name);
	buf_add(wanted->text, json_object_get_string(value),
		(size_t)json_object_get_string_len(value));
	json_object_object_del(doc, wanted->name);
	return utf8_is_valid(buf_span(wanted->text)) ||
	       fail(err, ERROR_VALIDATION, "bad field %s", wanted->name);
}

static bool read_page(json_object *object, struct exported_page *exported, struct error *err)
{
	const struct export_text texts[] = EXPORT_TEXTS(&exported->page.doc);
	AUTO(bulk) struct bulk bulk = { 0 };

	FOR_EACH(text, texts)
		if (!take_text(json_member(json_member(object, "page"), "doc"), text, err))
			return false;
	if (!record_decode(&exported_page_type, exported, object, &bulk, err))
		return false;
	clean_page(&exported->page);
	return true;
}

static bool read_number(json_object *value, int64_t least, int64_t most, int64_t *number,
			struct error *err)
{
	*number = json_object_get_int64(value);
	return (json_object_is_type(value, json_type_int) && *number >= least && *number <= most) ||
	       fail(err, ERROR_VALIDATION, "bad number");
}

static bool read_line(struct span text, struct export_line *line, struct error *err)
{
	AUTO(json) json_object *object = NULL;
	AUTO(bulk) struct bulk bulk = { 0 };
	json_object *value;

	if (!json_parse(text, &object, err))
		return false;
	if (json_member(object, "page"))
		return read_page(object, records_add(&line->page, sizeof(struct exported_page)),
				 err);
	if ((value = json_member(object, "library")))
		return record_decode(&library_entry_type,
				     records_add(&line->library, sizeof(struct library_entry)),
				     value, &bulk, err);
	if ((value = json_member(object, "ketch_export")))
		return read_number(value, 1, INT32_MAX, &line->format, err);
	value = json_member(object, "end");
	line->is_end = true;
	return value ? read_number(value, 0, INT64_MAX, &line->page_count, err)
		     : fail(err, ERROR_VALIDATION, "it is neither a page nor a library");
}

bool export_read_lines(void *request, void *reply, struct error *err)
{
	struct records *lines = &((struct export_lines *)reply)->lines;
	struct span rest = buf_span(&((const struct export_read *)request)->text);

	while (rest.len && lines->count < EXPORT_LINES_AT_ONCE) {
		struct span text = span_trim(utf8_skip_bom(span_cut(&rest, '\n')));
		struct export_line *line = records_add(lines, sizeof(*line));
		AUTO(error) struct error problem = { 0 };

		if (text.len && !read_line(text, line, &problem)) {
			export_line_release(line);
			line->problem = text_to_fact(span_of(problem.message));
		}
	}
	return true;
}
