#include "extract/text.h"
#include "extract/verdict/verdict.h"

#define LITTLE_PROSE_BYTES 200
#define FEW_BLOCKS 2
#define ENOUGH_MARKDOWN_BYTES 1000

#define NOTICES                                                                                    \
	"enable javascript|requires javascript|ensure javascript|javascript is required|"          \
	"javascript is disabled"

/* Markers are looked for in the source, in lower case and with double quotes for single ones. */
#define FRAMEWORKS "__next_f|data-v-app|__sveltekit|data-svelte|q:container|astro-island"
#define STRONG_MARKERS FRAMEWORKS "|<!--$-->|<div id=\"root\"></div>|<div id=\"app\"></div>"
#define SHELL_MARKERS                                                                              \
	FRAMEWORKS "|id=\"__next\"|id=\"__nuxt\"|id=\"___gatsby\"|id=\"_r_\"|id=\"app\"|"          \
		   "data-reactroot|ng-version=|<app-root|__next_data__|__nuxt__"

static struct buf folded(struct span text)
{
	struct buf out = { 0 };

	buf_add_span(&out, text);
	for (size_t i = 0; i < out.len; i++)
		out.data[i] = (char)(out.data[i] == '\'' ? '"' : ascii_lower(out.data[i]));
	return out;
}

static bool has_marker(struct span source, const char *built_in, const struct strlist *own)
{
	AUTO(buf) struct buf text = folded(source);

	for (size_t i = 0; i < own->count; i++) {
		AUTO(buf) struct buf marker = folded(span_trim(span_of(own->items[i])));

		if (marker.len && span_find(buf_span(&text), marker.data))
			return true;
	}
	return has_phrase(buf_span(&text), built_in);
}

bool is_shell(const struct html_page *page, const struct glance *glance, const struct document *doc,
	      const struct strlist *markers)
{
	struct span text = buf_span(&glance->text);
	size_t prose_bytes = glance->prose_bytes;
	bool has_little_prose = prose_bytes < LITTLE_PROSE_BYTES;
	bool looks_empty = has_little_prose && glance->prose_blocks <= FEW_BLOCKS;
	bool is_mostly_script = !has_little_prose && glance->script_bytes > 8 * prose_bytes;

	/* The frameworks also render on the server. Only the operator's word outweighs a text. */
	if (doc->markdown.len >= ENOUGH_MARKDOWN_BYTES)
		return markers->count && (looks_empty || is_mostly_script) &&
		       has_marker(page->source, "", markers);
	if (glance->has_script && !text_has_alnum(buf_span(&doc->markdown)))
		return true;
	if (looks_empty)
		return glance->noscript_names_javascript || has_phrase(text, NOTICES) ||
		       glance->script_bytes > 3 * MAX(prose_bytes, 1) ||
		       has_marker(page->source, SHELL_MARKERS, markers);
	return (has_phrase(text, "loading") && has_phrase(text, NOTICES)) ||
	       (is_mostly_script && has_marker(page->source, STRONG_MARKERS, markers));
}
