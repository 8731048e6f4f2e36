#include "ketch/config/strictness.h"

#include "base/url.h"

/* An empty allow list allows everything, so one that allows nothing holds a name that is nobody's.
 */
#define NOTHING "invalid"

static bool covers(const struct setting *setting, const char *entry, const char *item)
{
	if (!setting->lists_domains)
		return strcasecmp(entry, item) == 0;

	AUTO_FREE char *domain = domain_normalize(span_of(entry)),
		       *host = domain_normalize(span_of(item));

	return domain && host && host_is_within(host, domain);
}

bool is_covered(const struct setting *setting, json_object *list, const char *item)
{
	for (size_t i = 0; i < json_length(list); i++)
		if (covers(setting, json_string_at(list, i), item))
			return true;
	return false;
}

/* Higher is stricter. */
static int64_t rank_of(const struct setting *setting, json_object *value)
{
	int64_t number = setting_number(setting, value);

	if (setting->stricter == STRICTER_LOWER)
		return number == 0 && setting->type == SETTING_INTEGER && !setting->zero_is_least
			       ? INT64_MIN
			       : -number;
	return number;
}

bool is_looser(const struct setting *setting, json_object *value, json_object *lock)
{
	switch (setting->stricter) {
	case STRICTER_HIGHER:
	case STRICTER_LOWER:
		return rank_of(setting, value) < rank_of(setting, lock);
	case STRICTER_LONGER:
		return lock && !value;
	case STRICTER_SHORTER:
		if (setting->empty_is_all && (!lock || !value))
			return lock != NULL;
		for (size_t i = 0; i < json_length(value); i++)
			if (!is_covered(setting, lock, json_string_at(value, i)))
				return true;
		return false;
	default:
		return !json_object_equal(value, lock);
	}
}

static void add_where(json_object *out, const struct setting *setting, json_object *items,
		      json_object *other, bool covered)
{
	for (size_t i = 0; i < json_length(items); i++)
		if (is_covered(setting, other, json_string_at(items, i)) == covered &&
		    !is_covered(setting, out, json_string_at(items, i)))
			json_append(out, json_object_get(json_object_array_get_idx(items, i)));
}

json_object *strictest_of(const struct setting *setting, json_object *value, json_object *lock)
{
	AUTO(json) json_object *merged = json_new_array();

	if (setting->stricter == STRICTER_LONGER && value) {
		add_where(merged, setting, lock, NULL, false);
		add_where(merged, setting, value, NULL, false);
		return TAKE(merged);
	}
	if (!is_looser(setting, value, lock))
		return json_object_get(value);
	if (setting->stricter != STRICTER_SHORTER || !setting->empty_is_all || !value)
		return json_object_get(lock);
	add_where(merged, setting, lock, value, true);
	add_where(merged, setting, value, lock, true);
	return json_length(merged) ? TAKE(merged) : json_new_list_of(NOTHING);
}
