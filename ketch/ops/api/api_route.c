#include "ketch/ops/api/api_route.h"

#include "base/alloc.h"
#include "ketch/ops/net/web.h"
#include "ketch/policy/instance.h"

void route_release(struct route *route)
{
	url_release(&route->endpoint);
	free(route->base);
}

static bool has_origin(const char *text, const char *origin)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	return text && url_parse(&url, text, &ignored) && strcmp(url.origin, origin) == 0;
}

bool route_open(struct route *route, struct client *client, const struct provider *provider,
		const char *instance_url, struct error *err)
{
	AUTO_FREE char *setting = provider_url_setting(provider);
	AUTO_FREE char *configured = provider_endpoint(client->config, provider);

	if (!instance_url && !configured)
		return fail(err, ERROR_PRECONDITION,
			    "%s needs the URL of your instance; run: ketch config set %s URL",
			    provider->id, setting);
	if ((!instance_url && !config_check(client->config, setting, err)) ||
	    !url_parse(&route->endpoint, instance_url ?: configured, err))
		return false;

	struct span path = span_of(route->endpoint.path);

	route->client = client;
	route->backend = provider->id;
	route->base = xasprintf("%s%.*s", route->endpoint.origin,
				SPAN_ARGS(span_without_suffix(path, "/")));
	route->is_replaced = !span_equals(span_of(provider->endpoint), route->base);
	route->is_trusted = has_origin(configured, route->endpoint.origin);
	route->is_instance = route->is_trusted && (route->is_replaced || provider->self_hosted);
	return true;
}

json_object *route_headers_for(const struct route *route, const char *origin)
{
	json_object *origins = config_value(route->client->config, "http_headers");

	if (origins) {
		json_object_object_foreach(origins, key, headers)
			if (has_origin(key, origin))
				return headers;
	}
	return NULL;
}

static bool is_header(const char *line, const char *name)
{
	return span_starts_nocase(span_of(line), name) && line[strlen(name)] == ':';
}

static void add_unless_set(struct strlist *headers, const char *name, const char *value)
{
	for (size_t i = 0; i < headers->count; i++)
		if (is_header(headers->items[i], name))
			return;
	strlist_addf(headers, "%s: %s", name, value);
}

static struct strlist headers_for(const struct exchange *exchange, json_object *configured,
				  bool is_home)
{
	static const char *const accepted[] = {
		[REPLY_JSON] = "application/json",
		[REPLY_RPC] = "application/json, text/event-stream",
		[REPLY_EVENTS] = "text/event-stream",
		[REPLY_XML] = "application/atom+xml, application/xml",
		[REPLY_HTML] = "text/html",
	};
	const struct reply_shape *shape = exchange->request.shape;
	struct strlist headers = { 0 };

	for (size_t i = 0; i < exchange->request.headers.count; i++) {
		const char *line = exchange->request.headers.items[i];

		if (is_home || is_header(line, "Accept") || is_header(line, "Content-Type") ||
		    is_header(line, "User-Agent"))
			strlist_add(&headers, line);
	}
	add_unless_set(&headers, "Accept", shape ? accepted[shape->format] : "*/*");
	if (configured) {
		json_object_object_foreach(configured, name, value)
			add_unless_set(&headers, name, json_object_get_string(value));
	}
	add_unless_set(&headers, "User-Agent", "ketch/" KETCH_VERSION);
	return headers;
}

static bool take_hop(struct route *route, const struct exchange *exchange, struct hop_request hop,
		     bool is_home, struct fetch_reply *reply, struct error *err)
{
	json_object *configured =
		route->met_stranger ? NULL : route_headers_for(route, hop.url->origin);
	bool is_trusted = is_home && route->is_trusted;
	AUTO(strlist) struct strlist headers = headers_for(exchange, configured, is_trusted);

	hop.fetcher = is_trusted || configured ? &provider_fetcher : &web_fetcher;
	hop.to_endpoint = is_trusted;
	hop.own_key = is_trusted ? exchange->key : NULL;
	hop.to_instance = is_home && route->is_instance;
	hop.headers = headers;
	route->left_origin |= !is_home;
	route->met_stranger |= !is_trusted && !configured;
	fetch_reply_release(reply);
	return hop_fetch(route->client, &hop, reply, err);
}

bool route_locate(const struct route *route, const struct exchange *exchange, struct url *url,
		  struct error *err)
{
	const char *origin = route->is_replaced ? NULL : exchange->request.origin;
	AUTO_FREE char *text =
		xasprintf("%s%s", origin ?: route->base, buf_string(&exchange->request.target));

	if (!url_parse(url, text, err))
		return fail(err, ERROR_VALIDATION,
			    "the query passes the limit of 8 KiB for a URL; shorten it");
	url->credentials = xstrdup_optional(route->endpoint.credentials);
	return true;
}

bool route_send(struct route *route, struct exchange *exchange, struct error *err)
{
	struct fetch_reply *reply = &exchange->http;
	AUTO(url) struct url url = { 0 };
	AUTO(buf) struct buf body = { 0 };

	if (!route_locate(route, exchange, &url, err))
		return false;
	if (exchange->request.body)
		buf_add_span(&body, json_compact(exchange->request.body));

	AUTO_FREE char *home = xstrdup(url.origin);
	struct hop_request hop = { .url = &url,
				   .method = exchange->request.method,
				   .body = body,
				   .crawl_delay_ms = route->gap_ms,
				   .purpose = route->purpose,
				   .backend = route->backend,
				   .query = exchange->query->text,
				   .allowance = &route->allowance };
	/* Once away, a stranger chooses the URL, so the key does not come along on the way back. */
	bool is_home = true;

	route->met_stranger = false;

	for (int redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
		if (!take_hop(route, exchange, hop, is_home, reply, err))
			return false;
		if (!fetch_reply_is_redirect(reply)) {
			free(exchange->final_url);
			exchange->final_url = xstrdup(url.text);
			exchange->was_redirected = redirects > 0;
			return true;
		}
		if (!web_follow(route->client, route->purpose, &url, reply, err))
			return false;
		is_home &= strcmp(url.origin, home) == 0;
		if (reply->status != 307 && reply->status != 308) {
			hop.method = "GET";
			hop.body = (struct buf){ 0 };
		}
	}
	return fail_as_redirect_loop(home, err);
}
