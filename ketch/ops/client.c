#include "ketch/ops/client.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "ketch/config/paths.h"
#include "ketch/console.h"
#include "ketch/ops/converter.h"
#include "ketch/policy/secrets.h"

void client_release(struct client *client)
{
	cookie_jar_release(&client->jar);
	rewrites_release(&client->rewrites);
	reach_release(&client->reach);
	proxies_release(&client->proxies);
	free(client->ca_bundle);
	*client = (struct client){ 0 };
}

static bool load_cookies(struct cookie_jar *jar, const char *path, struct error *err)
{
	if (!cookie_jar_load(jar, path, err))
		return false;
	if (jar->readable_by_others)
		console_warn("other users can read the cookie file; run: chmod 600 %s", path);
	if (jar->malformed && !jar->count && !jar->expired)
		console_warn(
			"%s holds no cookie in the Netscape format, of seven fields with tabs between them",
			path);
	return true;
}

bool client_open(struct client *client, const struct config *config, struct error *err)
{
	const char *cookie_file = config_string(config, "cookie_file");
	const char *ca_bundle = config_string(config, "ca_bundle");

	client->config = config;
	client->ca_bundle = ca_bundle ? path_expand_home(ca_bundle) : NULL;
	reach_init(&client->reach, config);
	if (!rewrites_load(&client->rewrites, config_value(config, "url_rewrites"), err))
		return fail(err, ERROR_PRECONDITION, "config url_rewrites: %s", err->message);
	return config_check(config, "user_agent", err) && config_check(config, "ca_bundle", err) &&
	       config_check(config, CONVERTER_SETTING, err) &&
	       proxies_load(&client->proxies, err) &&
	       (!cookie_file || load_cookies(&client->jar, cookie_file, err));
}

bool client_locate(const struct client *client, const char *given, struct url *url,
		   char **rewritten, struct error *err)
{
	AUTO_FREE char *changed = NULL;

	/* What is too long is refused below, without being matched first. */
	if (strlen(given) <= URL_MAX_BYTES &&
	    !rewrites_apply(&client->rewrites, given, &changed, err))
		return false;
	if (changed && rewritten)
		*rewritten = url_without_password(changed);
	return url_parse(url, changed ?: given, err);
}

bool client_name(struct client *client, const char *given)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url typed = { 0 }, located = { 0 };

	if (url_parse(&typed, given, &ignored))
		reach_name(&client->reach, &typed);
	if (!client_locate(client, given, &located, NULL, &ignored))
		return ignored.kind != ERROR_VALIDATION;
	reach_name(&client->reach, &located);
	secrets_add_credentials(located.credentials);
	return true;
}
