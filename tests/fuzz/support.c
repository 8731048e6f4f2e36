#include <sys/mman.h>

#include "extract/documents/documents.h"
#include "extract/documents/text_documents.h"
#include "extract/extract.h"
#include "extract/markdown/trim.h"
#include "extract/xml/xml.h"
#include "ipc/parse.h"
#include "tests/fuzz/fuzz.h"
#include "workers/extract/handlers.h"

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	/* No target may find the user's home, keys or programs. */
	clearenv();
	setenv("PATH", "/dev/null", true);
	documents_init();
	xml_init();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct span){ (const char *)data, size });
	return 0;
}

char *take_line(struct span *input)
{
	struct buf line = { 0 };

	for (struct span rest = span_cut(input, '\n'); rest.len;)
		utf8_add(&line, utf8_next(&rest));
	return buf_detach(&line);
}

int file_of(struct span bytes)
{
	int fd = memfd_create("input", 0);
	ssize_t written = pwrite(fd, bytes.data, bytes.len, 0);

	assert(written == (ssize_t)bytes.len);
	return fd;
}

void check_message(const struct record_type *type, const void *record)
{
	AUTO(buf) struct buf frame = { 0 };
	AUTO(bulk) struct bulk sent = { 0 }, expected = { 0 };
	AUTO(message) struct message message = { 0 };
	AUTO(error) struct error err = { 0 };

	frame_encode(&frame, &sent, type, 0, record);
	if (!frame_decode(span_after(buf_span(&frame), FRAME_HEADER_BYTES),
			  (const struct record_type *[]){ type, NULL }, &message, &expected,
			  &err) ||
	    !bulk_check(&sent, &err))
		fprintf(stderr, "%s: %s\n", type->name, err.message);
	assert(!err.kind && frame.len <= FRAME_MAX_JSON_BYTES);
}

void check_json(json_object *value)
{
	AUTO(json) json_object *again = NULL;
	AUTO(error) struct error err = { 0 };
	struct span text = json_compact(value);
	bool parses = json_parse(text, &again, &err);

	assert(parses && utf8_is_valid(text));
}

bool ask_extract(const struct record_type *type, const void *request, void *reply,
		 struct error *err)
{
	const struct handler *handler = extract_handlers;

	while (handler->request_type != type)
		handler++;

	bool answered = handler->run((void *)request, reply, err);

	if (answered)
		check_message(handler->reply_type, reply);
	else
		assert(err->kind > ERROR_INTERNAL && *err->message);
	return answered;
}

void check_document(const struct document *doc)
{
	const char *facts[] = { doc->title,	  doc->author,	 doc->published,     doc->updated,
				doc->description, doc->language, doc->canonical_url, doc->lead };
	struct span markdown = buf_span(&doc->markdown);
	AUTO(buf) struct buf trimmed = { 0 };

	FOR_EACH(fact, facts)
		assert(utf8_is_valid(span_of(*fact)) && !span_find(span_of(*fact), "\n"));
	assert(!memchr(markdown.data, '\0', markdown.len) && !span_ends(markdown, "\n"));
	for (struct span rest = buf_span(&doc->links); rest.len;)
		assert(span_starts_nocase(span_cut(&rest, '\n'), "http"));
	extract_trim(&trimmed, markdown);
	assert(utf8_is_valid(buf_span(&trimmed)));
}

void check_conversion(struct span body, const char *content_type, const char *selector)
{
	AUTO(document) struct document doc = { 0 };
	AUTO(error) struct error err = { 0 };
	/* The options follow from the length, so that an input is an ordinary document. */
	struct convert_request request = {
		.url = body.len % 5 ? (char *)"https://example.com/docs/page?a=1" : NULL,
		.content_type = (char *)content_type,
		.selector = (char *)selector,
		.mode = (int64_t)(body.len % 4 % 3),
		.want_source = true,
		.want_links = true,
		.want_controls = true,
		.want_verdict = !selector,
		.body = { (char *)body.data, body.len },
	};

	if (ask_extract(&convert_request_type, &request, &doc, &err))
		check_document(&doc);
}

void check_reading(struct span body, const char *format)
{
	struct extract_options options = { .url = "https://example.com/a/b", .want_links = true };
	AUTO(document) struct document doc = { 0 };
	AUTO(error) struct error err = { 0 };

	if (strcmp(format, "notebook") == 0 ? notebook_to_document(body, &options, &doc, &err)
	    : strcmp(format, "table") == 0
		    ? table_to_document(body, &options, &doc, &err)
		    : documents_read(body, format, NULL, &options, &doc, &err))
		check_document(&doc);
}
