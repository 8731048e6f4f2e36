#include "extract/content/phrases.h"

#include "extract/content/hash.h"

/* No phrase is shorter than this. */
#define KEY_BYTES 4
#define SLOT_BITS 11
#define ANY_CASE 0x20202020

/* A line to each language or group of them. Only ASCII letters match in either case. */
static const struct {
	enum phrase kind;
	const char *phrases;
} vocabulary[] = {
	{ PHRASE_ADVERT,
	  "advertisement|advertisements|advertising|advert|sponsored|sponsored content|"
	  "sponsored links|story continues below|article continues below|continue reading below|"
	  "story continues below advertisement|article continues after advertisement|"
	  "scroll to continue|scroll to continue with content|skip advertisement|"
	  "anzeige|werbung|publicité|publicidad|publicidade|pubblicità|advertentie|reklama|reklam|"
	  "annons|annonse|iklan|continua após a publicidade|continua depois da publicidade|"
	  "Реклама|РЕКЛАМА|реклама|إعلان|اعلان|विज्ञापन|广告|廣告|広告|スポンサーリンク|광고" },
	{ PHRASE_WIDGET,
	  "related posts|related articles|related stories|related news|related content|"
	  "related coverage|you may also like|you might also like|you may like|"
	  "recommended for you|recommended stories|more stories|most read|most popular|"
	  "popular posts|recent posts|latest news|share this|share on|leave a comment|"
	  "leave a reply|was this page helpful|was this article helpful|was this helpful|"
	  "we use cookies|this site uses cookies|this website uses cookies|"
	  "das könnte sie auch|das könnte dich auch|das könnte ihnen auch|das könnte dir auch|"
	  "auch interessant|mehr zum thema|Ähnliche artikel|Ähnliche beiträge|weitere artikel|"
	  "verwandte artikel|meistgelesen|jetzt teilen|teilen mit|artikel teilen|"
	  "schreibe einen kommentar|wir verwenden cookies|"
	  "vous aimerez aussi|sur le même sujet|sur le même thème|articles similaires|"
	  "articles liés|cela pourrait vous intéresser|partager sur|partagez|"
	  "laisser un commentaire|"
	  "te puede interesar|le puede interesar|también te puede|te recomendamos|"
	  "noticias relacionadas|artículos relacionados|deja un comentario|notícias relacionadas|"
	  "artigos relacionados|você também pode gostar|compartilhe|potrebbe interessarti|"
	  "ti potrebbe interessare|articoli correlati|gerelateerde artikelen|podobne artykuły|"
	  "İlgili haberler|berita terkait|artikel terkait|"
	  "Похожие статьи|Похожие новости|Материалы по теме|Новости по теме|Поделиться|"
	  "مواضيع ذات صلة|أخبار ذات صلة|مقالات ذات صلة|قد يعجبك|"
	  "相关阅读|相关文章|相关新闻|相关推荐|推荐阅读|延伸阅读|热门推荐|猜你喜欢|分享到|"
	  "相關新聞|相關文章|延伸閱讀|関連記事|おすすめ記事|あわせて読みたい|관련기사|관련 기사|"
	  "많이 본" },
	{ PHRASE_ONWARD,
	  "read more|read also|also read|read next|read:|also:|more:|watch:|see more|related|"
	  "related reading|related story|related article|more from|more on|don't miss|don’t miss|"
	  "must read|up next|recommended|trending|next article|previous article|next post|"
	  "previous post|"
	  "lesen sie auch|lesen sie hier|lesen sie dazu|auch lesen|lies auch|weiterlesen|"
	  "mehr lesen|mehr dazu|lesetipp|lire aussi|À lire aussi|a lire aussi|À lire également|"
	  "lire également|lire la suite|"
	  "lee también|lea también|leer también|leer más|lee más|lea más|lea además|ver también|"
	  "mira también|leia também|leia mais|veja também|leggi anche|lees ook|lees meer|"
	  "czytaj także|czytaj też|czytaj również|czytaj więcej|zobacz także|zobacz też|"
	  "Čtěte také|citește și|läs också|läs mer|les også|læs også|lue myös|lue lisää|"
	  "baca juga|xem thêm|"
	  "Читайте также|ЧИТАЙТЕ ТАКЖЕ|Читайте ещё|Читайте також|Читать далее|Διαβάστε επίσης|"
	  "اقرأ أيضا|إقرأ أيضا|اقرأ أيضاً|اقرأ أيضًا|اقرأ المزيد|ये भी पढ़ें|यह भी पढ़ें|"
	  "阅读更多|上一篇|下一篇|【関連" },
	{ PHRASE_COMMENTS,
	  "comments|kommentare|kommentieren|commentaires|comentarios|comentários|commenti|reacties|"
	  "komentarze|komentar|yorumlar|Комментарии|التعليقات|评论|网友评论|コメント|댓글" },
	{ PHRASE_APPEAL,
	  "follow us|subscribe|sign up|click here|download the|join our|support us|get the latest|"
	  "newsletter|about the author|this entry was posted|posted in|filed under|tags|"
	  "folgen sie|folge uns|abonnieren|jetzt abonnieren|Über den autor|schlagwörter|"
	  "abonnez-vous|suivez-nous|inscrivez-vous|suscríbete|síguenos|assine|iscriviti|"
	  "Подписывайтесь|Подпишитесь|تابعونا|责任编辑|免责声明|扫码|무단" },
	{ PHRASE_CREDIT,
	  "photo|image|credit|copyright|all rights reserved|foto|bild|crédit|imagen|imagem|"
	  "Фото|图片来源|写真|사진" },
	{ PHRASE_REFERENCE,
	  "see also|references|source|sources|further reading|next steps|download|downloads|"
	  "attachments|documents|resources|siehe auch|quelle|quellen|literatur|voir aussi|"
	  "références|véase también|referencias|fuente|fuentes|fonte|referências|voci correlate|"
	  "zie ook|bron|źródło|См. также|Источник|Источники|المصدر|المراجع|参见|参考|来源|出典|참고" },
};

static struct entry {
	const char *text;
	uint8_t len, kind;
} entries[1 << SLOT_BITS];

static size_t first_slot(struct span text)
{
	uint32_t key;

	memcpy(&key, text.data, KEY_BYTES);
	return hash_slot(key | ANY_CASE, SLOT_BITS);
}

static size_t next_slot(size_t slot)
{
	return (slot + 1) % LENGTH(entries);
}

void phrases_init(void)
{
	static bool done;

	if (done)
		return;
	FOR_EACH(group, vocabulary) {
		for (struct span rest = span_of(group->phrases); rest.len;) {
			struct span phrase = span_cut(&rest, '|');
			size_t slot = first_slot(phrase);

			while (entries[slot].text)
				slot = next_slot(slot);
			entries[slot] = (struct entry){ phrase.data, phrase.len, group->kind };
		}
	}
	done = true;
}

static bool opens_with(struct span text, const struct entry *phrase)
{
	if (text.len < phrase->len)
		return false;
	for (size_t i = 0; i < phrase->len; i++)
		if (ascii_lower(text.data[i]) != phrase->text[i])
			return false;
	return text.len == phrase->len || !ascii_is_alpha(text.data[phrase->len]);
}

/* As in "» Read more" and "[Advertisement]". */
static struct span without_ornaments(struct span text)
{
	static const char *const ornaments[] = { "»", "►", "▶", "→", "–", "—", "\u00A0" };

	for (size_t before = 0; before != text.len;) {
		before = text.len;
		while (text.len && (signed char)*text.data >= 0 && !ascii_is_alnum(*text.data))
			text = span_after(text, 1);
		for (size_t i = 0; text.len && *text.data & 0x80 && i < LENGTH(ornaments); i++)
			if (span_starts(text, ornaments[i]))
				text = span_after(text, strlen(ornaments[i]));
	}
	return text;
}

enum phrase phrase_opening(struct span text, struct span *rest)
{
	struct entry longest = { 0 };

	*rest = text = without_ornaments(text);
	if (text.len < KEY_BYTES)
		return PHRASE_NONE;
	for (size_t slot = first_slot(text); entries[slot].text; slot = next_slot(slot))
		if (entries[slot].len > longest.len && opens_with(text, &entries[slot]))
			longest = entries[slot];
	*rest = span_after(text, longest.len);
	return longest.kind;
}
