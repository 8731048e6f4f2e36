#include "ketch/policy/shell_counts.h"

#include "base/alloc.h"

#define ENOUGH_PAGES 10
#define NEARLY_ALL_PERCENT 80

struct shell_count {
	char *host;
	size_t pages, shells;
};

void shell_counts_release(struct shell_counts *counts)
{
	for (size_t i = 0; i < counts->count; i++)
		free(counts->hosts[i].host);
	free(counts->hosts);
	*counts = (struct shell_counts){ 0 };
}

/* A crawl has one host, or very few. */
static struct shell_count *count_of(struct shell_counts *counts, const char *host)
{
	for (size_t i = 0; i < counts->count; i++)
		if (strcmp(counts->hosts[i].host, host) == 0)
			return &counts->hosts[i];
	counts->hosts =
		xgrow(counts->hosts, &counts->capacity, counts->count, sizeof(*counts->hosts));
	counts->hosts[counts->count] = (struct shell_count){ xstrdup(host) };
	return &counts->hosts[counts->count++];
}

bool shell_counts_add(struct shell_counts *counts, const char *host, bool is_shell)
{
	struct shell_count *count = count_of(counts, host);

	if (count->pages >= ENOUGH_PAGES && 100 * count->shells > NEARLY_ALL_PERCENT * count->pages)
		return true;
	count->pages++;
	count->shells += is_shell;
	return false;
}
