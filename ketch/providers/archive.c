/* The Wayback Machine: finds a page's newest good capture, and gets its original bytes. */
#include "ketch/providers/archive.h"

#include "base/alloc.h"

#define PLAYBACK_ORIGIN "https://web.archive.org"
#define TIMESTAMP_DIGITS 14

enum { TIMESTAMP, STATUS };

static const struct reply_shape availability = {
	.proof = "/archived_snapshots/%",
	.tables = { { "/archived_snapshots/closest", { "/timestamp", "/status" } } },
};

static const struct reply_shape captures = { .tables = { { "/*", { "/0" } } } };

static bool starts_with_timestamp(const char *text)
{
	return strspn(text, "0123456789") == TIMESTAMP_DIGITS;
}

static void build(struct exchange *exchange)
{
	exchange_get(exchange, "/wayback/available", &availability);
	exchange_parameter(exchange, "url", exchange->query->url->text);
}

static bool ask_index(struct exchange *exchange, struct error *err)
{
	exchange_get(exchange,
		     "/cdx/search/cdx?output=json&fl=timestamp,original&filter=statuscode:200"
		     "&limit=-1&fastLatest=true",
		     &captures);
	exchange->request.origin = PLAYBACK_ORIGIN;
	exchange_parameter(exchange, "url", exchange->query->url->text);
	return exchange->send(exchange, err);
}

/* The index starts with a row of names. */
static char *newest_timestamp(const struct exchange *exchange)
{
	const char *newest = NULL;

	FOR_EACH_ROW(row, exchange, 0)
		if (starts_with_timestamp(row_cell(row, TIMESTAMP)))
			newest = row_cell(row, TIMESTAMP);
	return newest ? xstrndup(newest, TIMESTAMP_DIGITS) : NULL;
}

static bool read_capture(struct exchange *exchange, struct error *err)
{
	/* The quick answer often misses captures, or names one of the error page. */
	if (strcmp(exchange_cell(exchange, STATUS), "200") != 0 && !ask_index(exchange, err))
		return false;

	AUTO_FREE char *timestamp = newest_timestamp(exchange);

	if (!timestamp)
		return fail(err, ERROR_NOT_FOUND, "it has no capture of the page");
	exchange_get(exchange, "/web/", NULL);
	exchange->request.origin = PLAYBACK_ORIGIN;
	buf_addf(&exchange->request.target, "%sid_/%s", timestamp, exchange->query->url->text);
	return exchange->send(exchange, err);
}

static int judge(struct exchange *exchange)
{
	const char *cause = fetch_reply_header(&exchange->http, "x-archive-wayback-runtime-error");

	if (!cause || !strstr(cause, "AccessControlException"))
		return 0;
	exchange->cause = "the page is excluded from the archive";
	return 451;
}

const char *archive_original_url(const char *capture_url)
{
	for (const char *at = capture_url; (at = strstr(at, "/web/")); at++)
		if (starts_with_timestamp(at + strlen("/web/"))) {
			const char *slash = strchr(at + strlen("/web/"), '/');

			return slash ? slash + 1 : "";
		}
	return "";
}

const struct provider archive_provider = {
	.id = "archive",
	.kind = PROVIDES_CAPTURES,
	.endpoint = "https://archive.org",
	.build = build,
	.judge = judge,
	.read = read_capture,
};
