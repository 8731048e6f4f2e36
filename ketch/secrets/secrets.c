#include "ketch/secrets/secrets.h"

#include "base/alloc.h"
#include "base/base64.h"
#include "base/uri.h"
#include "ketch/secrets/echoes.h"

static struct echoes secrets;

void secrets_add(struct span secret)
{
	if (secret.len >= SECRET_MIN_BYTES)
		echoes_add(&secrets, secret, SECRET_MIN_BYTES);
}

void secrets_scope_open(struct secrets_scope *scope)
{
	task_bind(&scope->binding, &secrets, scope);
}

void secrets_scope_release(struct secrets_scope *scope)
{
	task_binding_release(&scope->binding);
	if (scope->echoes)
		echoes_release(scope->echoes);
	free(TAKE(scope->echoes));
}

void secrets_add_own(struct span secret)
{
	struct secrets_scope *scope = task_bound(&secrets);

	if (!scope) {
		secrets_add(secret);
	} else if (secret.len >= SECRET_MIN_BYTES) {
		scope->echoes = scope->echoes ?: xcalloc(1, sizeof(*scope->echoes));
		echoes_add(scope->echoes, secret, SECRET_MIN_BYTES);
	}
}

static void add_credentials(const char *credentials, void (*add)(struct span secret))
{
	struct span password = span_of(credentials), user = span_cut(&password, ':');
	AUTO(buf) struct buf plain = { 0 }, basic = { 0 };

	if (!credentials)
		return;
	/* A name without a password is a token. */
	add(password.len ? password : user);
	uri_add_unescaped(&plain, span_of(credentials));
	buf_add_string(&plain, strchr(credentials, ':') ? "" : ":");
	base64_add(&basic, buf_span(&plain));
	add(buf_span(&basic));
}

void secrets_add_credentials(const char *credentials)
{
	add_credentials(credentials, secrets_add);
}

void secrets_add_own_credentials(const char *credentials)
{
	add_credentials(credentials, secrets_add_own);
}

static const struct echoes *own_secrets(void)
{
	const struct secrets_scope *scope = task_bound(&secrets);

	return scope ? scope->echoes : NULL;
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
	if (own_secrets())
		echoes_replace(own_secrets(), text, REDACTED);
	echoes_replace(&secrets, text, REDACTED);
}

void secrets_redact_string(char **text)
{
	struct buf copy = { 0 };

	if (!*text || (secrets.count == 0 && !own_secrets()))
		return;
	buf_add_string(&copy, *text);
	secrets_redact(&copy);
	free(*text);
	*text = buf_detach(&copy);
}
