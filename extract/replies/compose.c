#include "extract/replies/compose.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/limits.h"
#include "extract/common/text.h"
#include "extract/dates/date.h"
#include "extract/html/charset.h"
#include "extract/html/embeds.h"
#include "extract/html/links.h"
#include "extract/html/parse.h"
#include "extract/markdown/lead.h"
#include "extract/markdown/markdown.h"
#include "extract/marks/marks.h"
#include "extract/replies/gfm.h"

#define HEADING_LEVEL 2

struct composer {
	struct document *doc;
	struct writer writer;
	const char *url;
};

static void set_fact(char **fact, struct span text)
{
	free(*fact);
	*fact = text_to_fact(text);
}

static void add_words(struct composer *composer, struct span text)
{
	AUTO(buf) struct buf line = { 0 };

	text_add_line(&line, text);
	inline_add_text(&composer->writer.text, buf_span(&line));
}

static void add_item(struct composer *composer, const struct draft_part *part, struct span text)
{
	struct inline_text *line = &composer->writer.text;
	AUTO_FREE char *link = part->link.len ? links_resolve(NULL, buf_span(&part->link)) : NULL;

	writer_open(&composer->writer, &(struct container){ "- ", 2, LATER_ITEM });
	if (part->label.len) {
		add_words(composer, buf_span(&part->label));
		inline_add_text(line, SPAN(": "));
	}
	inline_begin_style(line, STYLE_LINK);
	line->link_target = link;
	add_words(composer, text);
	inline_end_style(line);
	writer_close(&composer->writer);
}

/* As sites number them, only LF ends a line. */
static struct span chosen_lines(struct composer *composer, const struct draft_part *part,
				struct span text)
{
	struct span start = text;

	for (int64_t line = 1; line < part->first_line && start.len; line++)
		span_cut(&start, '\n');
	if (!start.len) {
		document_warn(composer->doc,
			      "the file has no line %" PRId64 ", so all of it is shown",
			      part->first_line);
		return text;
	}

	struct span end = start;

	for (int64_t line = part->first_line; line <= part->last_line && end.len; line++)
		span_cut(&end, '\n');
	return span_first(start, start.len - end.len);
}

static void add_code(struct composer *composer, const struct draft_part *part, struct span text)
{
	AUTO(buf) struct buf code = { 0 };

	text = part->first_line ? chosen_lines(composer, part, text) : text;
	for (struct span line; span_next_line(&text, &line);) {
		composer->doc->hidden_chars += (int64_t)text_add_visible_code(&code, line);
		buf_add_string(&code, text.len ? "\n" : "");
	}
	writer_add_code(&composer->writer, markdown_language(buf_span(&part->label)),
			buf_span(&code));
}

static void demote_headings(struct tree *tree)
{
	for (struct node *at = tree->root; at; at = node_walk(at, tree->root))
		if (at->tag >= TAG_H1 && at->tag <= TAG_H6)
			at->tag = (uint8_t)MIN(at->tag + HEADING_LEVEL, TAG_H6);
}

static void add_html(struct composer *composer, const struct draft_part *part, struct span html)
{
	AUTO(tree) struct tree tree = { 0 };
	AUTO(uri) struct uri base = { 0 };

	links_set_base(&base, composer->url, part->link.data);
	html_parse(&tree, html);
	composer->doc->hidden_chars += marks_apply(&tree, false).hidden_chars;
	demote_headings(&tree);
	embeds_link(&tree);
	markdown_convert(&composer->writer, tree.body, &base);
}

/* Written afresh, it has no open fence, and has lost the comments that no reader would see. */
static void add_markdown(struct composer *composer, const struct draft_part *part,
			 struct span markdown)
{
	AUTO_FREE char *html = gfm_to_html(markdown, part->kind == DRAFT_COMMENT);

	add_html(composer, part, span_of(html));
}

static void add_whole(struct composer *composer, struct span markdown)
{
	AUTO(buf) struct buf visible = { 0 };

	for (struct span line; span_next_line(&markdown, &line);) {
		composer->doc->hidden_chars += (int64_t)text_add_visible(&visible, line);
		buf_add_char(&visible, '\n');
	}
	writer_add_block(&composer->writer, span_trim(buf_span(&visible)));
}

static void add_text(struct composer *composer, const struct draft_part *part, struct span text)
{
	struct document *doc = composer->doc;

	switch ((enum draft_kind)part->kind) {
	case DRAFT_TITLE:
		set_fact(&doc->title, text);
		break;
	case DRAFT_AUTHOR:
		set_fact(&doc->author, text);
		break;
	case DRAFT_PUBLISHED:
		set_fact(&doc->published, text);
		break;
	case DRAFT_UPDATED:
		set_fact(&doc->updated, text);
		break;
	case DRAFT_HEADING:
		add_words(composer, text);
		writer_end_heading(&composer->writer, HEADING_LEVEL);
		break;
	case DRAFT_PARAGRAPH:
		add_words(composer, text);
		writer_end_block(&composer->writer);
		break;
	case DRAFT_ITEM:
		add_item(composer, part, text);
		break;
	case DRAFT_CODE:
		add_code(composer, part, text);
		break;
	case DRAFT_HTML:
		add_html(composer, part, text);
		break;
	case DRAFT_MARKDOWN:
	case DRAFT_COMMENT:
		add_markdown(composer, part, text);
		break;
	case DRAFT_WHOLE:
		add_whole(composer, text);
		break;
	}
}

static bool add_part(struct composer *composer, const struct draft_part *part, struct error *err)
{
	AUTO(buf) struct buf unpacked = { 0 }, decoded = { 0 };
	const struct buf *bytes = part->is_base64 ? &unpacked : &part->text;

	if (part->is_base64 && !base64_add_decoded(&unpacked, buf_string(&part->text)))
		return fail(err, ERROR_UPSTREAM, "the file's base64 is damaged");

	struct span text = charset_decode(buf_span(bytes), "text/plain; charset=utf-8",
					  CHARSET_TEXT, &decoded);

	if (memchr(text.data, '\0', text.len))
		return fail(err, ERROR_UPSTREAM, "the file is not text");
	add_text(composer, part, text);
	return true;
}

/* A page's lead is what its author wrote, and not the facts that we list above that. */
static void note_lead(struct document *doc, const struct draft_part *part, size_t start)
{
	if (!doc->lead && part->kind != DRAFT_HEADING && part->kind != DRAFT_ITEM)
		doc->lead = markdown_lead(span_after(buf_span(&doc->markdown), start));
}

bool compose_document(const struct draft_part *parts, size_t count, const char *url,
		      struct document *doc, struct error *err)
{
	struct composer composer = { doc, writer_start(&doc->markdown), url };
	bool is_whole = true;

	for (size_t i = 0; is_whole && i < count; i++) {
		size_t start = doc->markdown.len;

		is_whole = add_part(&composer, &parts[i], err);
		note_lead(doc, &parts[i], start);
	}
	writer_release(&composer.writer);
	date_document(doc);
	return is_whole && (!doc->markdown.overflowed ||
			    fail(err, ERROR_UPSTREAM, "the Markdown would pass the limit of %d MiB",
				 (int)(BODY_MAX_BYTES / MIB)));
}
