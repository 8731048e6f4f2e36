#include "ketch/cookies/set_cookie.h"

#include <libpsl.h>

#include "base/address.h"
#include "base/alloc.h"
#include "base/clock.h"

#define COOKIE_MAX_BYTES (4 * KIB)
#define LIFETIME_MAX_SECONDS (400 * DAY_MS / SECOND_MS)
#define LONG_AGO 1

static char *default_path(const char *path)
{
	size_t len = (size_t)(strrchr(path, '/') - path);

	return xstrndup(path, len ?: 1);
}

static void read_expires(struct cookie *cookie, struct span value)
{
	AUTO_FREE char *as_written = span_dup(value), *spaced = span_dup(value);
	int64_t seconds;

	/* Cookies alone write "01-Jan-2030". */
	for (char *dash = spaced; (dash = strchr(dash, '-'));)
		*dash = ' ';
	if (http_date_parse(as_written, &seconds) || http_date_parse(spaced, &seconds))
		cookie->expires = MAX(seconds, LONG_AGO);
}

static bool read_domain(struct cookie *cookie, struct span value, const char *host)
{
	struct address address;

	free(cookie->domain);
	cookie->domain = host_normalize(span_after(value, span_starts(value, ".")));
	if (!cookie->domain)
		return false;
	cookie->with_subdomains = !address_parse(&address, host) &&
				  !psl_is_public_suffix(psl_builtin(), cookie->domain);
	return cookie->with_subdomains ? host_is_within(host, cookie->domain)
				       : strcmp(host, cookie->domain) == 0;
}

bool set_cookie_parse(struct cookie *cookie, struct span header, const struct url *from,
		      int64_t now_seconds)
{
	struct span pair = span_cut(&header, ';'), domain = { 0 };
	bool has_value = span_find(pair, "=") && pair.len <= COOKIE_MAX_BYTES, has_max_age = false;
	int64_t max_age;

	cookie->name = span_dup(span_trim(span_cut(&pair, '=')));
	cookie->value = span_dup(span_trim(pair));
	cookie->domain = xstrdup(from->host);
	cookie->path = default_path(from->path);
	while (header.len) {
		struct span value = span_cut(&header, ';'), name = span_trim(span_cut(&value, '='));

		value = span_trim(value);
		if (span_equals_nocase(name, "secure")) {
			cookie->secure = true;
		} else if (span_equals_nocase(name, "httponly")) {
			cookie->is_http_only = true;
		} else if (span_equals_nocase(name, "domain") && value.len) {
			domain = value;
		} else if (span_equals_nocase(name, "path")) {
			free(cookie->path);
			cookie->path = span_starts(value, "/") ? span_dup(value)
							       : default_path(from->path);
		} else if (span_equals_nocase(name, "expires") && !has_max_age) {
			read_expires(cookie, value);
		} else if (span_equals_nocase(name, "max-age") && span_to_int(value, &max_age)) {
			has_max_age = true;
			cookie->expires = max_age > 0
						  ? now_seconds + MIN(max_age, LIFETIME_MAX_SECONDS)
						  : LONG_AGO;
		}
	}
	return has_value && *cookie->name && (from->secure || !cookie->secure) &&
	       (!domain.len || read_domain(cookie, domain, from->host));
}
