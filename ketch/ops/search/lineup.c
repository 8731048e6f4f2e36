#include "ketch/ops/search/lineup.h"

#include "base/alloc.h"
#include "ketch/ops/net/gate.h"

void lineup_release(struct lineup *lineup)
{
	free(lineup->calls);
	*lineup = (struct lineup){ 0 };
}

static struct api_call call_of(const struct lineup *lineup, const struct provider *provider,
			       bool named)
{
	return (struct api_call){ provider, named,
				  strcmp(provider->id, "searxng") == 0 ? lineup->searxng_url
								       : NULL };
}

static void add(struct lineup *lineup, struct api_call call)
{
	for (size_t i = 0; i < lineup->count; i++)
		if (lineup->calls[i].provider == call.provider)
			return;
	lineup->calls = xgrow(lineup->calls, &lineup->capacity, lineup->count, sizeof(call));
	lineup->calls[lineup->count++] = call;
}

bool lineup_add_named(struct lineup *lineup, struct client *client, const char *id,
		      struct error *err)
{
	const struct provider *provider = provider_require(PROVIDES_SEARCH, id, err);

	if (!provider)
		return false;

	struct api_call call = call_of(lineup, provider, true);

	add(lineup, call);
	return api_check(client, &call, err);
}

static bool has_own_url(const struct config *config, const struct api_call *call)
{
	AUTO_FREE char *setting = provider_url_setting(call->provider);

	return call->instance_url || config_is_chosen(config, setting);
}

/* A URL that is set but wrong is not passed over here, so that the user hears of it. */
static bool is_usable(const struct config *config, const struct api_call *call)
{
	const struct provider *provider = call->provider;

	return provider->kind == PROVIDES_SEARCH && gate_allows_backend(config, provider->id) &&
	       (provider->endpoint || has_own_url(config, call)) && !api_lacks_key(config, call);
}

bool lineup_add_list(struct lineup *lineup, struct client *client, const struct strlist *names,
		     struct error *err)
{
	bool is_all = names->count == 0 || strlist_contains(names, "all");

	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];

		if (is_all && strcmp(name, "all") != 0)
			return fail(err, ERROR_VALIDATION,
				    "\"all\" cannot stand beside \"%s\"; give one of them", name);
		if (strcmp(name, "auto") == 0)
			return fail(
				err, ERROR_VALIDATION,
				"\"auto\" is a chain and not a provider; list providers, or \"all\"");
		if (!is_all && !provider_require(PROVIDES_SEARCH, name, err))
			return false;
	}
	for (size_t i = 0; !is_all && i < names->count; i++)
		if (!lineup_add_named(lineup, client, names->items[i], err))
			return false;
	for (const struct provider *const *provider = providers; is_all && *provider; provider++) {
		struct api_call call = call_of(lineup, *provider, false);

		if (is_usable(client->config, &call))
			add(lineup, call);
	}
	return true;
}

static bool is_promoted(const struct config *config, const struct api_call *call)
{
	return call->provider->self_hosted ? has_own_url(config, call) : api_has_key(config, call);
}

static int compare_places(const void *a, const void *b, void *config)
{
	const struct api_call *first = a, *second = b;

	return is_promoted(config, second) - is_promoted(config, first)
		       ?: first->provider->rank - second->provider->rank;
}

void lineup_add_chain(struct lineup *lineup, const struct config *config)
{
	for (const struct provider *const *provider = providers; *provider; provider++) {
		struct api_call call = call_of(lineup, *provider, false);

		if (is_usable(config, &call) &&
		    (!call.provider->self_hosted || is_promoted(config, &call)))
			add(lineup, call);
	}
	if (lineup->count > 1)
		qsort_r(lineup->calls, lineup->count, sizeof(*lineup->calls), compare_places,
			(void *)config);
}

void lineup_move_to_end(struct lineup *lineup, size_t index)
{
	struct api_call moved = lineup->calls[index];

	memmove(&lineup->calls[index], &lineup->calls[index + 1],
		(lineup->count - index - 1) * sizeof(moved));
	lineup->calls[lineup->count - 1] = moved;
}

void lineup_shuffle(struct lineup *lineup)
{
	for (size_t left = lineup->count; left > 0; left--)
		lineup_move_to_end(lineup, arc4random_uniform((uint32_t)left));
}
