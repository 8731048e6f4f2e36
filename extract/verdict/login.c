/* A login form in the place of the content, rather than beside it. */
#include "extract/common/text.h"
#include "extract/verdict/verdict.h"

#define FORM_PAGE_MAX_BYTES (8 * KIB) /* of its Markdown */
#define TEASER_MAX_BYTES 1000
#define REMARK_MAX_BYTES 400

/* What a page may say besides the form: a title, a sentence, or a few notices about the form. */
#define TITLE_LETTERS 50
#define SENTENCE_LETTERS 120
#define NOTICES_LETTERS 700
#define MENU_LETTERS 400

#define LOGIN_WORDS "log in|login|log on|sign in|sign-in|signin|sign on"
#define LOGIN_DEMANDS                                                                              \
	"log in to continue|sign in to continue|log in to view|sign in to view|log in to read|"    \
	"sign in to read|must be logged in to view|must be signed in to view|must log in to view"

/* An application often holds a hidden form, for password managers. */
static const struct node *next_input(const struct tree *tree, const struct node *at,
				     const char *type)
{
	do
		at = at->flags & NODE_HIDDEN || at->tag == TAG_TEMPLATE ? node_skip(at, tree->body)
									: node_walk(at, tree->body);
	while (at && (at->tag != TAG_INPUT || at->flags & NODE_HIDDEN ||
		      !span_equals_nocase(node_attribute(at, ATTR_TYPE), type)));
	return at;
}

/* A page may have a box in its banner as well as the form in its middle. */
static bool has_central_password(const struct tree *tree)
{
	const struct node *field = tree->body;

	for (int tries = 0; tries < 4 && (field = next_input(tree, field, "password")); tries++)
		if (!is_in_margin(tree, field) &&
		    !text_mentions(node_attribute_named(field, "autocomplete"), "new-password"))
			return true;
	return false;
}

static bool is_mere_form(const struct html_page *page, const struct document *doc)
{
	struct substance said = substance_of(&page->tree);

	if (!has_central_password(&page->tree))
		return said.letters + said.linked < TITLE_LETTERS;
	/* A manual shows such a form above its code. */
	if (said.letters >= NOTICES_LETTERS || said.linked >= MENU_LETTERS ||
	    span_find(buf_span(&doc->markdown), "```"))
		return false;
	/* Sites keep their refusals from search engines, and their articles have paragraphs. */
	return said.longest_block < SENTENCE_LETTERS || page->facts.is_noindex ||
	       text_mentions(span_of(doc->title), "denied");
}

bool is_login_wall(const struct html_page *page, const struct glance *glance,
		   const struct document *doc)
{
	const struct tree *tree = &page->tree;

	if (doc->markdown.len > FORM_PAGE_MAX_BYTES)
		return false;

	AUTO_FREE char *title = span_dup_lower(span_of(doc->title));
	bool asks_for_password = next_input(tree, tree->body, "password");

	if (doc->markdown.len <= TEASER_MAX_BYTES && has_phrase(span_of(title), LOGIN_WORDS) &&
	    (asks_for_password || next_input(tree, tree->body, "email")))
		return true;
	if (doc->markdown.len <= REMARK_MAX_BYTES &&
	    has_phrase(buf_span(&glance->text), LOGIN_DEMANDS))
		return true;
	return asks_for_password && is_mere_form(page, doc);
}
