/* How many of each host's pages were shells, so that a crawl can stop judging them one by one. */
#pragma once

#include "ketch/policy/origin_list.h"

struct shell_counts {
	struct origin_list hosts;
};

void shell_counts_release(struct shell_counts *counts);

/* Counts an HTML page. True if the host's pages before it were many, and nearly all shells. */
bool shell_counts_add(struct shell_counts *counts, const char *host, bool is_shell);
