#include "base/quantity.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"

/* Far below INT64_MAX, so that a sum with the time of day cannot overflow. */
#define QUANTITY_MAX 1e15

struct unit {
	const char *name;
	double factor;
};

/* Longer names come before those that they start with. */
static const struct unit duration_units[] = {
	{ "ns", 1e-6 },	    { "us", 1e-3 },   { "µs", 1e-3 },  { "ms", 1 }, { "s", SECOND_MS },
	{ "m", MINUTE_MS }, { "h", HOUR_MS }, { "d", DAY_MS }, { 0 },
};

static const struct unit size_units[] = {
	{ "k", KIB }, { "m", MIB }, { "g", GIB }, { "t", KIB *GIB }, { "", 1 }, { 0 },
};

/* Takes one decimal number and its unit, and adds their product to *sum. */
static bool take_term(struct span *rest, const struct unit *units, double *sum)
{
	size_t len = strspn(rest->data, "0123456789.");
	AUTO_FREE char *digits = span_dup(span_first(*rest, len));
	char *end;
	double number = strtod(digits, &end);

	if (len == 0 || *end)
		return false;
	*rest = span_trim(span_after(*rest, len));
	for (const struct unit *unit = units; unit->name; unit++)
		if (span_starts_nocase(*rest, unit->name)) {
			*rest = span_trim(span_after(*rest, strlen(unit->name)));
			*sum += number * unit->factor;
			return *sum <= QUANTITY_MAX;
		}
	return false;
}

bool duration_parse(const char *text, int64_t *ms, struct error *err)
{
	struct span rest = span_trim(span_of(text));
	double sum = 0;

	if (!span_equals(rest, "0"))
		do {
			if (!take_term(&rest, duration_units, &sum))
				return fail(
					err, ERROR_VALIDATION,
					"must be a duration with its unit, such as 30s, 1h30m or 7d");
		} while (rest.len);
	*ms = sum > 0 ? MAX((int64_t)sum, 1) : 0;
	return true;
}

char *duration_text(int64_t ms)
{
	return ms < SECOND_MS ? xasprintf("%" PRId64 "ms", ms)
			      : xasprintf("%.10gs", (double)(ms - ms % 100) / SECOND_MS);
}

bool size_parse(const char *text, int64_t *bytes, struct error *err)
{
	struct span rest = span_trim(span_of(text));
	double sum = 0;

	if (!take_term(&rest, size_units, &sum) ||
	    (rest.len && !span_equals_nocase(rest, "b") && !span_equals_nocase(rest, "ib")))
		return fail(err, ERROR_VALIDATION, "must be a size, such as 65536, 20MiB or 1GiB");
	*bytes = (int64_t)sum;
	return true;
}

char *size_text(int64_t bytes)
{
	if (bytes && bytes % GIB == 0)
		return xasprintf("%" PRId64 " GiB", bytes / GIB);
	if (bytes && bytes % MIB == 0)
		return xasprintf("%" PRId64 " MiB", bytes / MIB);
	if (bytes && bytes % KIB == 0)
		return xasprintf("%" PRId64 " KiB", bytes / KIB);
	return xasprintf("%" PRId64 " bytes", bytes);
}

char *size_rounded(int64_t bytes)
{
	if (bytes < KIB)
		return xasprintf("%" PRId64 " B", bytes);
	return xasprintf(bytes < MIB ? "%.1f KB" : "%.1f MB",
			 (double)bytes / (double)(bytes < MIB ? KIB : MIB));
}
