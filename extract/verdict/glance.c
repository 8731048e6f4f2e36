#include "extract/verdict/glance.h"

#include "extract/common/text.h"

/* Notices stand on pages that have little else. */
#define TEXT_MAX_BYTES (4 * KIB)
#define FEW_WORDS_BYTES 20

/* A script that only holds data starts by naming it, as in "window.__INITIAL_STATE__ =". */
#define STATE_NAME_BYTES 80
#define STATE_NAMES                                                                                \
	"__next_f|__NUXT__|_STATE_|_DATA_|__remixContext|__reactRouter|__sveltekit|nitialState|nitialData"

static bool is_prose_block(const struct node *node)
{
	return node->tag == TAG_P || node->tag == TAG_LI || node->tag == TAG_TD ||
	       node->tag == TAG_DD || node->tag == TAG_BLOCKQUOTE || node_is(node, IS_HEADING);
}

static bool holds_prose(const struct node *node)
{
	return is_prose_block(node) || node->tag == TAG_ARTICLE || node->tag == TAG_MAIN ||
	       node->tag == TAG_SECTION || node->tag == TAG_TH || node->tag == TAG_DT;
}

static size_t take_text(struct glance *glance, struct span text)
{
	size_t bytes = 0;

	if (glance->text.len >= TEXT_MAX_BYTES)
		return span_trim(text).len;
	for (struct span word; next_word(&text, &word); bytes += word.len + 1) {
		for (size_t i = 0; i < word.len && glance->text.len < TEXT_MAX_BYTES; i++)
			buf_add_char(&glance->text, ascii_lower(word.data[i]));
		buf_add_char(&glance->text, ' ');
	}
	return bytes;
}

static void take_script(struct glance *glance, const struct node *script)
{
	struct span type = node_attribute(script, ATTR_TYPE);
	struct span code = script->first_child ? node_text(script->first_child) : SPAN("");

	/* Neither is a sign of an application. */
	if (node_is_json_ld(script) || span_starts_nocase(type, "math/"))
		return;
	glance->has_script = true;
	glance->script_bytes += code.len;
	if (span_ends_nocase(type, "json") ||
	    has_phrase(span_first(code, STATE_NAME_BYTES), STATE_NAMES))
		glance->data_bytes += code.len;
}

static void take_noscript(struct glance *glance, const struct node *noscript)
{
	for (const struct node *at = noscript; at; at = node_walk(at, noscript))
		if (node_is_text(at) && text_mentions(node_text(at), "javascript"))
			glance->noscript_names_javascript = true;
}

/* Returns the bytes of text inside the node. */
static size_t take(struct glance *glance, const struct node *node)
{
	size_t bytes = 0;

	if (node_is_text(node))
		return take_text(glance, node_text(node));
	if (node->tag == TAG_SCRIPT)
		take_script(glance, node);
	else if (node->tag == TAG_NOSCRIPT)
		take_noscript(glance, node);
	else if (node->tag == TAG_TEMPLATE ? node_is_shadow_root(node)
					   : !node_is(node, IS_RAW_TEXT))
		FOR_EACH_CHILD(child, node)
			bytes += take(glance, child);
	glance->prose_bytes += holds_prose(node) ? bytes : 0;
	glance->prose_blocks += is_prose_block(node) && bytes > FEW_WORDS_BYTES;
	return bytes;
}

void glance_take(struct glance *glance, const struct tree *tree)
{
	glance->text_bytes = take(glance, tree->root);
}

void glance_release(struct glance *glance)
{
	buf_release(&glance->text);
}

bool has_phrase(struct span text, const char *phrases)
{
	for (struct span rest = span_of(phrases); text.len && rest.len;) {
		struct span phrase = span_cut(&rest, '|');

		if (memmem(text.data, text.len, phrase.data, phrase.len))
			return true;
	}
	return false;
}
