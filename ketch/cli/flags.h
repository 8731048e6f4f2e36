/* The flags that several commands share. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/ops/convert/convert.h"
#include "ketch/ops/output/shaping.h"
#include "ketch/ops/pages/page.h"

extern const struct flag flag_json, flag_timeout, flag_help;
extern const struct flag *const global_flags[];

/* Accepted everywhere too, but they matter only where requests are made. */
extern const struct flag flag_audit_log, flag_verbose;
extern const struct flag *const policy_flags[];

extern const struct flag flag_select, flag_pages, flag_trim, flag_max_chars, flag_extract_mode,
	flag_quiet;
extern const struct flag flag_concurrency, flag_shard, flag_fail, flag_no_cache, flag_offline;
extern const struct flag flag_cookie_file, flag_user_agent, flag_allow_private_hosts;

extern const struct flag flag_focus, flag_section, flag_outline, flag_pattern, flag_context_chars,
	flag_page, flag_page_tokens, flag_links, flag_cursor, flag_spill;
extern const struct flag flag_fence, flag_datamark;

#define FENCE_FLAGS &flag_fence, &flag_datamark
#define READING_FLAGS                                                                              \
	&flag_focus, &flag_section, &flag_outline, &flag_pattern, &flag_context_chars, &flag_page, \
		&flag_page_tokens, &flag_links, &flag_trim, &flag_max_chars, &flag_cursor,         \
		&flag_spill, FENCE_FLAGS

extern const struct flag flag_backend, flag_limit, flag_minimal;

/* The flag, or else the config key. */
int64_t flags_limit(const struct invocation *invocation);
enum fence flags_fence(const struct invocation *invocation);
struct shaping flags_shaping(const struct invocation *invocation);
MUST_CHECK bool flags_cache_use(const struct invocation *invocation, enum cache_use *use,
				struct error *err);
