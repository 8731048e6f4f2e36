#include "workers/mime/mail.h"

#include "base/alloc.h"
#include "base/utf8.h"
#include "extract/common/text.h"
#include "extract/documents/common/markup_page.h"
#include "extract/html/charset.h"
#include "workers/mime/mime.h"

DEFINE_AUTO_FREE(date, GDateTime *, g_date_time_unref)
DEFINE_AUTO_FREE(glib_text, char *, g_free)

struct mail {
	struct transcript *t;
	struct node *attachments; /* a list of those of the message that is being read */
	size_t attachment_count;
};

static void add_object(struct mail *mail, GMimeObject *object);

/* GMime decodes headers with iconv, which could not load its tables once it is confined. */
void mail_init(void)
{
	static const char charsets[] =
		"iso-8859-1 iso-8859-2 iso-8859-5 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-13 iso-8859-15 "
		"windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 "
		"windows-1257 windows-1258 windows-874 tis-620 koi8-r koi8-u iso-2022-jp shift_jis euc-jp "
		"gb2312 gbk gb18030 big5 euc-kr ks_c_5601-1987";

	/* A table stays loaded for as long as a converter uses it. */
	__attribute__((used)) static iconv_t converters[sizeof(charsets) / 4];
	size_t count = 0;

	for (struct span rest = span_of(charsets); rest.len;) {
		AUTO_FREE char *charset = span_dup(span_cut(&rest, ' '));

		converters[count++] = g_mime_iconv_open("UTF-8", charset);
	}
}

static struct span safe_line(const char *text, struct buf *storage)
{
	buf_set_len(storage, 0);
	utf8_add_safe_line(storage, span_of(text));
	return span_trim(buf_span(storage));
}

static void add_headers(struct transcript *t, GMimeObject *message, enum tag heading)
{
	static const char *const names[] = { "From", "To", "Cc", "Bcc", "Reply-To", "Date" };
	AUTO(buf) struct buf storage = { 0 };

	transcript_add_block(t, t->tree.body, heading,
			     safe_line(g_mime_object_get_header(message, "Subject"), &storage));

	struct node *lines = transcript_add(t, t->tree.body, TAG_P);

	FOR_EACH(name, names) {
		struct span value = safe_line(g_mime_object_get_header(message, *name), &storage);
		AUTO_FREE char *line = xasprintf("%s: %.*s\n", *name, SPAN_ARGS(value));

		if (value.len)
			transcript_add_lines(t, lines, span_of(line), &(struct run){ 0 });
	}
}

static void add_message(struct mail *mail, GMimeObject *headers, GMimeObject *body,
			enum tag heading)
{
	struct transcript *t = mail->t;
	struct node *outer = mail->attachments;

	mail->attachments = transcript_add(t, NULL, TAG_UL);
	add_headers(t, headers, heading);
	add_object(mail, body);
	if (mail->attachments->first_child) {
		transcript_add_block(t, t->tree.body, TAG_P, SPAN("Attachments:"));
		node_insert(t->tree.body, mail->attachments, NULL);
	}
	mail->attachments = outer;
}

/* As it is, like any plain text. */
static void add_plain_text(struct transcript *t, struct span text)
{
	AUTO(buf) struct buf visible = { 0 };

	for (struct span line; span_next_line(&text, &line);) {
		t->doc->hidden_chars += (int64_t)text_add_visible(&visible, line);
		buf_add_repeated(&visible, '\n', visible.len > 0);
	}
	while (visible.len && ascii_is_space(visible.data[visible.len - 1]))
		buf_set_len(&visible, visible.len - 1);
	transcript_flush(t);
	if (visible.len)
		writer_add_block(&t->writer, buf_span(&visible));
}

static void add_part(struct mail *mail, GMimePart *part)
{
	AUTO(buf) struct buf bytes = { 0 }, decoded = { 0 };
	AUTO_FREE char *type = part_content_type(part);
	const char *name = g_mime_part_get_filename(part);
	bool is_html = part_is(part, "text", "html");

	if (part_is(part, "application", "pgp-encrypted") ||
	    span_equals_nocase(span_of(g_mime_object_get_content_type_parameter(GMIME_OBJECT(part),
										"smime-type")),
			       "enveloped-data")) {
		transcript_fail(mail->t, ERROR_VALIDATION,
				"this e-mail is encrypted; save a copy that is decrypted");
	} else if ((is_html || part_is(part, "text", "plain") ||
		    part_is(part, "message", "delivery-status")) &&
		   !g_mime_part_is_attachment(part)) {
		part_add_content(&bytes, part);

		struct span text = charset_decode(buf_span(&bytes), type,
						  is_html ? CHARSET_HTML : CHARSET_TEXT, &decoded);

		if (is_html)
			markup_page_add(mail->t, mail->t->tree.body, text);
		else
			add_plain_text(mail->t, text);
	} else if (g_mime_part_is_attachment(part) || !g_mime_part_get_content_id(part) ||
		   !part_is(part, "image", "*")) {
		transcript_add_block(mail->t, mail->attachments, TAG_LI,
				     name ? safe_line(name, &decoded)
					  : span_first(span_of(type), strcspn(type, ";")));
		mail->attachment_count++;
	}
}

/* They come with the richest last, which may be one that only a calendar reads. */
static GMimeObject *best_alternative(GMimeMultipart *alternatives)
{
	for (int i = g_mime_multipart_get_count(alternatives) - 1; i > 0; i--) {
		GMimeObject *each = g_mime_multipart_get_part(alternatives, i);

		if (GMIME_IS_MULTIPART(each) ||
		    (GMIME_IS_PART(each) && part_is(GMIME_PART(each), "text", "html")))
			return each;
	}
	return g_mime_multipart_get_count(alternatives) ? g_mime_multipart_get_part(alternatives, 0)
							: NULL;
}

/* The parser bounds the depth. */
static void add_object(struct mail *mail, GMimeObject *object)
{
	if (GMIME_IS_PART(object)) {
		add_part(mail, GMIME_PART(object));
	} else if (GMIME_IS_MESSAGE_PART(object)) {
		GMimeMessage *message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));

		transcript_add(mail->t, mail->t->tree.body, TAG_HR);
		if (message)
			add_message(mail, GMIME_OBJECT(message),
				    g_mime_message_get_mime_part(message), TAG_H2);
	} else if (GMIME_IS_MULTIPART(object)) {
		GMimeMultipart *parts = GMIME_MULTIPART(object);

		if (g_mime_content_type_is_type(g_mime_object_get_content_type(object), "multipart",
						"alternative"))
			add_object(mail, best_alternative(parts));
		else
			for (int i = 0; i < g_mime_multipart_get_count(parts); i++)
				add_object(mail, g_mime_multipart_get_part(parts, i));
	}
}

static void read_facts(struct document *doc, GMimeObject *message)
{
	const char *sent = g_mime_object_get_header(message, "Date");
	AUTO(date) GDateTime *date = sent ? g_mime_utils_header_decode_date(sent) : NULL;
	AUTO(glib_text) char *iso = date ? g_date_time_format_iso8601(date) : NULL;
	AUTO(buf) struct buf storage = { 0 };

	fact_offer(&doc->title, safe_line(g_mime_object_get_header(message, "Subject"), &storage));
	fact_offer(&doc->author, safe_line(g_mime_object_get_header(message, "From"), &storage));
	fact_offer(&doc->published, span_of(iso));
}

bool mail_read(const struct convert_request *request, struct document *doc, struct error *err)
{
	struct span body = buf_span(&request->body);
	AUTO(mime) struct mime mime = { 0 };
	AUTO(buf) struct buf decoded = { 0 };
	AUTO(transcript) struct transcript t = transcript_start(doc, NULL, request->want_links);
	struct mail mail = { &t };

	if (request->want_source)
		buf_add_span(&doc->source, charset_decode(body, NULL, CHARSET_TEXT, &decoded));
	/* The line that parts the messages of a mailbox. */
	if (span_starts(body, "From "))
		span_cut(&body, '\n');
	/* A message may hold nothing but another. */
	if (!mime_parse(&mime, body, NULL, err) && !mime.top)
		return false;
	error_release(err);
	read_facts(doc, mime.top);
	add_message(&mail, mime.top, mime.top, TAG_H1);
	if (mail.attachment_count)
		document_warn(doc, "attachments that are named, and were not read: %zu",
			      mail.attachment_count);
	if (mime.is_cut_short)
		document_warn(doc, "the file is cut short, so the message may not be whole");
	return transcript_finish(&t, err);
}
