/*
 * What a search finds. Each kind of result is a struct and a table of its fields, from which follow
 * its JSON, its cached form, its schema, its columns and its bookmark.
 */
#pragma once

#include "base/json.h"

/* Within `struct results`, no string is NULL. A list is a string with one item on each line. */
struct web_hit {
	const char *title, *description, *content, *published;
	const char *backends; /* in a fusion, the list of those that found it */
	double score;	      /* likewise */
	int64_t rank;
	const char *handle;
};

struct code_hit {
	const char *repo, *path, *snippet, *language, *source;
	int64_t line, stars; /* 0 if unknown */
};

struct docs_hit {
	const char *library, *version, *title, *breadcrumb, *snippet, *source;
	int64_t tokens;
	const char *anchor;
};

struct library_hit {
	const char *id, *title, *description, *versions;
	int64_t snippets;
	double trust;
};

struct paper_hit {
	const char *id, *title, *authors, *abstract, *categories, *published, *updated, *pdf_url;
};

struct repository_hit {
	const char *full_name, *description, *language, *topics, *updated_at;
	int64_t stars, forks;
};

struct result {
	const char *url;
	union {
		struct web_hit web;
		struct code_hit code;
		struct docs_hit docs;
		struct library_hit library;
		struct paper_hit paper;
		struct repository_hit repository;
	};
};

enum result_column { COLUMN_NONE, COLUMN_URL, COLUMN_NAME, COLUMN_SUMMARY };

struct result_field {
	const char *name;
	size_t offset;
	enum { AS_LINE, AS_TEXT, AS_LIST, AS_INTEGER, AS_REAL } form;
	enum result_column column;
	bool optional;	      /* left out if empty, or not above 0 */
	bool undeclared;      /* left out of the schema, where a model pays for each word */
	const char *in_title; /* it goes on a bookmark's title, after the name and this */
	const char *format;   /* of a real number */
};

struct result_type {
	const struct result_field *fields; /* ended by one without a name */
	bool may_lack_url;
};

#define FOR_EACH_RESULT_FIELD(field, type)                                                         \
	for (const struct result_field *(field) = (type)->fields; (field)->name; (field)++)

extern const struct result_type web_hits, code_hits, docs_hits, library_hits, package_hits,
	paper_hits, repository_hits;

/* All zeros is empty. The list owns the strings, so its items may be moved and dropped freely. */
struct results {
	const struct result_type *type; /* of them all */
	struct result *items;
	size_t count, capacity;
	struct strlist strings;
};

void results_release(struct results *results);
DEFINE_AUTO_RELEASE(results)

#define FOR_EACH_RESULT(each, results)                                                             \
	for (struct result * (each) = (results)->items;                                            \
	     (each) && (each) < (results)->items + (results)->count; (each)++)

/* Adds a copy, whose text is made safe to print. */
void results_add(struct results *results, const struct result_type *type, struct result result);

/* Takes over a string that is to replace one of an item's. */
const char *results_own(struct results *results, char *text);

json_object *results_json(const struct results *results);

/* Reads the text fields of that back. False unless it is a list whose items have web URLs. */
MUST_CHECK bool results_from_json(struct results *results, const struct result_type *type,
				  json_object *array);

/* Empty if the type has no such column. */
const char *result_column(const struct result_type *type, const struct result *result,
			  enum result_column column);
char *result_title(const struct result_type *type, const struct result *result);
