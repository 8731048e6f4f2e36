#include "ketch/config/keys.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/policy/secrets.h"
#include "ketch/program.h"
#include "ketch/providers/github.h"

#define GH_TIMEOUT_MS (2 * SECOND_MS)
#define GH_REUSE_MS (30 * SECOND_MS)

static char *as_key(const char *text)
{
	struct span key = span_trim(span_of(text));

	secrets_add(key);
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
