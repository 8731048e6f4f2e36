#include "ketch/crawl/spelling.h"

#include "base/alloc.h"
#include "base/uri.h"

#define RANDOM_MIN_BYTES 16

static bool only_tracks(struct span parameter)
{
	static const char sessions[] = "cfid cftoken jsessionid oscsid phpsessid zenid";
	struct span name = span_cut(&parameter, '=');

	return span_starts(name, "utm_") || span_starts_nocase(name, "aspsessionid") ||
	       span_is_among_nocase(name, sessions);
}

static bool may_be_session(struct span parameter)
{
	static const char names[] = "s sess sessid session sessionid session_id sid";
	struct span name = span_cut(&parameter, '=');
	bool has_digit = false;

	for (size_t i = 0; i < parameter.len; i++)
		has_digit |= ascii_is_digit(parameter.data[i]);
	return span_is_among_nocase(name, names) && parameter.len >= RANDOM_MIN_BYTES && has_digit;
}

static bool may_only_track(struct span parameter)
{
	return only_tracks(parameter) || may_be_session(parameter);
}

/* Adds the parameters that follow the `first` separator and each `next` one, but for the unwanted.
 */
static void add_parameters(struct buf *out, struct span parameters, char first, char next,
			   bool (*is_unwanted)(struct span parameter))
{
	for (bool has_more = true, is_first = true; has_more;) {
		has_more = memchr(parameters.data, next, parameters.len);

		struct span parameter = span_cut(&parameters, next);

		if (is_unwanted(parameter))
			continue;
		buf_add_char(out, is_first ? first : next);
		buf_add_span(out, parameter);
		is_first = false;
	}
}

/* Servlets put the session into the path, as in /a;jsessionid=1. */
static void add_path(struct buf *out, struct span path, bool (*is_unwanted)(struct span parameter))
{
	for (const char *mark; (mark = memchr(path.data, ';', path.len));) {
		buf_add_span(out, span_cut(&path, ';'));

		const char *slash = memchr(path.data, '/', path.len);
		size_t len = slash ? (size_t)(slash - path.data) : path.len;

		add_parameters(out, span_first(path, len), *mark, *mark, is_unwanted);
		path = span_after(path, len);
	}
	buf_add_span(out, path);
}

void spelling_tidy(struct url *url)
{
	AUTO(buf) struct buf path = { 0 }, query = { 0 };

	if (!url->query && !strchr(url->path, ';'))
		return;
	add_path(&path, span_of(url->path), only_tracks);
	if (url->query)
		add_parameters(&query, span_of(url->query), '?', '&', only_tracks);
	free(url->text);
	free(url->path);
	free(url->query);
	url->text = xasprintf("%s%s%s", url->origin, path.data, buf_string(&query));
	url->path = buf_detach(&path);
	url->query = query.len ? xstrdup(query.data + 1) : NULL;
}

/* Parameters of one name keep their order, which may mean something. */
static int compare_parameters(const void *first, const void *second)
{
	struct span a = *(const struct span *)first, b = *(const struct span *)second;
	struct span a_name = span_cut(&a, '='), b_name = span_cut(&b, '=');
	int order = memcmp(a_name.data, b_name.data, MIN(a_name.len, b_name.len));

	if (order)
		return order;
	if (a_name.len != b_name.len)
		return a_name.len < b_name.len ? -1 : 1;
	return (a_name.data > b_name.data) - (a_name.data < b_name.data);
}

static void add_sorted(struct buf *out, struct span query)
{
	AUTO_FREE struct span *parameters = xcalloc(query.len, sizeof(*parameters));
	size_t count = 0;

	while (query.len) {
		parameters[count] = span_cut(&query, '&');
		count += parameters[count].len > 0;
	}
	sort_array(parameters, count, sizeof(*parameters), compare_parameters);
	for (size_t i = 0; i < count; i++) {
		buf_add_char(out, i ? '&' : '?');
		buf_add_span(out, parameters[i]);
	}
}

char *spelling_identity(const char *url)
{
	if (!strpbrk(url, "%?"))
		return NULL;

	AUTO_FREE char *strict = uri_escape_loose(url);
	AUTO_FREE char *normal = strchr(strict, '%') ? uri_normalize(span_of(strict)) : NULL;
	struct span route = span_of(normal ?: url), query = span_cut(&route, '#');
	AUTO(buf) struct buf identity = { 0 };

	buf_add_span(&identity, span_cut(&query, '?'));
	add_sorted(&identity, query);
	if (route.len)
		buf_addf(&identity, "#%s", route.data);
	return span_equals(buf_span(&identity), url) ? NULL : buf_detach(&identity);
}

bool spelling_suggests_session(const struct url *url)
{
	for (struct span rest = span_of(url->query); rest.len;)
		if (may_be_session(span_cut(&rest, '&')))
			return true;
	return false;
}

size_t spelling_folder_len(struct span path)
{
	const char *slash = memrchr(path.data, '/', path.len);
	size_t len = slash ? (size_t)(slash + 1 - path.data) : 0;
	struct span name = span_after(path, len);

	return slash && (span_starts_nocase(name, "index.") || span_starts_nocase(name, "default."))
		       ? len
		       : path.len;
}

void spelling_add_likeness(struct buf *out, struct span url)
{
	struct span query = span_cut(&url, '#'), path = span_cut(&query, '?');

	path = span_without_prefix(path, "www.");
	add_path(out, span_first(path, spelling_folder_len(path)), may_only_track);
	if (query.len)
		add_parameters(out, query, '?', '&', may_only_track);
	buf_add_span(out, url);
}
