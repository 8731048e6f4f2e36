/*
 * Messages for local docs: ketch-extract cuts pages into passages, and ketch-store's page cache
 * indexes and ranks them. Lists in bulk are packed, as in base/packed.h.
 */
#pragma once

#include "base/passage.h"
#include "ipc/pages.h"

#define UNINDEXED_PAGES_MAX 64
#define RANKED_MAX 1000

void passage_pack(struct buf *list, const struct passage *passage);
MUST_CHECK bool passage_unpack(struct span *rest, struct passage *passage);

/* For ketch-extract, and answered with a passage_list. */
struct passages_request {
	char *title, *url;
	struct buf anchors, markdown;
};
DECLARE_RECORD(passages_request)

struct passage_list {
	struct buf passages;
};
DECLARE_RECORD(passage_list)

/* A page on its way to the index. It leaves the store with Markdown, and returns with passages. */
struct index_item {
	char *key;
	int64_t fetched_at_ms;
	char *url;
	struct passages_request text;
	struct passage_list cut;
};
DECLARE_RECORD(index_item)

/* The pages that pass any of these tests, or all pages if there is none. */
struct library {
	char *domain;
	struct strlist prefixes; /* of URLs */
	struct buf keys;	 /* sorted */
};
DECLARE_RECORD(library)

/* Answered with an index_batch of the newest pages that are not yet indexed. */
struct unindexed_get {
	int64_t cursor; /* 0 to begin, and then that of the last batch */
	struct library library;
};
DECLARE_RECORD(unindexed_get)

struct unindexed_pages {
	int64_t cursor; /* 0 if no page was left */
	int64_t total;	/* how many are not indexed; only in the first batch */
	struct records items;
};
DECLARE_RECORD(unindexed_pages)

/* Answered with an eviction. A page that has been replaced meanwhile is left out. */
struct index_put {
	int64_t max_cache_bytes;
	struct records items;
};
DECLARE_RECORD(index_put)

/* Answered with a ranking. Terms are as base/words.h makes them. */
struct rank_request {
	struct buf terms;
	struct buf pairs;	  /* of words that stand side by side in the query */
	struct buf heading_terms; /* which count a little, and only in a heading */
	struct library library;
};
DECLARE_RECORD(rank_request)

struct ranking {
	int64_t pages;	 /* in the library */
	struct buf best; /* the two numbers of a passage_get for each, up to RANKED_MAX */
};
DECLARE_RECORD(ranking)

/* Answered with a found_passage, or fails with ERROR_NOT_FOUND. */
struct passage_get {
	int64_t page, number;
};
DECLARE_RECORD(passage_get)

struct found_passage {
	char *anchor, *path;
	struct buf text;
	struct page page; /* without its own text */
};
DECLARE_RECORD(found_passage)
