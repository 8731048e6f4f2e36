/* E-mail. */
#include "tests/fuzz/fuzz.h"
#include "workers/mime/mail.h"
#include "workers/mime/mime.h"

void fuzz(struct span input)
{
	static bool is_ready;
	AUTO(buf) struct buf body = { 0 };
	AUTO(document) struct document doc = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!is_ready)
		mime_init();
	is_ready = true;
	buf_add_span(&body, input);
	if (mail_read(&(struct convert_request){ .body = body, .want_links = true }, &doc, &err))
		check_document(&doc);
}
