#include "ketch/policy/politeness.h"

struct politeness politeness_of(const struct config *config)
{
	struct politeness politeness = {
		.robots = (enum robots_mode)config_choice(config, "robots"),
		.pace = { config_number(config, "host_delay"),
			  config_number(config, "host_connections") },
		.contact = config_string(config, "ua_contact"),
		.info_url = config_string(config, "ua_info_url"),
	};

	if (config_bool(config, "polite")) {
		politeness.robots = MAX(politeness.robots, ROBOTS_ALWAYS);
		politeness.pace = (struct pace_rules){ MAX(politeness.pace.gap_ms, SECOND_MS),
						       .connections = 1 };
	}
	return politeness;
}

struct strlist politeness_sign(const struct politeness *politeness, const struct strlist *headers)
{
	const char *contact = politeness->contact, *info_url = politeness->info_url;
	struct strlist signed_headers = { 0 };

	for (size_t i = 0; i < headers->count; i++) {
		const char *line = headers->items[i];

		if ((contact || info_url) && span_starts_nocase(span_of(line), "User-Agent:"))
			strlist_addf(&signed_headers, "%s (%s%s%s%s)", line, info_url ? "+" : "",
				     info_url ?: "", info_url && contact ? "; " : "",
				     contact ?: "");
		else if (!contact || !span_starts_nocase(span_of(line), "From:"))
			strlist_add(&signed_headers, line);
	}
	if (contact)
		strlist_addf(&signed_headers, "From: %s", contact);
	return signed_headers;
}
