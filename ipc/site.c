#include "ipc/site.h"

#include "base/limits.h"

/* Escaping makes three bytes of one. */
#define PATTERNS_MAX_BYTES (3 * ROBOTS_MAX_BYTES)

static const struct field robots_group_fields[] = {
	FIELD_TEXT(struct robots_group, allowed, .max = PATTERNS_MAX_BYTES),
	FIELD_TEXT(struct robots_group, disallowed, .max = PATTERNS_MAX_BYTES),
	FIELD_TEXT(struct robots_group, input_allowed, .max = PATTERNS_MAX_BYTES),
	FIELD_TEXT(struct robots_group, input_disallowed, .max = PATTERNS_MAX_BYTES),
	FIELD_INT(struct robots_group, crawl_delay_ms, .max = INT32_MAX),
};
DEFINE_RECORD(robots_group);

static const struct field robots_request_fields[] = {
	FIELD_STRING(struct robots_request, url, .max = URL_MAX_BYTES, .required = true),
	FIELD_STRINGS(struct robots_request, agents, .max = 64, .max_count = ROBOTS_AGENTS_MAX),
	FIELD_BYTES(struct robots_request, body, .max = ROBOTS_MAX_BYTES),
};
DEFINE_RECORD(robots_request);

static const struct field robots_reply_fields[] = {
	FIELD_RECORDS(struct robots_reply, groups, robots_group, .max_count = ROBOTS_AGENTS_MAX),
	FIELD_TEXT(struct robots_reply, sitemaps, .max = SITEMAP_MAX_BYTES),
};
DEFINE_RECORD(robots_reply);

static const struct field sitemap_request_fields[] = {
	FIELD_STRING(struct sitemap_request, url, .max = 2 * URL_MAX_BYTES, .required = true),
	FIELD_BYTES(struct sitemap_request, body, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(sitemap_request);

static const struct field sitemap_reply_fields[] = {
	FIELD_BOOL(struct sitemap_reply, is_index),
	FIELD_TEXT(struct sitemap_reply, links, .max = SITEMAP_MAX_BYTES),
	FIELD_BOOL(struct sitemap_reply, is_cut),
	FIELD_BOOL(struct sitemap_reply, ends_early),
};
DEFINE_RECORD(sitemap_reply);

static const struct field llms_txt_request_fields[] = {
	FIELD_STRING(struct llms_txt_request, url, .max = 2 * URL_MAX_BYTES, .required = true),
	FIELD_TEXT(struct llms_txt_request, text, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(llms_txt_request);

static const struct field llms_txt_reply_fields[] = {
	FIELD_TEXT(struct llms_txt_reply, rows, .max = SITEMAP_MAX_BYTES),
	FIELD_BOOL(struct llms_txt_reply, is_cut),
};
DEFINE_RECORD(llms_txt_reply);

static const struct field url_rank_request_fields[] = {
	FIELD_STRING(struct url_rank_request, query, .max = 8 * KIB, .required = true),
	FIELD_TEXT(struct url_rank_request, rows, .max = BODY_MAX_BYTES),
};
DEFINE_RECORD(url_rank_request);

static const struct field url_ranking_fields[] = {
	FIELD_TEXT(struct url_ranking, order, .max = SITEMAP_MAX_BYTES),
};
DEFINE_RECORD(url_ranking);
