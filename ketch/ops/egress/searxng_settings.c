#include "ketch/ops/egress/searxng_settings.h"

#include <fcntl.h>

#include "ketch/common/random.h"
#include "ketch/daemons/keeper.h"
#include "ketch/loop/io.h"
#include "ketch/loop/replace.h"

#define SECRET_FILE "secret_key"
#define SECRET_DIGITS 64
#define LOCAL_MAX_BYTES (4 * MIB)
#define EXTRA_PROXY_SECONDS 10

static bool load_secret(struct buf *secret, struct error *err)
{
	AUTO_FREE char *path = daemon_path(&searxng_daemon, SECRET_FILE);

	if (daemon_read(&searxng_daemon, SECRET_FILE, SECRET_DIGITS, secret) &&
	    secret->len == SECRET_DIGITS)
		return true;

	AUTO_FREE char *fresh = random_hex(SECRET_DIGITS);

	buf_release(secret);
	buf_add_string(secret, fresh);
	return file_replace(AT_FDCWD, path, 0600, buf_span(secret), err) ||
	       fail_within(err, "cannot write %s", path);
}

static bool is_object(json_object *value)
{
	return json_object_is_type(value, json_type_object);
}

static json_object *section(json_object *settings, const char *name)
{
	return is_object(json_member(settings, name)) ? json_member(settings, name)
						      : json_put_object(settings, name);
}

static void merge(json_object *ours, json_object *theirs)
{
	json_object_object_foreach(theirs, name, value)
		if (is_object(value) && is_object(json_member(ours, name)))
			merge(json_member(ours, name), value);
		else
			json_put(ours, name, json_object_get(value));
}

static bool merge_local(json_object *settings, struct error *err)
{
	AUTO_FREE char *path = daemon_path(&searxng_daemon, "settings.local.json");
	AUTO(json) json_object *local = NULL;
	AUTO(buf) struct buf text = { 0 };

	if (access(path, F_OK) < 0)
		return true;
	if (!io_read_text(path, LOCAL_MAX_BYTES, &text, err) ||
	    !json_parse(buf_span(&text), &local, err) ||
	    !(is_object(local) || fail(err, ERROR_VALIDATION, "not a JSON object")))
		return fail(err, ERROR_PRECONDITION, "%s: %s; correct it, or move it away", path,
			    err->message);
	merge(settings, local);
	return true;
}

/* An engine, or a network of engines, may name proxies of its own. */
static void drop_other_routes(json_object *settings)
{
	json_object *engines = json_member(settings, "engines");
	json_object *networks = json_member(section(settings, "outgoing"), "networks");

	json_object_object_del(section(settings, "outgoing"), "proxies");
	for (size_t i = 0; i < json_length(engines); i++) {
		json_object *engine = json_object_array_get_idx(engines, i);

		if (is_object(engine))
			json_object_object_del(engine, "proxies");
		if (is_object(json_member(engine, "network")))
			json_object_object_del(json_member(engine, "network"), "proxies");
	}
	if (!is_object(networks))
		return;
	json_object_object_foreach(networks, name, network) {
		(void)name;
		if (is_object(network))
			json_object_object_del(network, "proxies");
	}
}

static void put_route(json_object *settings, struct daemon_route route)
{
	/* SearXNG reads the first. Its ancestor searx ignores that without a word, and goes direct.
	 */
	static const char *const keys[] = { "all://", "http", "https" };
	AUTO_FREE char *url = keeper_proxy_url(route);
	json_object *outgoing = section(settings, "outgoing");
	json_object *proxies = json_put_object(outgoing, "proxies");

	FOR_EACH(key, keys)
		json_put_string(proxies, *key, url);
	json_put_int(outgoing, "extra_proxy_timeout", EXTRA_PROXY_SECONDS);
}

/* SearXNG leaves out an engine of onion services unless it is told that Tor is there. */
static void enable_onion_engine(json_object *settings, const char *name)
{
	json_object *defaults = json_member(settings, "use_default_settings");

	if (!json_length(json_member(settings, "engines")))
		json_put(settings, "engines", json_new_array());

	json_object *engines = json_member(settings, "engines"), *engine = NULL;

	for (size_t i = 0; i < json_length(engines); i++)
		if (strcmp(json_text(json_object_array_get_idx(engines, i), "name"), name) == 0)
			engine = json_object_array_get_idx(engines, i);
	if (!engine && !is_object(defaults) && !json_object_get_boolean(defaults))
		return;
	if (!engine)
		json_append(engines, engine = json_new_object());
	json_put_string(engine, "name", name);
	json_put_bool(engine, "using_tor_proxy", true);
}

bool searxng_settings_add(struct buf *out, struct daemon_route route, bool is_tor,
			  struct error *err)
{
	AUTO(json) json_object *settings = json_new_object(), *formats = json_new_list_of("html");
	AUTO(buf) struct buf secret = { 0 };

	if (!load_secret(&secret, err))
		return false;
	json_put_bool(settings, "use_default_settings", true);
	json_put_bool(section(settings, "server"), "limiter", false);
	json_put_string(section(settings, "server"), "secret_key", secret.data);
	json_append(formats, json_new_text(SPAN("json")));
	json_put(section(settings, "search"), "formats", TAKE(formats));
	if (!merge_local(settings, err))
		return false;
	json_put_string(section(settings, "server"), "bind_address", "127.0.0.1");
	json_put_int(section(settings, "server"), "port", route.port);
	drop_other_routes(settings);
	if (route.proxy)
		put_route(settings, route);
	if (is_tor) {
		enable_onion_engine(settings, "ahmia");
		enable_onion_engine(settings, "torch");
	}
	buf_addf(out, "%.*s\n", SPAN_ARGS(json_indented(settings)));
	return true;
}
