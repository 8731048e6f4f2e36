#include "ketch/secrets/guard.h"

#include "base/alloc.h"
#include "base/strlist.h"
#include "base/uri.h"
#include "ketch/secrets/secrets.h"

/* A shorter key would be found in honest URLs. */
#define KEY_MIN_BYTES 8
#define DECODINGS_MAX 3

static struct strlist keys; /* in lower case */

void guard_add_site_key(struct span key)
{
	AUTO_FREE char *lower = span_dup_lower(key);

	if (key.len >= KEY_MIN_BYTES && !strlist_contains(&keys, lower))
		strlist_add_owned(&keys, TAKE(lower));
}

void guard_add_key(struct span key)
{
	secrets_add(key);
	guard_add_site_key(key);
}

static bool holds_key(struct span text, const char *except, int decodings)
{
	AUTO(buf) struct buf lower = { 0 }, decoded = { 0 };

	for (size_t i = 0; i < text.len; i++)
		buf_add_char(&lower, ascii_lower(text.data[i]));
	/* What is part of the excepted key is no other key. */
	for (size_t i = 0; i < keys.count; i++)
		if (span_find(buf_span(&lower), keys.items[i]) &&
		    !(except && strcasestr(except, keys.items[i])))
			return true;
	if (decodings == DECODINGS_MAX || !span_find(text, "%"))
		return false;
	uri_add_unescaped(&decoded, text);
	return holds_key(buf_span(&decoded), except, decodings + 1);
}

bool guard_finds_key(struct span text, const char *except)
{
	return keys.count && holds_key(text, except, 0);
}

char *guard_show_url(const struct url *url, const char *own_key)
{
	AUTO(buf) struct buf shown = { 0 }, escaped = { 0 };

	buf_add_string(&shown, url->text);
	secrets_redact(&shown);
	uri_add_escaped(&escaped, span_of(own_key));
	if (escaped.len && url->query && strstr(url->query, escaped.data))
		secrets_remove(&shown, escaped.data);
	if (!guard_finds_key(buf_span(&shown), NULL))
		return buf_detach(&shown);
	return guard_finds_key(span_of(url->origin), NULL) ? xstrdup(REDACTED)
							   : xasprintf("%s/" REDACTED, url->origin);
}
