#include "ketch/policy/origin_list.h"

#include "base/alloc.h"

static void drop(const struct origin_list *list, struct origin_entry *entry)
{
	LIST_REMOVE(entry, link);
	list->type->release(entry);
	free(entry->origin);
	free(entry);
}

void origin_list_release(struct origin_list *list)
{
	for (struct origin_entry *entry = LIST_FIRST(&list->entries), *next; entry; entry = next) {
		next = LIST_NEXT(entry, link);
		drop(list, entry);
	}
}

void *origin_list_get(struct origin_list *list, const struct origin_entry_type *type,
		      const char *origin)
{
	struct origin_entry *entry, *next;
	size_t count = 0;

	list->type = type;
	for (entry = LIST_FIRST(&list->entries); entry && strcmp(entry->origin, origin) != 0;
	     entry = next) {
		next = LIST_NEXT(entry, link);
		if (++count > type->kept_max && !type->is_in_use(entry))
			drop(list, entry);
	}
	if (entry) {
		LIST_REMOVE(entry, link);
	} else {
		entry = xcalloc(1, type->size);
		entry->origin = xstrdup(origin);
	}
	LIST_INSERT_HEAD(&list->entries, entry, link);
	return entry;
}
