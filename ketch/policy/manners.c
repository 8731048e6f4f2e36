#include "ketch/policy/manners.h"

struct manners manners_of(const struct config *config)
{
	struct manners manners = {
		.robots = (enum robots_mode)config_choice(config, "robots"),
		.pace = { config_number(config, "host_delay"),
			  config_number(config, "host_connections") },
		.contact = config_string(config, "ua_contact"),
		.info_url = config_string(config, "ua_info_url"),
	};

	if (config_bool(config, "polite")) {
		manners.robots = MAX(manners.robots, ROBOTS_ALWAYS);
		manners.pace = (struct pace_rules){ MAX(manners.pace.gap_ms, SECOND_MS),
						    .connections = 1 };
	}
	return manners;
}

struct strlist manners_sign(const struct manners *manners, const struct strlist *headers)
{
	const char *contact = manners->contact, *info_url = manners->info_url;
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
