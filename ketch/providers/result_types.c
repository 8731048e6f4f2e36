/* The fields of each kind of result, in the order of its JSON. */
#include "ketch/providers/results.h"

/* Does not compile unless the member has the type that its form expects. */
#define ROW(name, member, c_type, ...)                                                             \
	{                                                                                          \
		name,                                                                              \
			_Generic(((struct result *)0)->member, c_type                              \
				 : offsetof(struct result, member)),                               \
			__VA_ARGS__                                                                \
	}
#define LINE(name, member, ...) ROW(name, member, const char *, AS_LINE, __VA_ARGS__)
#define TEXT(name, member, ...) ROW(name, member, const char *, AS_TEXT, __VA_ARGS__)
#define LIST(name, member, ...) ROW(name, member, const char *, AS_LIST, __VA_ARGS__)
#define INTEGER(name, member, ...) ROW(name, member, int64_t, AS_INTEGER, __VA_ARGS__)
#define REAL(name, member, ...) ROW(name, member, double, AS_REAL, __VA_ARGS__)

static const struct result_field web_fields[] = {
	LINE("title", web.title, COLUMN_NAME),
	TEXT("url", url, COLUMN_URL),
	TEXT("description", web.description, COLUMN_SUMMARY, .optional = true),
	TEXT("content", web.content, .optional = true),
	TEXT("published", web.published, .optional = true),
	LIST("backends", web.backends, .optional = true),
	REAL("score", web.score, .format = "%.9f", .optional = true, .undeclared = true),
	INTEGER("rank", web.rank, .optional = true),
	TEXT("handle", web.handle, .optional = true),
	{ 0 },
};

static const struct result_field code_fields[] = {
	LINE("repo", code.repo, COLUMN_NAME),
	LINE("path", code.path, .in_title = " "),
	INTEGER("line", code.line, .in_title = ":", .optional = true),
	TEXT("snippet", code.snippet, COLUMN_SUMMARY),
	TEXT("language", code.language, .optional = true),
	INTEGER("stars", code.stars, .optional = true),
	TEXT("url", url, COLUMN_URL),
	TEXT("source", code.source),
	{ 0 },
};

static const struct result_field docs_fields[] = {
	TEXT("library", docs.library, COLUMN_NAME),
	TEXT("version", docs.version, .optional = true, .undeclared = true),
	LINE("title", docs.title, .in_title = " "),
	LINE("breadcrumb", docs.breadcrumb, .optional = true),
	TEXT("snippet", docs.snippet, COLUMN_SUMMARY),
	TEXT("url", url, COLUMN_URL),
	LINE("anchor", docs.anchor, .optional = true),
	TEXT("source", docs.source),
	INTEGER("tokens", docs.tokens, .undeclared = true),
	{ 0 },
};

static const struct result_field library_fields[] = {
	LINE("id", library.id),
	LINE("title", library.title),
	LINE("description", library.description),
	INTEGER("totalSnippets", library.snippets, .undeclared = true),
	REAL("trustScore", library.trust, .format = "%g", .undeclared = true),
	LIST("versions", library.versions, .undeclared = true),
	{ 0 },
};

static const struct result_field package_fields[] = {
	TEXT("url", url),
	{ 0 },
};

static const struct result_field paper_fields[] = {
	LINE("id", paper.id, .undeclared = true),
	LINE("title", paper.title, COLUMN_NAME),
	LIST("authors", paper.authors),
	LINE("abstract", paper.abstract, COLUMN_SUMMARY),
	LIST("categories", paper.categories),
	LINE("published", paper.published),
	LINE("updated", paper.updated, .undeclared = true),
	TEXT("url", url, COLUMN_URL),
	TEXT("pdf_url", paper.pdf_url, .optional = true),
	{ 0 },
};

static const struct result_field repository_fields[] = {
	LINE("full_name", repository.full_name, COLUMN_NAME),
	TEXT("url", url, COLUMN_URL),
	LINE("description", repository.description, COLUMN_SUMMARY),
	INTEGER("stars", repository.stars),
	INTEGER("forks", repository.forks),
	LINE("language", repository.language),
	LIST("topics", repository.topics),
	LINE("updated_at", repository.updated_at, .undeclared = true),
	{ 0 },
};

const struct result_type web_hits = { web_fields };
const struct result_type code_hits = { code_fields };
const struct result_type docs_hits = { docs_fields, .may_lack_url = true };
const struct result_type library_hits = { library_fields, .may_lack_url = true };
const struct result_type package_hits = { package_fields, .may_lack_url = true };
const struct result_type paper_hits = { paper_fields };
const struct result_type repository_hits = { repository_fields };
