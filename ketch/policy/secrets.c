#include "ketch/policy/secrets.h"

#include "base/base64.h"
#include "base/uri.h"
#include "ketch/policy/echoes.h"

static struct echoes secrets;

void secrets_add(struct span secret)
{
	if (secret.len >= SECRET_MIN_BYTES)
		echoes_add(&secrets, secret, SECRET_MIN_BYTES);
}

void secrets_add_credentials(const char *credentials)
{
	struct span password = span_of(credentials), user = span_cut(&password, ':');
	AUTO(buf) struct buf plain = { 0 }, basic = { 0 };

	/* A name without a password is a token. */
	secrets_add(password.len ? password : user);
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
		buf_add_string(&clean, REDACTED);
		rest = span_after(rest, before + strlen(secret));
	}
	buf_add_span(&clean, rest);
	buf_release(text);
	*text = clean;
}

void secrets_redact(struct buf *text)
{
	echoes_replace(&secrets, text, REDACTED);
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
