#include "ketch/policy/origin_states.h"

#include "base/alloc.h"

#define KEPT_MAX 256

static void drop(struct origin_state *state)
{
	LIST_REMOVE(state, link);
	free(state->origin);
	free(state->good_url);
	free(state);
}

void origin_states_release(struct origin_states *origins)
{
	for (struct origin_state *state = LIST_FIRST(&origins->list), *next; state; state = next) {
		next = LIST_NEXT(state, link);
		drop(state);
	}
}

struct origin_state *origin_state_get(struct origin_states *origins, const char *origin)
{
	struct origin_state *state, *next;
	size_t count = 0;

	for (state = LIST_FIRST(&origins->list); state && strcmp(state->origin, origin) != 0;
	     state = next) {
		next = LIST_NEXT(state, link);
		if (++count > KEPT_MAX && !state->users)
			drop(state);
	}
	if (state) {
		LIST_REMOVE(state, link);
	} else {
		state = xcalloc(1, sizeof(*state));
		state->origin = xstrdup(origin);
	}
	LIST_INSERT_HEAD(&origins->list, state, link);
	state->users++;
	return state;
}

void origin_state_put(struct origin_state *state)
{
	state->users--;
}
