#include "extract/page/site.h"

#include <unicode/uchar.h>

#include "base/utf8.h"

#define KEY_MAX_BYTES 1600
#define LABELS_MAX 6
#define WORDS_MAX 8

char *name_key(struct span name)
{
	struct buf key = { 0 };

	for (name = span_first(name, KEY_MAX_BYTES); name.len;) {
		UChar32 c = (UChar32)utf8_next(&name);

		if (c < 0x80 && ascii_is_alnum(c))
			buf_add_char(&key, ascii_lower((char)c));
		else if (c >= 0x80 && u_isalnum(c))
			utf8_add(&key, (uint32_t)u_tolower(c));
	}
	return buf_detach(&key);
}

static bool has_key(struct span name, const char *key)
{
	AUTO_FREE char *own = name.len ? name_key(name) : NULL;

	return own && *key && strcmp(own, key) == 0;
}

bool reads_the_same(struct span one, struct span other)
{
	AUTO_FREE char *key = name_key(one);

	return has_key(other, key);
}

/* "Example" and "example.com" both name www.example.com, but "Blog" does not name blog.example.com.
 */
static bool names_host(struct span url, const char *key)
{
	span_cut(&url, '/');
	span_cut(&url, '/');

	struct span host = span_cut(&url, '/');

	for (int i = 0; i < LABELS_MAX && span_find(host, "."); i++) {
		struct span whole = host, label = span_cut(&host, '.');

		/* What is left is as short as "com" or "co.uk". */
		if (has_key(whole, key) ||
		    ((host.len <= 6 || !span_find(host, ".")) && has_key(label, key)))
			return true;
	}
	return false;
}

bool site_is_named(const struct facts *facts, struct span name)
{
	AUTO_FREE char *key = name_key(name);

	return has_key(span_of(facts->values[FACT_SITE]), key) ||
	       has_key(span_of(facts->values[FACT_PUBLISHER]), key) ||
	       names_host(span_of(facts->url ?: facts->values[FACT_CANONICAL_URL]), key);
}

bool site_is_mentioned(const struct facts *facts, struct span name)
{
	struct span rest = name, word;

	/* The name's first word, its first two, and so on. */
	for (int i = 0; i < WORDS_MAX && next_word(&rest, &word); i++)
		if (site_is_named(facts, span_first(name, name.len - rest.len)))
			return true;
	rest = name;
	return next_word(&rest, &word) && rest.len && site_is_named(facts, rest);
}

bool site_ends_title(const struct facts *facts, struct span name)
{
	struct span title = span_of(facts->values[FACT_TITLE]);

	if (title.len <= name.len ||
	    memcmp(title.data + title.len - name.len, name.data, name.len) != 0)
		return false;
	return span_is_among(utf8_last(span_trim(span_first(title, title.len - name.len))),
			     "| - – — · • » ｜");
}
