#include "extract/common/text.h"
#include "extract/verdict/verdict.h"

#define LITTLE_PROSE_BYTES 200
#define FEW_BLOCKS 2
#define ENOUGH_MARKDOWN_BYTES 1000
#define AMPLE_MARKDOWN_BYTES (16 * KIB)
#define SAMPLE_BYTES 24
#define DATA_PER_LETTER 4
#define DATA_MIN_BYTES (2 * KIB)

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

/* Data that holds the page's own text has been rendered already, on the server. */
static bool scripts_repeat(const struct tree *tree, struct span text)
{
	struct span sample = span_first(span_trim(text), SAMPLE_BYTES);

	for (const struct node *at = tree->root; at && sample.len; at = node_walk(at, tree->root))
		if (node_is_text(at) && at->parent->tag == TAG_SCRIPT &&
		    !node_is_json_ld(at->parent) &&
		    memmem(at->data, at->text_len, sample.data, sample.len))
			return true;
	return false;
}

/* Some static text, such as an introduction, may stand beside the place of the content. */
static bool awaits_content(const struct html_page *page, const struct glance *glance,
			   const struct document *doc)
{
	/* The most letters beside each placeholder: alone, and with data that outweighs them. */
	static const struct {
		size_t alone, with_data;
	} most_letters[] = {
		[PLACEHOLDER_SPINNER] = { 0, 600 },
		[PLACEHOLDER_MOUNT] = { 0, 2500 },
		[PLACEHOLDER_NOTICE] = { 600, 2500 },
		[PLACEHOLDER_IN_MOUNT] = { 2500, 5000 },
	};

	if (!glance->has_script || doc->markdown.len > AMPLE_MARKDOWN_BYTES)
		return false;

	enum placeholder placeholder = find_placeholder(&page->tree);
	struct substance said = placeholder ? substance_of(&page->tree) : (struct substance){ 0 };
	size_t letters = said.letters + said.linked;

	if (letters < most_letters[placeholder].alone)
		return true;
	return letters < most_letters[placeholder].with_data &&
	       glance->data_bytes > MAX(DATA_PER_LETTER * letters, DATA_MIN_BYTES) &&
	       (placeholder == PLACEHOLDER_IN_MOUNT ||
		!scripts_repeat(&page->tree, said.longest_text));
}

bool is_shell(const struct html_page *page, const struct glance *glance, const struct document *doc,
	      const struct strlist *markers)
{
	struct span text = buf_span(&glance->text);
	size_t prose_bytes = glance->prose_bytes;
	bool has_little_prose = prose_bytes < LITTLE_PROSE_BYTES;
	bool looks_empty = has_little_prose && glance->prose_blocks <= FEW_BLOCKS;
	bool is_mostly_script = !has_little_prose && glance->script_bytes > 8 * prose_bytes;

	if (awaits_content(page, glance, doc))
		return true;
	/* The frameworks also render on the server, so their marks do not outweigh a text. */
	if (doc->markdown.len >= ENOUGH_MARKDOWN_BYTES)
		return markers->count && (looks_empty || is_mostly_script) &&
		       has_marker(page->source, "", markers);
	/* Its scripts do what the refresh does, or size the frame. */
	if (doc->forward_url)
		return glance->noscript_names_javascript ||
		       has_marker(page->source, STRONG_MARKERS "|" SHELL_MARKERS, markers);
	if (glance->has_script && !text_has_alnum(buf_span(&doc->markdown)))
		return true;
	if (looks_empty)
		return glance->noscript_names_javascript || has_phrase(text, NOTICES) ||
		       glance->script_bytes > 3 * MAX(prose_bytes, 1) ||
		       has_marker(page->source, SHELL_MARKERS, markers);
	return (has_phrase(text, "loading") && has_phrase(text, NOTICES)) ||
	       (is_mostly_script && has_marker(page->source, STRONG_MARKERS, markers));
}
