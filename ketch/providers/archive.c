/* The Wayback Machine: finds a page's newest good capture, and gets its original bytes. */
#include "ketch/providers/archive.h"

#include "base/alloc.h"

#define PLAYBACK_ORIGIN "https://web.archive.org"
#define TIMESTAMP_DIGITS 14
#define STATUS_EXCLUDED 451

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

static bool ask_quickly(struct exchange *exchange, struct error *err)
{
	exchange_get(exchange, "/wayback/available", &availability);
	exchange_parameter(exchange, "url", exchange->query->url->text);
	return exchange->send(exchange, err);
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

/* The quick answer often misses captures, names one of the error page, or is refused. */
static char *find_capture(struct exchange *exchange, struct error *err)
{
	AUTO(error) struct error quick = { 0 };
	char *timestamp = NULL;

	if (ask_quickly(exchange, &quick)) {
		if (strcmp(exchange_cell(exchange, STATUS), "200") == 0)
			timestamp = newest_timestamp(exchange);
	} else if (quick.kind != ERROR_UPSTREAM || exchange->verdict == STATUS_EXCLUDED) {
		error_release(err);
		*err = TAKE(quick);
		return NULL;
	}
	if (!timestamp && ask_index(exchange, err) && !(timestamp = newest_timestamp(exchange)))
		error_set(err, ERROR_NOT_FOUND, "it has no capture of the page");
	if (!timestamp && quick.kind)
		error_add_cause(err, "before its index was asked: %s", quick.message);
	return timestamp;
}

static bool read_capture(struct exchange *exchange, struct error *err)
{
	AUTO_FREE char *timestamp = find_capture(exchange, err);

	if (!timestamp)
		return false;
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
	return STATUS_EXCLUDED;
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
	.judge = judge,
	.read = read_capture,
};
