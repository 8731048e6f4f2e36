/* Cookies, from a Netscape cookies.txt that is only read or from a reply, matched by RFC 6265. */
#pragma once

#include "base/url.h"
#include "ketch/common/digest.h"

struct cookie {
	char *domain, *path, *name, *value;
	bool with_subdomains, secure;
	bool is_http_only;
	bool is_secret;	 /* as all of a file's are */
	int64_t expires; /* in Unix seconds; 0 for never */
	size_t position; /* in the order of their making */
};

void cookie_release(struct cookie *cookie);
DEFINE_AUTO_RELEASE(cookie)

struct cookie_jar {
	struct cookie *cookies; /* the live ones, longest path first and then in file order */
	size_t count, capacity;
	size_t expired, malformed, first_malformed_line;
	size_t last_position; /* that cookie_jar_put() gave */
	bool readable_by_others;
	struct digest digest; /* of the live cookies; empty if there are none */
};

void cookie_jar_release(struct cookie_jar *jar);
DEFINE_AUTO_RELEASE(cookie_jar)

/* Both fail with ERROR_PRECONDITION. Malformed lines are counted and skipped. */
MUST_CHECK bool cookie_jar_load(struct cookie_jar *jar, const char *path, struct error *err);
MUST_CHECK bool cookie_jar_parse(struct cookie_jar *jar, struct span text, int64_t now_seconds,
				 struct error *err);

/* Takes over a cookie, in place of any with its name, domain and path. One that has expired only
 * removes. */
void cookie_jar_put(struct cookie_jar *jar, struct cookie *cookie, int64_t now_seconds);

/* The jar's cookie with the same name, domain and path, or NULL. */
const struct cookie *cookie_jar_find(const struct cookie_jar *jar, const struct cookie *like);

/* The value of the Cookie header for one hop, or NULL. `session`, which may be NULL, wins. */
char *cookie_jar_header(const struct cookie_jar *jar, const struct cookie_jar *session,
			const struct url *url, int64_t now_seconds);

/* Whether it has a cookie for any page of the host. */
bool cookie_jar_knows(const struct cookie_jar *jar, const char *host);

/* Makes the values of its secret cookies for the host secrets of the calling task's scope. */
void cookie_jar_note_secrets(const struct cookie_jar *jar, const struct url *url);
