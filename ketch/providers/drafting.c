#include "ketch/providers/drafting.h"

#include "base/alloc.h"
#include "ketch/providers/cells.h"

struct draft_part *draft_add(struct draft *draft, enum draft_kind kind, const char *text)
{
	struct draft_part *part = records_add(&draft->parts, sizeof(*part));

	part->kind = kind;
	buf_add_string(&part->text, text);
	return part;
}

void draft_addf(struct draft *draft, enum draft_kind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *text = xvasprintf(format, args);
	va_end(args);
	draft_add(draft, kind, text);
}

struct draft_part *draft_add_code(struct draft *draft, const char *language, const char *code)
{
	struct draft_part *part = draft_add(draft, DRAFT_CODE, code);

	buf_add_string(&part->label, language);
	return part;
}

void draft_add_link(struct draft *draft, const char *label, const char *text, const char *url)
{
	AUTO_FREE char *target = *url ? cell_url(url) : NULL;

	if (!*(text ?: url))
		return;

	struct draft_part *item = draft_add(draft, DRAFT_ITEM, text ?: url);

	buf_add_span(&item->label, span_of(label));
	buf_add_span(&item->link, span_of(target));
}

void draft_add_item(struct draft *draft, const char *label, const char *cell)
{
	draft_add_link(draft, label, cell, "");
}

void draft_add_list(struct draft *draft, const char *label, const char *cell)
{
	AUTO_FREE char *joined = cell_joined(cell);

	draft_add_item(draft, label, joined);
}

void draft_join(struct draft *draft, struct draft *more)
{
	struct draft_part *parts = more->parts.items;

	for (size_t i = 0; i < more->parts.count; i++)
		*(struct draft_part *)records_add(&draft->parts, sizeof(*parts)) = TAKE(parts[i]);
	draft_release(more);
}

int64_t draft_size(const struct draft *draft)
{
	const struct draft_part *parts = draft->parts.items;
	size_t size = 0;

	for (size_t i = 0; i < draft->parts.count; i++)
		size += parts[i].text.len + parts[i].label.len + parts[i].link.len;
	return (int64_t)size;
}
