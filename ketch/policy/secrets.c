#include "ketch/policy/secrets.h"

#include "base/base64.h"
#include "base/strlist.h"
#include "base/uri.h"
#include "base/utf8.h"

/* Longest first, so that a secret that holds another is removed whole. */
static struct strlist secrets;

static void add_form(const struct buf *form)
{
	const char *text = buf_string(form);

	/* Cutting half a character out of a page would spoil its UTF-8. */
	if (strlen(text) < SECRET_MIN_BYTES || !utf8_is_valid(span_of(text)) ||
	    strlist_contains(&secrets, text))
		return;
	strlist_add(&secrets, text);
	for (size_t i = secrets.count - 1; i > 0 && strlen(secrets.items[i - 1]) < strlen(text);
	     i--) {
		char *shorter = secrets.items[i - 1];

		secrets.items[i - 1] = secrets.items[i];
		secrets.items[i] = shorter;
	}
}

void secrets_add(struct span secret)
{
	AUTO(buf) struct buf plain = { 0 }, escaped = { 0 }, unescaped = { 0 };

	buf_add_span(&plain, secret);
	if (secret.len < SECRET_MIN_BYTES || strlist_contains(&secrets, buf_string(&plain)))
		return;
	/* Servers echo a value as they got it, within a URL, or decoded. */
	uri_add_escaped(&escaped, secret);
	uri_add_unescaped(&unescaped, secret);
	add_form(&plain);
	add_form(&escaped);
	add_form(&unescaped);
}

void secrets_add_credentials(const char *credentials)
{
	struct span password = span_of(credentials);
	AUTO(buf) struct buf plain = { 0 }, basic = { 0 };

	span_cut(&password, ':');
	secrets_add(password);
	uri_add_unescaped(&plain, span_of(credentials));
	base64_add(&basic, buf_span(&plain));
	secrets_add(buf_span(&basic));
}

void secrets_remove(struct buf *text, const char *secret)
{
	struct span rest = buf_span(text);
	const char *found = span_find(rest, secret);
	struct buf clean = { 0 };

	if (!found)
		return;
	for (; found; found = span_find(rest, secret)) {
		size_t before = (size_t)(found - rest.data);

		buf_add(&clean, rest.data, before);
		buf_add_string(&clean, "[redacted]");
		rest = span_after(rest, before + strlen(secret));
	}
	buf_add_span(&clean, rest);
	buf_release(text);
	*text = clean;
}

void secrets_redact(struct buf *text)
{
	for (size_t i = 0; i < secrets.count; i++)
		secrets_remove(text, secrets.items[i]);
}

void secrets_redact_string(char **text)
{
	struct buf copy = { 0 };

	if (!*text || secrets.count == 0)
		return;
	buf_add_string(&copy, *text);
	secrets_redact(&copy);
	free(*text);
	*text = buf_detach(&copy);
}
