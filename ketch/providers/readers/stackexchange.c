/* A question on a Stack Exchange site, with its answers. Their licence requires attribution. */
#include "base/alloc.h"
#include "base/clock.h"
#include "ketch/providers/cells.h"
#include "ketch/providers/drafting.h"
#include "ketch/providers/provider.h"
#include "ketch/providers/readers/segments.h"

#define PAGE_SIZE 100
#define PAGES_MAX 25 /* later ones need a key */
#define BACKOFF_MAX_SECONDS 3600

enum {
	QUESTION,
	ANSWER,
	BODY,
	SCORE,
	AUTHOR,
	CREATED,
	LICENCE,
	ACCEPTED,
	TITLE,
	TAGS,
	ANSWERS,
	CLOSED
};
enum { HAS_MORE, BACKOFF };

static const struct reply_shape posts = {
	.code = "/error_name",
	.tables = {
		{ "/items/*", { "/question_id", "/answer_id", "/body", "/score",
				"/owner/display_name/<", "/creation_date", "/content_license",
				"/is_accepted", "/title/<", "/tags/*", "/answer_count",
				"/closed_reason" } },
		{ "", { "/has_more", "/backoff" } },
	},
};

/* The API's name for the site at a host, or NULL. */
static char *site_of(const char *host)
{
	struct span rest = span_of(host), label = span_cut(&rest, '.');

	if (span_equals(label, "www"))
		label = span_cut(&rest, '.');
	if (span_is_among(label, "stackoverflow superuser serverfault askubuntu") &&
	    span_equals(rest, "com"))
		return span_dup(label);
	return span_equals(rest, "stackexchange.com") ? span_dup(label) : NULL;
}

static bool claims(const struct url *url)
{
	AUTO_FREE char *site = site_of(url->host);
	AUTO(strlist) struct strlist path = segments_of(url);

	return site && segment_is_number(&path, 1) && segment_is(&path, 0, "questions q a");
}

static void get(struct exchange *exchange, const char *kind, const char *id, const char *below)
{
	AUTO_FREE char *site = site_of(exchange->query->url->host);

	exchange_get(exchange, "/2.3", &posts);
	path_add_segment(&exchange->request.target, kind);
	path_add_segment(&exchange->request.target, id);
	buf_add_string(&exchange->request.target, below);
	exchange_parameter(exchange, "site", site);
	exchange_parameter(exchange, "filter", "withbody");
	exchange_parameter(exchange, "key", exchange->key);
}

static bool find(struct exchange *exchange, const char *kind, const char *id, struct error *err)
{
	get(exchange, kind, id, "");
	return exchange->send(exchange, err) &&
	       (cell_number(exchange_cell(exchange, QUESTION)) > 0 ||
		fail(err, ERROR_NOT_FOUND, "it has no such post"));
}

static const char *envelope(const struct exchange *exchange, size_t column)
{
	return row_cell(exchange_next_row(exchange, 1, NULL), column);
}

/* Every error has the status 400. */
static int judge(struct exchange *exchange)
{
	int64_t backoff = cell_number(envelope(exchange, BACKOFF));

	exchange->backoff_ms = MIN(MAX(backoff, 0), BACKOFF_MAX_SECONDS) * SECOND_MS;
	return strcmp(exchange_fact(exchange, FACT_CODE), "throttle_violation") == 0 ? 429 : 0;
}

static char *date_of(const struct row *post)
{
	int64_t seconds = cell_number(row_cell(post, CREATED));

	return seconds > 0 && seconds <= UINT32_MAX ? timestamp_text(seconds * SECOND_MS)
						    : xstrdup("");
}

static void add_post(struct draft *draft, const struct url *url, const char *role,
		     const struct row *post)
{
	bool is_answer = *row_cell(post, ANSWER);
	AUTO_FREE char *date = date_of(post);
	AUTO_FREE char *link = xasprintf("%s/%c/%s", url->origin, is_answer ? 'a' : 'q',
					 row_cell(post, is_answer ? ANSWER : QUESTION));
	const char *author = row_cell(post, AUTHOR);

	draft_addf(draft, DRAFT_HEADING, "%s by %s (score %s)", role, *author ? author : "unknown",
		   row_cell(post, SCORE));
	draft_add_item(draft, "Posted", date);
	draft_add_list(draft, "Tags", row_cell(post, TAGS));
	draft_add_item(draft, "Closed", row_cell(post, CLOSED));
	draft_add_link(draft, *row_cell(post, LICENCE) ? row_cell(post, LICENCE) : "Link", NULL,
		       link);
	draft_add(draft, DRAFT_HTML, row_cell(post, BODY));
}

/* They come by score, so the accepted one may be on any page. */
static bool add_answers(struct exchange *exchange, const char *question, struct error *err)
{
	AUTO(draft) struct draft others = { 0 };
	bool has_more = true;

	for (int page = 1; has_more && page <= PAGES_MAX; page++) {
		get(exchange, "questions", question, "/answers?sort=votes&order=desc");
		exchange_parameter_number(exchange, "pagesize", PAGE_SIZE);
		exchange_parameter_number(exchange, "page", page);
		if (!exchange->send(exchange, err))
			return false;
		FOR_EACH_ROW(answer, exchange, 0)
			if (*row_cell(answer, ACCEPTED))
				add_post(&exchange->draft, exchange->query->url, "Accepted answer",
					 answer);
			else
				add_post(&others, exchange->query->url, "Answer", answer);
		exchange->set_aside_bytes = draft_size(&others);
		has_more = *envelope(exchange, HAS_MORE);
	}
	draft_join(&exchange->draft, &others);
	if (has_more)
		exchange_warn(exchange, WARN_PARTIAL_RESULTS, "only the first %d answers are shown",
			      PAGES_MAX * PAGE_SIZE);
	return true;
}

static bool read_question(struct exchange *exchange, const char *id, struct error *err)
{
	if (!find(exchange, "questions", id, err))
		return false;

	const struct row *question = exchange_next_row(exchange, 0, NULL);
	AUTO_FREE char *date = date_of(question);

	draft_add(&exchange->draft, DRAFT_TITLE, row_cell(question, TITLE));
	draft_add(&exchange->draft, DRAFT_AUTHOR, row_cell(question, AUTHOR));
	draft_add(&exchange->draft, DRAFT_PUBLISHED, date);
	add_post(&exchange->draft, exchange->query->url, "Question", question);
	return cell_number(row_cell(question, ANSWERS)) == 0 || add_answers(exchange, id, err);
}

static bool read_page(struct exchange *exchange, struct error *err)
{
	AUTO(strlist) struct strlist path = segments_of(exchange->query->url);
	bool names_answer = segment_is(&path, 0, "a");

	if (names_answer && !find(exchange, "answers", segment(&path, 1), err))
		return false;

	AUTO_FREE char *id =
		xstrdup(names_answer ? exchange_cell(exchange, QUESTION) : segment(&path, 1));

	return read_question(exchange, id, err);
}

const struct provider stackexchange_reader = {
	.id = "stackexchange",
	.kind = PROVIDES_READING,
	.endpoint = "https://api.stackexchange.com",
	.key_need = KEY_OPTIONAL,
	.claims = claims,
	.judge = judge,
	.read = read_page,
};
