#include "ketch/providers/hits.h"

#include "base/alloc.h"
#include "base/packed.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "ketch/providers/cells.h"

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
	const struct reply_shape *shape = exchange->request.shape;
	size_t max_chars = (shape ? shape->description_max_chars : 0) ?: DESCRIPTION_MAX_CHARS;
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

bool hits_read_page(struct exchange *exchange, struct error *err)
{
	const struct results_page *page = &exchange->page;
	struct span rest = buf_span(&page->hits);
	struct result hit = { .web.content = "" };

	for (int i = 0;
	     i < PAGE_HITS_MAX && packed_next(&rest, &hit.url) &&
	     packed_next(&rest, &hit.web.title) && packed_next(&rest, &hit.web.description) &&
	     packed_next(&rest, &hit.web.published);
	     i++) {
		AUTO_FREE char *day = span_dup(span_first(span_of(strpbrk(hit.web.published, "12")),
							  strlen("YYYY-MM-DD")));

		hit.web.published = day;
		hits_add(exchange, hit);
	}
	exchange->unreadable += page->unreadable;
	return exchange->results.count || page->is_empty || page->column.len ||
	       page->answer_label || fail(err, ERROR_UPSTREAM, UNKNOWN_LAYOUT);
}

bool url_find_parameter(const char *url, const char *name, struct span *value)
{
	struct span rest = span_of(url);

	for (span_cut(&rest, '?'); rest.len;) {
		*value = span_cut(&rest, '&');
		if (span_equals(span_cut(value, '='), name))
			return true;
	}
	return false;
}

char *url_form_field(const char *url, const char *name)
{
	struct buf value = { 0 };
	struct span pair;

	if (!url_find_parameter(url, name, &pair))
		return NULL;
	while (pair.len) {
		bool has_space = memchr(pair.data, '+', pair.len);

		uri_add_unescaped(&value, span_cut(&pair, '+'));
		buf_add_string(&value, has_space ? " " : "");
	}
	return buf_detach(&value);
}
