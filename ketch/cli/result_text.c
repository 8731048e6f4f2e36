#include "ketch/cli/result_text.h"

#include <inttypes.h>

#include "ketch/providers/cells.h"

static void add_line(struct buf *out, const char *label, const char *text)
{
	if (*text)
		buf_addf(out, "  %s%s\n", label, text);
}

static void add_list(struct buf *out, const char *label, const char *list)
{
	AUTO_FREE char *joined = cell_joined(list);

	add_line(out, label, joined);
}

static void add_web(struct buf *out, const char *url, const struct web_hit *hit)
{
	buf_addf(out, "%s\n", hit->title);
	add_line(out, "", url);
	add_line(out, "", hit->description);
	add_list(out, "found in: ", hit->backends);
}

static void add_code(struct buf *out, const char *url, const struct code_hit *hit)
{
	buf_addf(out, "%s  %s", hit->repo, hit->path);
	if (hit->line > 0)
		buf_addf(out, "  (line %" PRId64 ")", hit->line);
	if (hit->stars > 0)
		buf_addf(out, "  ★ %" PRId64, hit->stars);
	buf_add_char(out, '\n');
	add_line(out, "", hit->snippet);
	add_line(out, "", url);
}

static void add_docs(struct buf *out, const char *url, const struct docs_hit *hit)
{
	buf_addf(out, "[%s]\n", *hit->breadcrumb ? hit->breadcrumb : hit->title);
	add_line(out, "", hit->snippet);
	add_line(out, "source: ", url);
	add_line(out, "anchor: ", hit->anchor);
}

static void add_paper(struct buf *out, const char *url, const struct paper_hit *hit)
{
	buf_addf(out, "%s\n", hit->title);
	add_line(out, "", url);
	add_line(out, "pdf: ", hit->pdf_url);
	add_list(out, "authors: ", hit->authors);
	add_list(out, "categories: ", hit->categories);
	add_line(out, "published: ", hit->published);
	add_line(out, "updated: ", hit->updated);
	add_line(out, "", hit->abstract);
}

static void add_repository(struct buf *out, const char *url, const struct repository_hit *hit)
{
	buf_addf(out, "%s  ★ %" PRId64 "  (forks: %" PRId64 ")\n", hit->full_name, hit->stars,
		 hit->forks);
	add_line(out, "", url);
	add_line(out, "", hit->description);
	add_line(out, "language: ", hit->language);
	add_list(out, "topics: ", hit->topics);
	add_line(out, "updated: ", hit->updated_at);
}

void result_add_text(struct buf *out, const struct result_type *type, const struct result *result)
{
	if (type == &web_hits)
		add_web(out, result->url, &result->web);
	else if (type == &code_hits)
		add_code(out, result->url, &result->code);
	else if (type == &docs_hits)
		add_docs(out, result->url, &result->docs);
	else if (type == &paper_hits)
		add_paper(out, result->url, &result->paper);
	else if (type == &repository_hits)
		add_repository(out, result->url, &result->repository);
	else
		buf_addf(out, "%s  %s  (snippets: %" PRId64 ", trust: %.1f)", result->library.id,
			 result->library.title, result->library.snippets, result->library.trust);
	buf_add_char(out, '\n');
}
