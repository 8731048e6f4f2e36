/* From a document to the text that is shown: one part of it, trimmed, and cut to length. */
#pragma once

#include "base/document.h"
#include "base/part.h"
#include "ketch/common/digest.h"
#include "ketch/ops/output/fence.h"

#define FOCUS_DEFAULT_CHARS 12000
#define CONTEXT_DEFAULT_CHARS 200
#define PAGE_DEFAULT_TOKENS 4000

/* As the caller gave it. All zeros shows the whole text. */
struct shaping {
	bool trim;
	int64_t max_chars; /* 0 or less for no limit */
	const char *cursor;
	bool spill;
	enum fence fence; /* for the spilled file; whoever prints the text fences it */

	/* At most one of these. */
	const char *focus, *section, *pattern;
	bool fragment, links;
	int64_t outline_depth; /* less than 0 if what was given is no depth */
	int64_t page;
	int64_t chunk_tokens;

	const char *url; /* of the page in hand, for its fragment or chunks; may be NULL */
	int64_t context_chars;
	int64_t page_tokens; /* 0 for the default; implies page 1 */
};

/* What the shown text is of the whole. */
struct excerpt {
	enum part_mode mode;
	int64_t page;
	int64_t total;	 /* as in struct part */
	struct buf rows; /* likewise */
	char *spill_path;

	bool is_cut, is_trimmed, is_llms_txt;
	size_t start, shown, total_chars; /* in characters */
	struct digest digest;		  /* of the uncut text, once it has been cut */
};

void excerpt_release(struct excerpt *excerpt);
DEFINE_AUTO_RELEASE(excerpt)

/* Refuses modes that conflict, a bad pattern and a bad cursor, with ERROR_VALIDATION. */
MUST_CHECK bool shaping_check(const struct shaping *shaping, bool is_raw, size_t page_count,
			      struct error *err);

/* False if a cursor says that the text came from a page, and not from its site's llms.txt. */
bool shaping_allows_llms_txt(const struct shaping *shaping);

/* Leaves the text as it is to be printed. `excerpt` comes with is_llms_txt set. */
MUST_CHECK bool shape(const struct shaping *shaping, const struct document *doc, struct buf *text,
		      struct excerpt *excerpt, struct error *err);

/* Cuts a shaped text, perhaps for a second time, and marks the cut. */
void excerpt_shorten(struct excerpt *excerpt, struct buf *text, size_t max_chars);

/* A copy that owns nothing, and can be shortened along with a mere start of the text. */
struct excerpt excerpt_for_cutting(const struct excerpt *excerpt, struct span text);

/* Puts the members that describe it. Without `rows`, those that repeat the text are left out. */
void excerpt_describe(const struct excerpt *excerpt, json_object *object, bool rows);

/* Puts only those that tell of a cut. */
void excerpt_describe_cut(const struct excerpt *excerpt, json_object *object);
