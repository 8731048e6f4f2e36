/* Every sign counts only on a page with little text, since articles quote them all. */
#include "base/error.h"
#include "extract/verdict/verdict.h"

#define NOTICE_MAX_BYTES 2000 /* of all the text on a page */
#define TEASER_MAX_BYTES 1000 /* of its Markdown */

/* A row matches if each of its parts does. Title and text are in lower case. */
static const struct sign {
	const char *vendor;
	const char *markup; /* in a script, or in an id, class or src */
	const char *title;
	const char *text;
	enum refusal refusal;
} signs[] = {
	{ "Cloudflare", "cf-error-", .text = "being rate limited", .refusal = REFUSAL_RATE_LIMIT },
	{ "Cloudflare", "cf-error-code", .text = "1015 ", .refusal = REFUSAL_RATE_LIMIT },
	{ "Cloudflare", "cf-error-code", .text = "1010 |1020 " },
	{ "Cloudflare", "_cf_chl_opt" },
	{ "Cloudflare", .title = "just a moment...|attention required! " },
	{ "AWS", "window.gokuProps" },
	{ "Akamai", "sec-if-cpt-container" },
	{ "Akamai", .title = "access denied", .text = "reference #|errors.edgesuite.net" },
	{ "DataDome", "ct.captcha-delivery.com|geo.captcha-delivery.com" },
	{ "HUMAN", "px-captcha|captcha.px-cdn.net" },
	{ "HUMAN", .title = "access to this page has been denied" },
	{ "Anubis", "anubis_challenge" },
	{ "Imperva", .text = "incapsula incident id" },
	{ "Imperva", "/_Incapsula_Resource?CWUDNSAI" },
	{ "any", "g-recaptcha|h-captcha|cf-turnstile",
	  .text = "you are human|you are a human|you're human|not a robot|are you a robot|"
		  "unusual traffic" },
};

#define PAYMENT_DEMANDS                                                                            \
	"subscribe to continue reading|subscribe to keep reading|subscribe to read|"               \
	"article is for subscribers|post is for paid subscribers|post is for paying subscribers"

static bool has_markup(const struct tree *tree, const char *phrases)
{
	for (const struct node *at = tree->root; at; at = node_walk(at, tree->root))
		if (node_is_text(at)
			    ? at->parent->tag == TAG_SCRIPT && has_phrase(node_text(at), phrases)
			    : has_phrase(node_attribute(at, ATTR_ID), phrases) ||
				      has_phrase(node_attribute(at, ATTR_CLASS), phrases) ||
				      has_phrase(node_attribute(at, ATTR_SRC), phrases))
			return true;
	return false;
}

static enum refusal find_bot_check(const struct html_page *page, const struct glance *glance)
{
	AUTO_FREE char *title = span_dup_lower(span_of(page->facts.values[FACT_TITLE]));

	FOR_EACH(sign, signs)
		if ((!sign->title || has_phrase(span_of(title), sign->title)) &&
		    (!sign->text || has_phrase(buf_span(&glance->text), sign->text)) &&
		    (sign->markup ? has_markup(&page->tree, sign->markup)
				  : glance->text_bytes <= TEASER_MAX_BYTES))
			return sign->refusal ?: REFUSAL_CHALLENGE;
	return REFUSAL_NONE;
}

static bool is_paid(const struct tree *tree)
{
	for (const struct node *at = tree->root; at; at = node_walk(at, tree->root)) {
		if (!at->attribute_count)
			continue;
		if (span_equals(node_attribute(at, ATTR_ITEMPROP), "isAccessibleForFree") &&
		    span_equals_nocase(node_attribute(at, ATTR_CONTENT), "false"))
			return true;
		if (node_is_json_ld(at) && at->first_child &&
		    json_ld_is_paid(node_text(at->first_child)))
			return true;
	}
	return false;
}

void note_wall(const struct html_page *page, const struct glance *glance, struct document *doc)
{
	bool paid = is_paid(&page->tree);

	if (glance->text_bytes <= NOTICE_MAX_BYTES)
		doc->refusal = find_bot_check(page, glance);
	if (doc->refusal)
		return;
	if (doc->markdown.len <= TEASER_MAX_BYTES &&
	    (paid || has_phrase(buf_span(&glance->text), PAYMENT_DEMANDS)))
		doc->refusal = REFUSAL_PAYWALL;
	else if (is_login_wall(page, glance, doc))
		doc->refusal = REFUSAL_LOGIN;
	else if (paid)
		document_warn(doc,
			      "the site marks this page as paid, so its text may be incomplete");
}
