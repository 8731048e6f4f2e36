/* A project's page on PyPI. */
#include "ketch/providers/drafting.h"
#include "ketch/providers/provider.h"
#include "ketch/providers/readers/segments.h"

enum { PROJECT, DEPENDENCIES, LINKS };
enum { NAME, VERSION, SUMMARY, README, README_TYPE, LICENCE, PYTHON, AUTHOR, HOME, YANKED, DATE };

static const struct reply_shape shape = {
	.tables = {
		[PROJECT] = { "", { "/info/name", "/info/version", "/info/summary",
				    "/info/description", "/info/description_content_type",
				    "/info/license_expression|/info/license",
				    "/info/requires_python", "/info/author", "/info/home_page",
				    "/info/yanked", "/urls/0/upload_time_iso_8601" } },
		[DEPENDENCIES] = { "/info/requires_dist/*", { "/_" } },
		[LINKS] = { "/info/project_urls/=/*", { "/0", "/1" } },
	},
};

static bool claims(const struct url *url)
{
	AUTO(strlist) struct strlist path = segments_at(url, "pypi.org");

	return segment_is(&path, 0, "project") && is_plain_name(segment(&path, 1), "._-") &&
	       (path.count == 2 || (path.count == 3 && is_plain_name(segment(&path, 2), "._-+!")));
}

/* Any other spelling would cost a redirect. */
static void add_normal_name(struct buf *target, const char *name)
{
	buf_add_char(target, '/');
	for (; *name; name++)
		if (ascii_is_alnum(*name))
			buf_add_char(target, ascii_lower(*name));
		else if (!span_ends(buf_span(target), "-"))
			buf_add_char(target, '-');
}

static void build(struct exchange *exchange)
{
	AUTO(strlist) struct strlist path = segments_of(exchange->query->url);
	struct buf *target = &exchange->request.target;

	exchange_get(exchange, "/pypi", &shape);
	add_normal_name(target, segment(&path, 1));
	path_add_segments(target, &path, 2);
	path_add_segment(target, "json");
}

static void add_readme(struct draft *draft, const struct row *project)
{
	const char *readme = row_cell(project, README), *type = row_cell(project, README_TYPE);

	if (!*readme)
		return;
	draft_add(draft, DRAFT_HEADING, "README");
	if (strcasestr(type, "markdown"))
		draft_add(draft, DRAFT_MARKDOWN, readme);
	else
		draft_add_code(draft, strcasestr(type, "plain") ? "" : "rst", readme);
}

static bool read_reply(struct exchange *exchange, struct error *err)
{
	const struct row *project = exchange_next_row(exchange, PROJECT, NULL);
	struct draft *draft = &exchange->draft;

	draft_addf(draft, DRAFT_TITLE, "%s %s", row_cell(project, NAME),
		   row_cell(project, VERSION));
	draft_add(draft, DRAFT_AUTHOR, row_cell(project, AUTHOR));
	draft_add(draft, DRAFT_PUBLISHED, row_cell(project, DATE));
	draft_add(draft, DRAFT_PARAGRAPH, row_cell(project, SUMMARY));
	draft_add_item(draft, "Version", row_cell(project, VERSION));
	draft_add_item(draft, "Yanked", *row_cell(project, YANKED) ? "yes" : "");
	draft_add_item(draft, "Released", row_cell(project, DATE));
	draft_add_item(draft, "Licence", row_cell(project, LICENCE));
	draft_add_item(draft, "Python", row_cell(project, PYTHON));
	draft_add_link(draft, "Home page", NULL, row_cell(project, HOME));
	FOR_EACH_ROW(link, exchange, LINKS)
		draft_add_link(draft, row_cell(link, 0), NULL, row_cell(link, 1));
	if (exchange_next_row(exchange, DEPENDENCIES, NULL))
		draft_add(draft, DRAFT_HEADING, "Dependencies");
	FOR_EACH_ROW(dependency, exchange, DEPENDENCIES)
		draft_add_item(draft, NULL, row_cell(dependency, 0));
	add_readme(draft, project);
	return true;
}

const struct provider pypi_reader = {
	.id = "pypi",
	.kind = PROVIDES_READING,
	.endpoint = "https://pypi.org",
	.claims = claims,
	.build = build,
	.read = read_reply,
};
