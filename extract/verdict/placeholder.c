/* What a page shows where its scripts will put the content. */
#include "extract/common/text.h"
#include "extract/verdict/verdict.h"

#define NOTICE_MAX_BYTES 60
#define LOOKS_MAX 16

#define MOUNT_IDS "root app __next __nuxt ___gatsby svelte react-root app-root application"
#define WAITING_NAMES "skeleton spinner shimmer"
/* Each is the whole of a notice, or starts or ends one that trails off. */
static const char *const waiting_words[] = {
	"loading",     "please wait",  "fetching",     "geladen",      "lädt",
	"laden",       "lade",	       "bitte warten", "chargement",   "chargement en cours",
	"cargando",    "carregando",   "a carregar",   "caricamento",  "caricamento in corso",
	"laddar",      "laster",       "indlæser",     "ladataan",     "Ładowanie",
	"wczytywanie", "načítání",     "betöltés",     "yükleniyor",   "Загрузка",
	"загрузка",    "Завантаження", "جار التحميل",  "جاري التحميل", "טוען",
	"memuat",      "Đang tải",     "加载中",       "正在加载",     "載入中",
	"読み込み中",  "로딩 중",      "로딩중",       "불러오는 중",
};

static bool says_wait(struct span text)
{
	bool trails_off = false;

	for (text = span_trim(text); span_ends(text, "...") || span_ends(text, "…");
	     trails_off = true)
		text = span_trim(span_first(text, text.len - 3));
	if (!text.len || text.len > NOTICE_MAX_BYTES)
		return false;
	FOR_EACH(words, waiting_words)
		if (trails_off ? span_starts_nocase(text, *words) || span_ends_nocase(text, *words)
			       : ascii_lower(text.data[0]) == ascii_lower(**words) &&
					 span_equals_nocase(text, *words))
			return !text_mentions(text, "more comment");
	return false;
}

static bool is_mount(const struct node *element)
{
	return element->tag == TAG_UNKNOWN
		       ? node_is_named(element, "app-root")
		       : element->tag != TAG_BODY && node_is(element, IS_BLOCK) &&
				 span_is_among_nocase(node_attribute(element, ATTR_ID), MOUNT_IDS);
}

/* Unlike node_text_size(), this counts what content selection dropped. */
static bool is_unfilled(const struct node *element)
{
	size_t bytes = 0;

	for (const struct node *at = element; at && bytes <= NOTICE_MAX_BYTES;) {
		bytes += node_is_text(at) ? span_trim(node_text(at)).len : 1;
		at = at->flags & (NODE_HIDDEN | NODE_FURNITURE) ? node_skip(at, element)
								: node_walk(at, element);
	}
	return bytes <= NOTICE_MAX_BYTES;
}

/* A heading, term or link may well be about loading. */
static bool is_notice(const struct node *text)
{
	const struct node *parent = text->parent;

	if (text->text_len > 4 * NOTICE_MAX_BYTES || !says_wait(node_text(text)))
		return false;
	for (const struct node *at = parent; at->parent; at = at->parent)
		if (at->tag == TAG_A || at->tag == TAG_BUTTON || at->tag == TAG_FORM ||
		    at->tag == TAG_CODE || at->flags & NODE_CODE)
			return false;
	if (span_find(node_text(text), "...") || span_find(node_text(text), "…"))
		return true;
	return (parent->tag == TAG_DIV || parent->tag == TAG_P) && node_is_alone(text);
}

static enum placeholder placeholder_at(const struct node *node)
{
	if (node_is_text(node))
		return is_notice(node) ? PLACEHOLDER_NOTICE : PLACEHOLDER_NONE;
	if (is_mount(node) && is_unfilled(node))
		return PLACEHOLDER_MOUNT;
	if (node->attribute_count && node_is(node, IS_BLOCK) &&
	    (span_equals(node_attribute_named(node, "aria-busy"), "true") ||
	     text_mentions(node_attribute(node, ATTR_CLASS), WAITING_NAMES)) &&
	    is_unfilled(node))
		return PLACEHOLDER_SPINNER;
	return PLACEHOLDER_NONE;
}

static bool lies_in_empty_mount(const struct node *node)
{
	while (node && !is_mount(node) && node->tag != TAG_MAIN)
		node = node->parent;
	return node && is_unfilled(node);
}

enum placeholder find_placeholder(const struct tree *tree)
{
	enum placeholder strongest = PLACEHOLDER_NONE;
	int looks = 0;

	for (const struct node *at = tree->body; at && looks < LOOKS_MAX;) {
		if (at->flags & (NODE_HIDDEN | NODE_FURNITURE)) {
			at = node_skip(at, tree->body);
			continue;
		}

		enum placeholder found = placeholder_at(at);

		if (found && lies_in_empty_mount(at) && !is_mount(at))
			return PLACEHOLDER_IN_MOUNT;
		if (found > strongest) {
			looks++;
			if (is_mount(at) || !is_in_margin(tree, at))
				strongest = found;
		}
		at = node_walk(at, tree->body);
	}
	return strongest;
}
