#include "extract/html/charset.h"

#include <unicode/ucnv.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/html/detect.h"
#include "extract/html/parse.h"

/* How far into a document its own declaration is looked for. */
#define PRESCAN_BYTES 1024
/* A browser that meets a declaration later on starts again. */
#define RESCAN_BYTES (256 * KIB)
#define CHUNK_BYTES (64 * KIB)

#define UTF_8 "UTF-8"
#define WINDOWS_1252 "windows-1252"

/* The labels of the Encoding Standard, by the ICU converter that decodes them as browsers do. */
static const struct {
	const char *converter, *labels;
} encodings[] = {
	{ UTF_8, "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8" },
	{ WINDOWS_1252,
	  "windows-1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 latin1 l1 ascii "
	  "us-ascii ansi_x3.4-1968 cp1252 x-cp1252 cp819 ibm819 csisolatin1 iso-ir-100 "
	  "x-user-defined" },
	{ "UTF-16LE", "utf-16 utf-16le unicode unicodefeff ucs-2 csunicode iso-10646-ucs-2" },
	{ "UTF-16BE", "utf-16be unicodefffe" },
	{ "gb18030", "gb18030 gbk x-gbk gb2312 gb_2312 gb_2312-80 chinese csgb2312 "
		     "csiso58gb231280 iso-ir-58" },
	{ "Big5-HKSCS", "big5 big5-hkscs cn-big5 csbig5 x-x-big5" },
	{ "windows-31j", "shift_jis shift-jis sjis x-sjis ms932 ms_kanji windows-31j csshiftjis" },
	{ "EUC-JP", "euc-jp x-euc-jp cseucpkdfmtjapanese" },
	{ "ISO-2022-JP", "iso-2022-jp csiso2022jp" },
	{ "windows-949", "euc-kr windows-949 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
			 "cseuckr csksc56011987 iso-ir-149" },
	{ "windows-874", "windows-874 dos-874 tis-620 iso-8859-11 iso8859-11 iso885911" },
	{ "windows-1250", "windows-1250 cp1250 x-cp1250" },
	{ "windows-1251", "windows-1251 cp1251 x-cp1251" },
	{ "windows-1253", "windows-1253 cp1253 x-cp1253" },
	{ "windows-1254", "windows-1254 cp1254 x-cp1254 iso-8859-9 iso8859-9 iso88599 iso_8859-9 "
			  "iso_8859-9:1989 latin5 l5 csisolatin5 iso-ir-148" },
	{ "windows-1255", "windows-1255 cp1255 x-cp1255" },
	{ "windows-1256", "windows-1256 cp1256 x-cp1256" },
	{ "windows-1257", "windows-1257 cp1257 x-cp1257" },
	{ "windows-1258", "windows-1258 cp1258 x-cp1258" },
	{ "ISO-8859-2", "iso-8859-2 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 latin2 l2 "
			"csisolatin2 iso-ir-101" },
	{ "ISO-8859-3", "iso-8859-3 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 latin3 l3 "
			"csisolatin3 iso-ir-109" },
	{ "ISO-8859-4", "iso-8859-4 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 latin4 l4 "
			"csisolatin4 iso-ir-110" },
	{ "ISO-8859-5", "iso-8859-5 iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988 cyrillic "
			"csisolatincyrillic iso-ir-144" },
	{ "ISO-8859-6", "iso-8859-6 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987 iso-8859-6-e "
			"iso-8859-6-i arabic asmo-708 ecma-114 csiso88596e csiso88596i "
			"csisolatinarabic iso-ir-127" },
	{ "ISO-8859-7", "iso-8859-7 iso8859-7 iso88597 iso_8859-7 iso_8859-7:1987 greek greek8 "
			"ecma-118 elot_928 sun_eu_greek csisolatingreek iso-ir-126" },
	{ "ISO-8859-8", "iso-8859-8 iso8859-8 iso88598 iso_8859-8 iso_8859-8:1988 iso-8859-8-e "
			"iso-8859-8-i hebrew visual logical csiso88598e csiso88598i "
			"csisolatinhebrew iso-ir-138" },
	{ "ISO-8859-10", "iso-8859-10 iso8859-10 iso885910 latin6 l6 csisolatin6 iso-ir-157" },
	{ "ISO-8859-13", "iso-8859-13 iso8859-13 iso885913" },
	{ "ISO-8859-14", "iso-8859-14 iso8859-14 iso885914" },
	{ "ISO-8859-15", "iso-8859-15 iso8859-15 iso885915 iso_8859-15 l9 csisolatin9" },
	{ "KOI8-R", "koi8-r koi8_r koi8 koi cskoi8r" },
	{ "KOI8-U", "koi8-u koi8-ru" },
	{ "IBM866", "ibm866 cp866 866 csibm866" },
	{ "macintosh", "macintosh mac x-mac-roman csmacintosh" },
	{ "x-mac-cyrillic", "x-mac-cyrillic x-mac-ukrainian" },
};

static const char *converter_for(struct span label)
{
	FOR_EACH(encoding, encodings)
		if (span_is_among_nocase(span_trim(label), encoding->labels))
			return encoding->converter;
	return NULL;
}

/* Reads `key = value`, quoted or not, from a media type or an XML declaration. */
static const char *converter_after(struct span text, const char *key)
{
	size_t len = 0;

	while (text.len && !span_starts_nocase(text, key))
		text = span_after(text, 1);
	text = span_trim(span_after(text, strlen(key)));
	if (!span_starts(text, "="))
		return NULL;
	text = span_trim(span_after(text, 1));
	text = span_after(text, span_starts(text, "\"") || span_starts(text, "'"));
	while (len < text.len && !strchr("\"'; ", text.data[len]))
		len++;
	return converter_for(span_first(text, len));
}

static const char *converter_in_meta(const struct node *meta)
{
	struct span label = node_attribute_named(meta, "charset");

	if (label.data)
		return converter_for(label);
	if (span_equals_nocase(node_attribute_named(meta, "http-equiv"), "content-type"))
		return converter_after(node_attribute(meta, ATTR_CONTENT), "charset");
	return NULL;
}

/* The parser minds only ASCII, so it can read bytes that are not yet decoded. */
static const char *converter_in_html(struct span start)
{
	AUTO(tree) struct tree tree = { 0 };
	const char *converter = NULL;

	html_parse(&tree, start);
	for (struct node *node = tree.root; node && !converter; node = node_walk(node, tree.root))
		if (node->tag == TAG_META)
			converter = converter_in_meta(node);
	return converter;
}

static const char *converter_in_body(struct span start, enum charset_rules rules)
{
	const char *converter = rules == CHARSET_HTML ? converter_in_html(start) : NULL;

	start = span_trim(start);
	if (!converter && rules != CHARSET_TEXT && span_starts(start, "<?xml"))
		converter = converter_after(span_cut(&start, '>'), "encoding");
	/* What could be read as ASCII is not UTF-16, whatever it says. */
	return converter && span_starts(span_of(converter), "UTF-16") ? UTF_8 : converter;
}

static const char *take_byte_order_mark(struct span *body)
{
	static const struct {
		const char *mark, *converter;
	} marks[] = { { "\xEF\xBB\xBF", UTF_8 },
		      { "\xFE\xFF", "UTF-16BE" },
		      { "\xFF\xFE", "UTF-16LE" } };

	FOR_EACH(each, marks) {
		if (span_starts(*body, each->mark)) {
			*body = span_after(*body, strlen(each->mark));
			return each->converter;
		}
	}
	if (body->len >= 4 && memcmp(body->data, "<\0?\0", 4) == 0)
		return "UTF-16LE";
	return body->len >= 4 && memcmp(body->data, "\0<\0?", 4) == 0 ? "UTF-16BE" : NULL;
}

bool is_utf16(struct span body)
{
	return span_starts(span_of(take_byte_order_mark(&body)), "UTF-16");
}

static UConverter *open_converter(const char *name)
{
	UErrorCode status = U_ZERO_ERROR;

	return allocated(ucnv_open(name, &status));
}

/* ICU puts a substitute in place of each bad sequence, and carries on. */
static void convert(struct buf *out, struct span body, const char *name)
{
	UConverter *from = open_converter(name);
	UConverter *to = open_converter(UTF_8);
	UChar pivot[1024], *pivot_read = pivot, *pivot_write = pivot;
	const char *source = body.data;
	UErrorCode status;

	do {
		char *target = buf_reserve(out, CHUNK_BYTES);

		status = U_ZERO_ERROR;
		ucnv_convertEx(to, from, &target, target + CHUNK_BYTES, &source,
			       body.data + body.len, pivot, &pivot_read, &pivot_write,
			       pivot + LENGTH(pivot), false, true, &status);
		buf_set_len(out, (size_t)(target - out->data));
	} while (status == U_BUFFER_OVERFLOW_ERROR);
	ucnv_close(from);
	ucnv_close(to);
}

void charset_init(void)
{
	ucnv_close(open_converter(WINDOWS_1252));
}

/* Damaged UTF-8 still has some whole sequences, which text in a legacy encoding all but never has.
 */
static bool has_utf8_sequence(struct span text)
{
	while (text.len) {
		uint32_t c = utf8_next(&text);

		if (c >= 0x80 && c != UTF8_REPLACEMENT)
			return true;
	}
	return false;
}

static bool is_mostly_utf8(struct span text)
{
	size_t whole = 0, broken = 0;

	while (text.len) {
		uint32_t c = utf8_next(&text);

		whole += c >= 0x80 && c != UTF8_REPLACEMENT;
		broken += c == UTF8_REPLACEMENT;
	}
	return whole >= broken;
}

/* Feeds often declare the default of the program that wrote them, whatever they hold. */
static const char *converter_for_feed(struct span body, const char *declared)
{
	if (strcmp(declared, WINDOWS_1252) == 0 && has_utf8_sequence(body) && utf8_is_valid(body))
		return UTF_8;
	if (strcmp(declared, UTF_8) != 0 || has_utf8_sequence(body) || utf8_is_valid(body))
		return declared;

	const char *own = converter_in_body(span_first(body, PRESCAN_BYTES), CHARSET_XML);

	return own && strcmp(own, UTF_8) != 0 ? own : WINDOWS_1252;
}

/* ICU's detector gives up on UTF-8 at one bad byte in ten, so that is told apart first. */
static const char *converter_by_bytes(struct span body)
{
	return is_mostly_utf8(body) ? UTF_8
				    : converter_for(span_of(charset_detect(body))) ?: WINDOWS_1252;
}

struct span charset_decode_named(struct span body, const char *content_type,
				 enum charset_rules rules, struct buf *storage, const char **name)
{
	const char *converter = take_byte_order_mark(&body);

	*name = NULL;
	if (!converter)
		converter = converter_after(span_of(content_type), "charset");
	if (!converter)
		converter = converter_in_body(span_first(body, PRESCAN_BYTES), rules);
	if (converter && rules == CHARSET_XML)
		converter = converter_for_feed(body, converter);
	if (!body.len || ((!converter || strcmp(converter, UTF_8) == 0) && utf8_is_valid(body)))
		return body;
	if (!converter && body.len > PRESCAN_BYTES)
		converter = converter_in_body(span_first(body, RESCAN_BYTES), rules);
	if (!converter)
		converter = converter_by_bytes(body);
	convert(storage, body, converter);
	*name = span_starts(span_of(converter), "UTF-") ? NULL : converter;
	return buf_span(storage);
}

struct span charset_decode(struct span body, const char *content_type, enum charset_rules rules,
			   struct buf *storage)
{
	const char *name;

	return charset_decode_named(body, content_type, rules, storage, &name);
}

/* False if the character set lacks one of the characters. */
static bool add_encoded(struct buf *out, struct span text, UConverter *to)
{
	UErrorCode status = U_ZERO_ERROR;
	int32_t room = (int32_t)(4 * text.len + 8);
	AUTO_FREE char *bytes = xcalloc((size_t)room, 1);
	int32_t len = ucnv_fromAlgorithmic(to, UCNV_UTF8, bytes, room, text.data, (int32_t)text.len,
					   &status);

	for (int32_t i = 0; U_SUCCESS(status) && i < len; i++)
		if (bytes[i] > ' ' && bytes[i] < 0x7F && bytes[i] != '#')
			buf_add_char(out, bytes[i]);
		else
			buf_addf(out, "%%%02X", (unsigned char)bytes[i]);
	return U_SUCCESS(status);
}

void charset_add_query(struct buf *out, struct span query, const char *name)
{
	UConverter *to = open_converter(name);
	UErrorCode status = U_ZERO_ERROR;

	ucnv_setFromUCallBack(to, UCNV_FROM_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
	while (query.len) {
		struct span run = { query.data, 0 };

		while (run.len < query.len && (query.data[run.len] & 0x80))
			run.len++;
		query = span_after(query, run.len);
		/* Browsers send a character that is lacking as a reference, such as "&#8364;". */
		for (bool is_whole = !run.len || add_encoded(out, run, to); !is_whole && run.len;) {
			struct span character = utf8_first(run, 1);
			uint32_t code = utf8_next(&run);

			if (!add_encoded(out, character, to))
				buf_addf(out, "%%26%%23%u%%3B", code);
		}
		buf_add_span(out, span_first(query, 1));
		query = span_after(query, 1);
	}
	ucnv_close(to);
}
