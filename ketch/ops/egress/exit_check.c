#include "ketch/ops/egress/exit_check.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ketch/ops/egress/inquiry.h"
#include "ketch/providers/cells.h"

/* A name that cannot exist, so the proxy has to answer for itself. */
#define PROBE_URL "http://proxy-check.invalid/"
#define PROBE_MS (5 * SECOND_MS)
#define CHECK_MS (20 * SECOND_MS)
#define REPLY_MAX_BYTES (64 * KIB)
#define PLACE_MAX_CHARS 100

enum { IP, CITY, COUNTRY, PROTECTED };

/* false makes no cell, so the second table tells it from a member that is missing. */
#define MEMBER_NAMES                                                                               \
	{                                                                                          \
		"/=/*",                                                                            \
		{                                                                                  \
			"/0"                                                                       \
		}                                                                                  \
	}

static const struct checker {
	const char *setting, *path;
	struct reply_shape shape;
} nordvpn = { "nordvpn_url",
	      "/v1/helpers/ips/insights",
	      { .tables = { { "", { "/ip", "/city", "/country", "/protected" } },
			    MEMBER_NAMES } } },
  tor = { "tor_check_url",
	  "/api/ip",
	  { .tables = { { "", { "/IP", [PROTECTED] = "/IsTor" } }, MEMBER_NAMES } } },
  other = { "exit_check_url", .shape = { .tables = { { "", { "/ip", "/city", "/country" } } } } };

void exit_facts_release(struct exit_facts *facts)
{
	free(facts->ip);
	free(facts->city);
	free(facts->country);
	error_release(&facts->trouble);
}

/* False if no reply came from beyond the proxy. */
static bool ask(struct client *client, const struct inquiry *inquiry, struct exchange *exchange,
		struct exit_facts *facts)
{
	const struct fetch_reply *reply = &exchange->http;

	if (!proxies_check_route(&client->proxies, &facts->trouble))
		return false;
	if (!inquiry_send(client, inquiry, exchange, &facts->trouble)) {
		facts->proxy_answers = reply->proxy_has_answered || reply->status;
		if (reply->outcome == FETCH_TOO_LARGE)
			error_set(&facts->trouble, ERROR_UPSTREAM,
				  "its reply passes the limit of 64 KiB");
		/* The usual message names a URL that nobody asked for, and points to this check. */
		if (reply->outcome == FETCH_NO_PROXY && reply->detail && !client->proxies.tor)
			error_set(&facts->trouble, ERROR_UPSTREAM,
				  "the proxy does not answer (%s), and nothing goes round it",
				  reply->detail);
		return false;
	}
	/* Some proxies say 401, which only the probe cannot have got from a server. */
	facts->proxy_answers = reply->status != 407 &&
			       (reply->status != 401 || strcmp(inquiry->base, PROBE_URL) != 0);
	return facts->proxy_answers ||
	       fail(&facts->trouble, ERROR_UPSTREAM,
		    "the proxy does not accept the credentials (HTTP %d)", (int)reply->status);
}

void exit_probe(struct client *client, const char *proxy, struct exit_facts *facts)
{
	AUTO(exchange) struct exchange exchange = { 0 };

	ask(client, &(struct inquiry){ PROBE_URL, NULL, proxy, PROBE_MS }, &exchange, facts);
	if (facts->proxy_answers)
		error_release(&facts->trouble);
}

/* In its usual spelling, or NULL if the text is no address. */
static char *address_in(struct span text)
{
	AUTO_FREE char *word = span_dup(span_first(span_trim(text), ADDRESS_TEXT_BYTES));
	char usual[ADDRESS_TEXT_BYTES];
	struct address address;

	if (strlen(word) != span_trim(text).len || !address_parse(&address, word))
		return NULL;
	address_format(&address, usual);
	return xstrdup(usual);
}

static char *place_in(const char *cell)
{
	AUTO_FREE char *line = cell_line(cell);

	return *line ? span_dup(utf8_first(span_of(line), PLACE_MAX_CHARS)) : NULL;
}

static enum protection protection_in(const struct exchange *exchange, const char *path)
{
	if (strcmp(exchange_cell(exchange, PROTECTED), "true") == 0)
		return PROTECTION_PRESENT;
	FOR_EACH_ROW(member, exchange, 1)
		if (strcmp(row_cell(member, 0), path + 1) == 0)
			return PROTECTION_ABSENT;
	return PROTECTION_UNKNOWN;
}

static bool read_reply(const struct checker *checker, struct exchange *exchange,
		       struct exit_facts *facts, struct error *err)
{
	const char *protected = checker->shape.tables[0].columns[PROTECTED];

	if (!protected && exchange->http.status == 200)
		facts->ip = address_in(buf_span(&exchange->http.body));
	if (facts->ip)
		return true;
	if (!inquiry_read(exchange, &checker->shape, err))
		return false;

	enum protection protection =
		protected ? protection_in(exchange, protected) : PROTECTION_UNKNOWN;

	if (protected && !protection)
		return fail(err, ERROR_UPSTREAM, UNEXPECTED_REPLY);
	facts->ip = address_in(span_of(exchange_cell(exchange, IP)));
	if (!facts->ip)
		return fail(err, ERROR_UPSTREAM, "its reply holds no valid address");
	facts->city = place_in(exchange_cell(exchange, CITY));
	facts->country = place_in(exchange_cell(exchange, COUNTRY));
	facts->protection = protection;
	return true;
}

void exit_check(struct client *client, struct exit_facts *facts)
{
	const struct proxies *proxies = &client->proxies;
	const struct checker *checker = proxies->tor		   ? &tor
					: proxies->exit.is_nordvpn ? &nordvpn
								   : &other;
	struct inquiry inquiry = { config_string(client->config, checker->setting), checker->path,
				   proxies_main(proxies), CHECK_MS, REPLY_MAX_BYTES };
	AUTO(exchange) struct exchange exchange = { 0 };

	if (!inquiry.base)
		exit_probe(client, inquiry.proxy, facts);
	else if (!(ask(client, &inquiry, &exchange, facts) &&
		   read_reply(checker, &exchange, facts, &facts->trouble)) &&
		 facts->proxy_answers)
		error_prefix(&facts->trouble, "the exit could not be checked at config %s",
			     checker->setting);
}

bool exit_facts_check(const struct exit_facts *facts, const struct proxies *proxies,
		      struct error *err)
{
	if (!facts->proxy_answers)
		return fail(err, ERROR_PRECONDITION, "%s", facts->trouble.message);
	return facts->protection != PROTECTION_ABSENT ||
	       fail(err, ERROR_PRECONDITION, "requests come out at %s, which is not %s", facts->ip,
		    proxies->tor ? "a Tor exit" : "protected by NordVPN");
}
