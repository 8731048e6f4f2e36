#include "ketch/policy/shell_counts.h"

#define KEPT_MAX 1024
#define ENOUGH_PAGES 10
#define NEARLY_ALL_PERCENT 80

struct shell_count {
	struct origin_entry entry; /* by host */
	size_t pages, shells;
};

void shell_counts_release(struct shell_counts *counts)
{
	origin_list_release(&counts->hosts);
}

static bool is_in_use(const void *entry)
{
	return false;
}

bool shell_counts_add(struct shell_counts *counts, const char *host, bool is_shell)
{
	static const struct origin_entry_type type = { sizeof(struct shell_count), KEPT_MAX,
						       is_in_use };
	struct shell_count *count = origin_list_get(&counts->hosts, &type, host);

	if (count->pages >= ENOUGH_PAGES && 100 * count->shells > NEARLY_ALL_PERCENT * count->pages)
		return true;
	count->pages++;
	count->shells += is_shell;
	return false;
}
