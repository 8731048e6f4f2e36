#include "base/strlist.h"

#include "base/alloc.h"
#include "base/buf.h"

void strlist_release(struct strlist *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strlist){ 0 };
}

void strlist_add_owned(struct strlist *list, char *text)
{
	list->items = xgrow(list->items, &list->capacity, list->count, sizeof(*list->items));
	list->items[list->count++] = text;
}

void strlist_add(struct strlist *list, const char *text)
{
	strlist_add_owned(list, xstrdup(text));
}

void strlist_add_span(struct strlist *list, struct span text)
{
	strlist_add_owned(list, span_dup(text));
}

void strlist_addf(struct strlist *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strlist_add_owned(list, xvasprintf(format, args));
	va_end(args);
}

void strlist_add_split(struct strlist *list, struct span text, char separator)
{
	while (text.len) {
		struct span piece = span_trim(span_cut(&text, separator));

		if (piece.len)
			strlist_add_span(list, piece);
	}
}

bool strlist_contains(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], text) == 0)
			return true;
	return false;
}

static int compare_items(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strlist_sort(struct strlist *list)
{
	sort_array(list->items, list->count, sizeof(*list->items), compare_items);
}

char *strlist_join(const struct strlist *list, const char *separator)
{
	struct buf joined = { 0 };

	for (size_t i = 0; i < list->count; i++) {
		buf_add_string(&joined, i ? separator : "");
		buf_add_string(&joined, list->items[i]);
	}
	return buf_detach(&joined);
}
