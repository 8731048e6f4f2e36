/* A Netscape cookies.txt, read only, and matched by RFC 6265. */
#pragma once

#include "base/url.h"
#include "ketch/digest.h"

struct cookie_jar {
	struct cookie *cookies; /* the live ones, longest path first and then in file order */
	size_t count, capacity;
	size_t expired, malformed;
	bool readable_by_others;
	struct digest digest; /* of the live cookies; empty if there are none */
};

void cookie_jar_release(struct cookie_jar *jar);
DEFINE_AUTO_RELEASE(cookie_jar)

/* Both fail with ERROR_PRECONDITION. Malformed lines are counted and skipped. */
MUST_CHECK bool cookie_jar_load(struct cookie_jar *jar, const char *path, struct error *err);
MUST_CHECK bool cookie_jar_parse(struct cookie_jar *jar, struct span text, int64_t now_seconds,
				 struct error *err);

/* The value of the Cookie header for one hop, or NULL. The values in it become secrets. */
char *cookie_jar_header(const struct cookie_jar *jar, const struct url *url, int64_t now_seconds);
