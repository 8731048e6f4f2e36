#include "ketch/ops/net/client.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "ketch/config/keys.h"
#include "ketch/config/paths.h"
#include "ketch/console.h"
#include "ketch/ops/pages/converter.h"
#include "ketch/policy/secrets.h"

void client_release(struct client *client)
{
	cookie_jar_release(&client->jar);
	rewrites_release(&client->rewrites);
	reach_release(&client->reach);
	proxies_release(&client->proxies);
	domains_release(&client->domains);
	shell_counts_release(&client->shells);
	robots_files_release(&client->robots);
	free(client->ca_bundle);
	*client = (struct client){ 0 };
}

static bool load_cookies(struct cookie_jar *jar, const char *path, struct error *err)
{
	static bool was_judged; /* a process may open several clients */

	if (!cookie_jar_load(jar, path, err))
		return false;
	if (was_judged)
		return true;
	was_judged = true;
	if (jar->readable_by_others)
		console_warn("other users can read the cookie file; run: chmod 600 %s", path);
	if (jar->malformed && !jar->count && !jar->expired)
		console_warn(
			"%s holds no cookie in the Netscape format, of seven fields with tabs between them",
			path);
	return true;
}

static void name_place(struct client *client, const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (url_parse(&url, text, &ignored)) {
		reach_name(&client->reach, &url);
		secrets_add_credentials(url.credentials);
	}
}

/* What the operator wrote into an endpoint or a rewrite rule counts as named. */
static void name_configured_places(struct client *client)
{
	json_object *rules = config_value(client->config, "url_rewrites");

	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (setting->is_endpoint && config_is_chosen(client->config, setting->name))
			name_place(client, config_string(client->config, setting->name));
	for (size_t i = 0; i < json_length(rules); i++) {
		struct span replace = span_of(json_as_string(
			json_member_nocase(json_object_array_get_idx(rules, i), "replace")));
		AUTO_FREE char *literal_start = span_dup(span_cut(&replace, '$'));

		name_place(client, literal_start);
	}
}

bool client_open_for_providers(struct client *client, const struct config *config,
			       struct error *err)
{
	const char *ca_bundle = config_string(config, "ca_bundle");

	client->config = config;
	/* Here they only make the handles of hits, which is not worth failing for. */
	if (!rewrites_load(&client->rewrites, config_value(config, "url_rewrites"), err))
		rewrites_release(&client->rewrites);
	client->ca_bundle = ca_bundle ? path_expand_home(ca_bundle) : NULL;
	reach_init(&client->reach, config);
	domains_init(&client->domains, config);
	client->manners = manners_of(config);
	keys_note_variables();
	name_configured_places(client);
	return config_check(config, "ca_bundle", err) &&
	       proxies_load(&client->proxies, config, err);
}

bool client_open(struct client *client, const struct config *config, struct error *err)
{
	const char *cookie_file = config_string(config, "cookie_file");

	return client_open_for_providers(client, config, err) &&
	       config_check(config, "url_rewrites", err) &&
	       config_check(config, "user_agent", err) &&
	       config_check(config, CONVERTER_SETTING, err) &&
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
	AUTO(url) struct url located = { 0 };

	name_place(client, given);
	if (!client_locate(client, given, &located, NULL, &ignored))
		return ignored.kind != ERROR_VALIDATION;
	reach_name(&client->reach, &located);
	secrets_add_credentials(located.credentials);
	return true;
}
