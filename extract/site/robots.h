/* Reads robots.txt. Neither call fails: a line that makes no sense is skipped. */
#pragma once

#include "base/robots.h"

/* Merges the groups that name the agent or, if there is none and it `falls_back`, those for "*". */
void robots_read(struct span text, const char *agent, bool falls_back, struct robots_group *group);

/* Adds absolute URLs, each ended by LF. */
void robots_list_sitemaps(struct span text, const char *url, struct buf *sitemaps);
