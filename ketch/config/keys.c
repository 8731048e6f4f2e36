#include "ketch/config/keys.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/common/program.h"
#include "ketch/providers/github.h"
#include "ketch/secrets/guard.h"
#include "ketch/secrets/secrets.h"

#define GH_TIMEOUT_MS (2 * SECOND_MS)
#define GH_REUSE_MS (30 * SECOND_MS)

static char *as_key(const char *text)
{
	struct span key = span_trim(span_of(text));

	guard_add_key(key);
	return key.len ? span_dup(key) : NULL;
}

static char *ask_gh(void)
{
	static const char *const argv[] = { "gh", "auth", "token", NULL };
	/* What gh needs to find its files and the key ring. */
	static const char *const variables[] = { "HOME",
						 "PATH",
						 "GH_CONFIG_DIR",
						 "XDG_CONFIG_HOME",
						 "XDG_RUNTIME_DIR",
						 "DBUS_SESSION_BUS_ADDRESS",
						 NULL };
	static char *token;
	static int64_t good_until_ms;

	if (monotonic_ms() >= good_until_ms) {
		AUTO_FREE char *output = program_output(argv, variables, GH_TIMEOUT_MS);

		free(token);
		token = as_key(output);
		good_until_ms = monotonic_ms() + GH_REUSE_MS;
	}
	return xstrdup_optional(token);
}

char *github_token(const struct config *config, const char **source)
{
	char *token = as_key(config_string(config, GITHUB_TOKEN_SETTING));

	*source = token && !json_member(config->variables, GITHUB_TOKEN_SETTING) ? "config" : "env";
	token = token ?: as_key(getenv("GITHUB_TOKEN")) ?: as_key(getenv("GH_TOKEN"));
	if (!token) {
		token = ask_gh();
		*source = token ? "gh-cli" : "none";
	}
	return token;
}

static char *conventional_key(const struct provider *provider)
{
	AUTO_FREE char *id = span_dup_upper(span_of(provider->id));
	AUTO_FREE char *variable = xasprintf("%s_API_KEY", id);

	return as_key(getenv(variable))
		       ?: provider->key_variable ? as_key(getenv(provider->key_variable))
						 : NULL;
}

struct strlist provider_keys(const struct config *config, const struct provider *provider,
			     bool named)
{
	AUTO_FREE char *setting = provider_key_setting(provider);
	struct strlist pool = { 0 };
	const char *source;
	char *key = NULL;

	if (strcmp(setting, GITHUB_TOKEN_SETTING) == 0) {
		key = github_token(config, &source);
	} else if (provider->key_need != KEY_NONE) {
		pool = config_keys(config, setting);
		key = named && pool.count == 0 ? conventional_key(provider) : NULL;
	}
	if (key)
		strlist_add_owned(&pool, key);
	return pool;
}

void keys_note_variables(void)
{
	for (const struct provider *const *provider = providers; *provider; provider++)
		if ((*provider)->key_need != KEY_NONE)
			free(conventional_key(*provider));
	free(as_key(getenv("GITHUB_TOKEN")));
	free(as_key(getenv("GH_TOKEN")));
}

bool header_is_plain(const char *name)
{
	return span_is_among_nocase(span_of(name),
				    "accept accept-encoding accept-language cache-control "
				    "content-type origin referer user-agent");
}

bool header_holds_key(const char *name)
{
	static const char *const words[] = { "auth", "cookie", "key", "secret", "token" };

	FOR_EACH(word, words)
		if (strcasestr(name, *word))
			return true;
	return false;
}

void keys_note_secrets(json_object *value, bool are_keys)
{
	AUTO(strlist) struct strlist parts = { 0 };

	if (json_object_is_type(value, json_type_object)) {
		json_object_object_foreach(value, name, member)
			if (!header_is_plain(name))
				keys_note_secrets(member, header_holds_key(name));
	}
	for (size_t i = 0; i < json_length(value); i++)
		keys_note_secrets(json_object_array_get_idx(value, i), are_keys);
	/* A variable may list several keys, and a header may read "Bearer KEY". */
	strlist_add_span(&parts, span_of(json_as_string(value)));
	strlist_add_split(&parts, span_of(json_as_string(value)), ',');
	strlist_add_split(&parts, span_of(json_as_string(value)), ' ');
	for (size_t i = 0; i < parts.count; i++)
		(are_keys ? guard_add_key : secrets_add)(span_of(parts.items[i]));
}
