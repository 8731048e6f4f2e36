#include "extract/documents/notebook.h"

#include "base/json.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/documents/common/markup_page.h"

/* Where the sequence that colours a terminal's text ends. */
static struct span after_escape(struct span text)
{
	size_t len = span_starts(text, "[");

	while (len && len < text.len && !ascii_is_alpha(text.data[len - 1]))
		len++;
	return span_after(text, len);
}

/* A text is one string, or a list of its lines. Those of a traceback lack their ends. */
static void add_joined(struct buf *out, json_object *value, const char *separator)
{
	for (size_t i = 0; i < MAX(json_length(value), 1); i++) {
		json_object *item =
			json_length(value) ? json_object_array_get_idx(value, i) : value;
		struct span text = { json_object_get_string(item),
				     (size_t)json_object_get_string_len(item) };

		buf_add_string(out, i ? separator : "");
		for (; text.len; text = after_escape(text))
			buf_add_span(out, span_cut(&text, '\033'));
	}
}

/* Of a line that a progress bar wrote again and again, the last version shows. */
static void read_text(struct transcript *t, struct buf *out, json_object *value,
		      const char *separator)
{
	AUTO(buf) struct buf joined = { 0 }, valid = { 0 };

	add_joined(&joined, value, separator);
	for (struct span rest = buf_span(&joined); rest.len;) {
		struct span line = span_cut(&rest, '\n');

		while (span_ends(line, "\r"))
			line.len--;

		const char *last = memrchr(line.data, '\r', line.len);

		buf_set_len(&valid, 0);
		utf8_add_safe_text(&valid,
				   last ? span_after(line, (size_t)(last + 1 - line.data)) : line);
		t->doc->hidden_chars += (int64_t)text_add_visible(out, buf_span(&valid));
		buf_add_repeated(out, '\n', out->len > 0);
	}
	while (out->len && ascii_is_space(out->data[out->len - 1]))
		buf_set_len(out, out->len - 1);
}

static void add_code(struct transcript *t, struct span language, json_object *value,
		     const char *separator)
{
	AUTO(buf) struct buf code = { 0 };

	read_text(t, &code, value, separator);
	if (code.len)
		writer_add_code(&t->writer, language, buf_span(&code));
}

/* Less the pictures that are written out in full. */
static void add_markdown(struct transcript *t, const char *lead, json_object *value)
{
	AUTO(buf) struct buf text = { 0 }, kept = { 0 };

	read_text(t, &text, value, "");
	buf_add_string(&kept, lead);
	for (const char *at = buf_string(&text), *data; *at; at = data + strcspn(data, ")\"' \n")) {
		data = strstr(at, "data:image/") ?: strchr(at, '\0');
		buf_add(&kept, at, (size_t)(data - at));
	}
	if (text.len && kept.len)
		writer_add_block(&t->writer, buf_span(&kept));
	if (span_starts(buf_span(&kept), "# "))
		fact_offer(&t->doc->title,
			   (struct span){ kept.data + 2, strcspn(kept.data + 2, "\n") });
}

/* The third version of the format has short names for the types. */
static json_object *version_of(json_object *output, const char *type, const char *short_name)
{
	return json_member(json_member(output, "data"), type) ?: json_member(output, short_name);
}

static bool has_picture(json_object *output)
{
	return version_of(output, "image/png", "png") || version_of(output, "image/jpeg", "jpeg") ||
	       version_of(output, "image/svg+xml", "svg");
}

static void add_output(struct transcript *t, json_object *output)
{
	json_object *markdown = version_of(output, "text/markdown", "markdown")
					?: version_of(output, "text/latex", "latex");
	json_object *plain = version_of(output, "text/plain", "text");
	AUTO(buf) struct buf html = { 0 }, text = { 0 };

	read_text(t, &html, version_of(output, "text/html", "html"), "");
	add_joined(&text, plain, "");

	/* The plain version of a rich object is often just its name in angle brackets. */
	bool is_only_name = span_starts(buf_span(&text), "<") && span_ends(buf_span(&text), ">");

	if (html.len && (!plain || is_only_name || span_find(buf_span(&html), "<table"))) {
		markup_page_add(t, t->tree.body, buf_span(&html));
		transcript_flush(t);
	} else if (markdown) {
		add_markdown(t, "", markdown);
	} else if (json_length(json_member(output, "traceback"))) {
		add_code(t, SPAN("output"), json_member(output, "traceback"), "\n");
	} else if (json_member(output, "ename")) {
		add_code(t, SPAN("output"), json_member(output, "ename"), "");
		add_code(t, SPAN("output"), json_member(output, "evalue"), "");
	} else if (!is_only_name || !has_picture(output)) {
		add_code(t, SPAN("output"), plain, "");
	}
}

static void add_cells(struct transcript *t, json_object *cells, struct span language)
{
	for (size_t i = 0; i < json_length(cells); i++) {
		json_object *cell = json_object_array_get_idx(cells, i),
			    *outputs = json_member(cell, "outputs");
		json_object *source = json_member(cell, "source") ?: json_member(cell, "input");
		struct span type = span_of(json_text(cell, "cell_type"));
		int level = MIN(MAX(json_object_get_int(json_member(cell, "level")), 1), 6);

		if (span_equals(type, "markdown"))
			add_markdown(t, "", source);
		else if (span_equals(type, "heading"))
			add_markdown(t, &"###### "[6 - level], source);
		else
			add_code(t, span_equals(type, "code") ? language : SPAN(""), source, "");
		for (size_t j = 0; j < json_length(outputs); j++)
			add_output(t, json_object_array_get_idx(outputs, j));
	}
}

bool notebook_read(struct transcript *t, struct span text)
{
	AUTO(json) json_object *notebook = NULL;
	AUTO(error) struct error ignored = { 0 };

	if (!json_parse(text, &notebook, &ignored) || !json_member(notebook, "nbformat"))
		return false;

	json_object *metadata = json_member(notebook, "metadata"),
		    *sheets = json_member(notebook, "worksheets");
	struct span language = markdown_language(
		span_of(json_text(json_member(metadata, "language_info"), "name")));

	if (!language.len)
		language = markdown_language(
			span_of(json_text(json_member(metadata, "kernelspec"), "language")));
	add_cells(t, json_member(notebook, "cells"), language);
	for (size_t i = 0; i < json_length(sheets); i++)
		add_cells(t, json_member(json_object_array_get_idx(sheets, i), "cells"), language);
	return true;
}
