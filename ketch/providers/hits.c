#include "ketch/providers/hits.h"

#include "base/alloc.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "ketch/providers/cells.h"
#include "ketch/secrets/secrets.h"

#define DESCRIPTION_MAX_CHARS 500

struct result hit_of(const struct row *row)
{
	return (struct result){ row_cell(row, HIT_URL),
				.web = { row_cell(row, HIT_TITLE), row_cell(row, HIT_DESCRIPTION),
					 row_cell(row, HIT_CONTENT), row_cell(row, HIT_DATE) } };
}

static char *short_line(const char *text, size_t max_chars)
{
	AUTO_FREE char *line = cell_line(text);

	if (utf8_first(span_of(line), max_chars).len == strlen(line))
		return TAKE(line);
	return xasprintf("%.*s…", SPAN_ARGS(span_trim(utf8_first(span_of(line), max_chars - 1))));
}

void hits_add(struct exchange *exchange, struct result hit)
{
	size_t max_chars = exchange->request.shape->description_max_chars ?: DESCRIPTION_MAX_CHARS;
	AUTO_FREE char *description = short_line(hit.web.description, max_chars);
	AUTO_FREE char *content = span_dup(span_trim(span_of(hit.web.content)));
	AUTO_FREE char *date = cell_date(hit.web.published);

	hit.web = (struct web_hit){ hit.web.title, description, content, date };
	exchange_add(exchange, &web_hits, hit);
}

bool hits_read(struct exchange *exchange, struct error *err)
{
	FOR_EACH_ROW(row, exchange, 0)
		hits_add(exchange, hit_of(row));
	return true;
}

/* The second table lists the engines, each with the reason that it failed, "ok" or nothing. */
bool hits_read_unless_outage(struct exchange *exchange, struct error *err)
{
	AUTO(strlist) struct strlist failures = { 0 };

	FOR_EACH_ROW(row, exchange, 1)
		if (*row_cell(row, 1) && strcmp(row_cell(row, 1), "ok") != 0)
			strlist_addf(&failures, "%.100s: %.100s", row_cell(row, 0),
				     row_cell(row, 1));

	AUTO_FREE char *list = strlist_join(&failures, ", ");

	if (failures.count && !exchange_next_row(exchange, 0, NULL))
		return fail(err, ERROR_UPSTREAM,
			    "no results, but its engines failed (%.1000s); check the instance",
			    list);
	if (failures.count)
		exchange_warn(exchange, WARN_PARTIAL_RESULTS,
			      "some of the instance's engines failed (%.1000s)", list);
	return hits_read(exchange, err);
}

char *hit_url_parameter(const char *url, const char *name)
{
	struct span rest = span_of(url);
	struct buf value = { 0 };

	span_cut(&rest, '?');
	while (rest.len) {
		struct span pair = span_cut(&rest, '&');

		if (span_equals(span_cut(&pair, '='), name)) {
			uri_add_unescaped(&value, pair);
			secrets_redact(&value); /* the escapes may have hidden an echo */
			return buf_detach(&value);
		}
	}
	return NULL;
}
