#include "extract/markdown/writer.h"

#include "base/limits.h"
#include "extract/common/text.h"

struct writer writer_start(struct buf *out)
{
	out->ceiling = out->ceiling ? out->ceiling : BODY_MAX_BYTES;
	return (struct writer){ .out = out,
				.text.marked.ceiling = out->ceiling,
				.block.ceiling = out->ceiling };
}

void writer_release(struct writer *writer)
{
	free(TAKE(writer->places.items));
	buf_release(&writer->text.marked);
	buf_release(&writer->block);
}

static void add_line(struct writer *writer, struct span line)
{
	struct buf *out = writer->out;
	size_t depth = line.len ? writer->depth : writer->started;
	size_t start = out->len;

	for (size_t i = 0; i < depth; i++) {
		const struct container *container = &writer->containers[i];

		if (i >= writer->started || !container->indent)
			buf_add_string(out, container->marker);
		else
			buf_add_repeated(out, ' ', container->indent);
	}
	writer->started = depth;
	buf_add_span(out, line);
	while (!line.len && out->len > start && out->data[out->len - 1] == ' ')
		buf_set_len(out, out->len - 1);
}

/* Items of one paragraph each, and the lists under them, need no blank line between. */
static bool continues_tight_list(const struct writer *writer)
{
	if (!writer->item_line_depth || writer->started == writer->depth)
		return false;

	const struct container *next = &writer->containers[writer->started];
	bool may_interrupt = next->marker[0] == '-' || strncmp(next->marker, "1.", 2) == 0;

	return next->item == LATER_ITEM ||
	       (next->item == FIRST_ITEM && writer->started == writer->item_line_depth &&
		may_interrupt);
}

static void start_block(struct writer *writer)
{
	bool rule_wanted = TAKE(writer->rule_wanted);

	if (writer->out->len) {
		buf_add_char(writer->out, '\n');
		if (!continues_tight_list(writer)) {
			add_line(writer, SPAN(""));
			buf_add_string(writer->out,
				       rule_wanted && !writer->started ? "\n---\n\n" : "\n");
		}
	}
	writer->item_line_depth = 0;
}

static void add_lines(struct writer *writer, struct span lines)
{
	if (!writer->depth) {
		buf_add_span(writer->out, lines);
		return;
	}
	for (add_line(writer, span_cut(&lines, '\n')); lines.len;
	     add_line(writer, span_cut(&lines, '\n')))
		buf_add_char(writer->out, '\n');
}

void writer_add_block(struct writer *writer, struct span markdown)
{
	start_block(writer);
	add_lines(writer, markdown);
}

static void add_gathered(struct writer *writer, enum inline_place place)
{
	inline_finish(&writer->text, place, &writer->block);
	if (writer->out->len && writer->out->len == writer->alert_name_end &&
	    writer->started == writer->depth && writer->depth) {
		buf_add_char(writer->out, '\n');
		add_lines(writer, buf_span(&writer->block));
	} else {
		writer_add_block(writer, buf_span(&writer->block));
	}
	writer->out->overflowed |= writer->block.overflowed;
	buf_set_len(&writer->block, 0);
}

void writer_end_block(struct writer *writer)
{
	writer->out->overflowed |= writer->text.marked.overflowed;
	if (writer->place != IN_PARAGRAPH) {
		inline_add_gap(&writer->text, writer->place == IN_CELL ? GAP_BREAK : GAP_SPACE);
		return;
	}
	if (!writer->text.marked.len)
		return;

	bool starts_item =
		writer->started < writer->depth && writer->containers[writer->depth - 1].item;

	add_gathered(writer, IN_PARAGRAPH);
	writer->item_line_depth = starts_item ? writer->depth : 0;
}

void writer_add_alert_name(struct writer *writer, const char *name)
{
	char line[MARKER_BYTES];

	if (writer->too_deep) {
		inline_add_text(&writer->text, span_of(name));
		inline_add_text(&writer->text, SPAN(": "));
		return;
	}
	snprintf(line, sizeof(line), "[!%s]", name);
	writer_add_block(writer, span_of(line));
	writer->alert_name_end = writer->out->len;
}

void writer_add_line_break(struct writer *writer)
{
	/* Two in a row are how some authors end a paragraph. */
	if (writer->text.gap == GAP_BREAK || writer->place != IN_PARAGRAPH)
		writer_end_block(writer);
	else
		inline_add_gap(&writer->text, GAP_BREAK);
}

void writer_add_rule(struct writer *writer)
{
	writer_end_block(writer);
	writer->rule_wanted = writer->place == IN_PARAGRAPH && !writer->depth;
}

void writer_end_heading(struct writer *writer, int level)
{
	if (!writer->text.marked.len)
		return;
	buf_add_repeated(&writer->block, '#', (size_t)level);
	buf_add_char(&writer->block, ' ');
	add_gathered(writer, IN_HEADING);
}

/* Many pages name a block's language just above it, which its fence is about to do again. */
static void retract_label(struct writer *writer, struct span language)
{
	struct buf *out = writer->out;

	if (!language.len || writer->depth || writer->rule_wanted || out->len < language.len + 2)
		return;

	const char *gap = out->data + out->len - language.len - 2;

	if (strncmp(gap, "\n\n", 2) == 0 &&
	    strncasecmp(gap + 2, language.data, language.len) == 0) {
		places_retract(&writer->places, out, (size_t)(gap - out->data));
		buf_set_len(out, (size_t)(gap - out->data));
	}
}

void writer_add_code(struct writer *writer, struct span language, struct span code)
{
	size_t longest = text_longest_run(code, '`');
	size_t ticks = MAX(longest + 1, 3);
	struct buf *block = &writer->block;

	retract_label(writer, language);
	buf_add_repeated(block, '`', ticks);
	buf_add_span(block, language);
	buf_add_char(block, '\n');
	buf_add_span(block, code);
	buf_add_char(block, '\n');
	buf_add_repeated(block, '`', ticks);
	writer_add_block(writer, buf_span(block));
	writer->out->overflowed |= block->overflowed;
	buf_set_len(block, 0);
}

void writer_open(struct writer *writer, const struct container *container)
{
	writer_end_block(writer);
	if (writer->depth == WRITER_MAX_DEPTH || writer->place != IN_PARAGRAPH)
		writer->too_deep++;
	else
		writer->containers[writer->depth++] = *container;
}

void writer_close(struct writer *writer)
{
	writer_end_block(writer);
	if (writer->too_deep)
		writer->too_deep--;
	else
		writer->depth--;
	writer->started = MIN(writer->started, writer->depth);
	writer->alert_name_end = 0;
}
