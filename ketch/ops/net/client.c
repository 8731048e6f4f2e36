#include "ketch/ops/net/client.h"

#include "base/limits.h"
#include "ketch/config/keys.h"
#include "ketch/log/console.h"
#include "ketch/ops/convert/converter.h"
#include "ketch/secrets/secrets.h"

void client_release(struct client *client)
{
	cookie_jar_release(&client->jar);
	cookie_jar_release(&client->session);
	page_headers_release(&client->headers);
	origin_list_release(&client->origins);
	rewrites_release(&client->rewrites);
	reach_release(&client->reach);
	proxies_release(&client->proxies);
	domains_release(&client->domains);
	shell_counts_release(&client->shells);
	origin_list_release(&client->robots);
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
	else if (jar->malformed)
		console_warn(
			"%s: left out %zu line(s), the first being line %zu; a cookie has seven fields with tabs between them",
			path, jar->malformed, jar->first_malformed_line);
	if (jar->expired && !jar->count)
		console_warn("all %zu cookie(s) in %s have expired; sign in, and export them again",
			     jar->expired, path);
	return true;
}

static void name_configured_place(struct client *client, const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (url_parse(&url, text, &ignored)) {
		reach_trust(&client->reach, &url);
		secrets_add_credentials(url.credentials);
	}
}

/* What the operator wrote into an endpoint or a rewrite rule counts as named. */
static void name_configured_places(struct client *client)
{
	json_object *rules = config_value(client->config, "url_rewrites");

	for (const struct setting *setting = settings_all(); setting->name; setting++)
		if (setting->is_endpoint && config_is_chosen(client->config, setting->name))
			name_configured_place(client, config_string(client->config, setting->name));
	for (size_t i = 0; i < json_length(rules); i++) {
		struct span replace = span_of(json_as_string(
			json_member_nocase(json_object_array_get_idx(rules, i), "replace")));
		AUTO_FREE char *literal_start = span_dup(span_cut(&replace, '$'));

		name_configured_place(client, literal_start);
	}
}

bool client_open_for_providers(struct client *client, const struct config *config,
			       struct error *err)
{
	client->config = config;
	/* Here they only make the handles of hits, which is not worth failing for. */
	if (!rewrites_load(&client->rewrites, config_value(config, "url_rewrites"), err))
		rewrites_release(&client->rewrites);
	reach_init(&client->reach, config);
	domains_init(&client->domains, config);
	client->politeness = politeness_of(config);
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
	       page_headers_load(&client->headers, config, err) &&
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

bool client_trust_host_of(struct client *client, const char *given)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url typed = { 0 }, located = { 0 };

	if (client->rewrites.count && url_parse(&typed, given, &ignored))
		reach_trust(&client->reach, &typed);
	if (!client_locate(client, given, &located, NULL, &ignored))
		return ignored.kind != ERROR_VALIDATION;
	reach_trust(&client->reach, &located);
	return true;
}

bool client_is_signed_in(const struct client *client, const struct url *url)
{
	return url->credentials || cookie_jar_knows(&client->jar, url->host) ||
	       page_headers_for(&client->headers, url);
}

void client_note_secrets(const struct client *client, const struct url *url)
{
	secrets_add_own_credentials(url->credentials);
	cookie_jar_note_secrets(&client->jar, url);
	page_headers_note_secrets(&client->headers, url);
}

struct digest client_key_of(const struct client *client, const struct url *url,
			    const char *const *parts, size_t count)
{
	struct digest plain = digest_of_parts(parts, count);
	struct digest headers = page_headers_digest(&client->headers, url);
	AUTO_FREE char *exit = exit_key_part(client->config);

	if (exit)
		plain = digest_of_parts((const char *[]){ plain.hex, "exit", exit }, 3);
	return *headers.hex ? digest_of_parts((const char *[]){ plain.hex, headers.hex }, 2)
			    : plain;
}
