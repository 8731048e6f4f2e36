#include "ketch/ops/search/own_routes.h"

#include "ketch/ops/egress/searxng.h"
#include "ketch/ops/net/gate.h"
#include "ketch/policy/instance.h"

bool provider_order_add_onions(struct provider_order *order, struct client *client,
			       bool with_instance, struct error *err)
{
	const struct config *config = client->config;
	struct api_call index = { provider_find(PROVIDES_ONIONS, ONION_INDEX), true };
	struct api_call instance = { provider_find(PROVIDES_SEARCH, "searxng"), true };

	if (!proxies_check_reach_onions(&client->proxies, err))
		return fail_within(err, "cannot search onion services");
	with_instance = with_instance && instance_serves(config, instance.provider) &&
			gate_allows_backend(config, instance.provider->id) &&
			daemon_is_alive(&searxng_daemon);
	if (gate_allows_backend(config, ONION_INDEX))
		provider_order_add(order, index);
	if (with_instance)
		provider_order_add(order, instance);
	return order->count || gate_check_backend(config, ONION_INDEX, err);
}

bool provider_order_ready_instance(struct provider_order *order, struct client *client,
				   bool was_named, struct warnings *warnings, struct error *err)
{
	size_t at = 0;

	while (at < order->count && (order->calls[at].instance_url ||
				     !instance_serves(client->config, order->calls[at].provider)))
		at++;
	if (at == order->count || searxng_prepare(client, err))
		return true;
	if (was_named || order->count == 1 || err->kind == ERROR_CANCELLED)
		return false;
	warnings_add(warnings, WARN_BACKEND_SKIPPED, "skipped searxng: %s", err->message);
	error_release(err);
	order->count--;
	memmove(order->calls + at, order->calls + at + 1,
		(order->count - at) * sizeof(*order->calls));
	return true;
}
