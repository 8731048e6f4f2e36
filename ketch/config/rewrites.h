/* Config url_rewrites. The first rule that matches a URL is applied, to every match. */
#pragma once

#include "base/json.h"
#include "base/url.h"

struct rewrites {
	struct rewrite *rules;
	size_t count;
};

/* `rules` is an array of {match, replace}, or NULL. Fails with ERROR_VALIDATION. */
MUST_CHECK bool rewrites_load(struct rewrites *rewrites, json_object *rules, struct error *err);
void rewrites_release(struct rewrites *rewrites);
DEFINE_AUTO_RELEASE(rewrites)

/* Sets *rewritten to the new URL, or leaves it NULL if no rule changes this one. */
MUST_CHECK bool rewrites_apply(const struct rewrites *rewrites, const char *url, char **rewritten,
			       struct error *err);
