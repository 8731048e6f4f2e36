/*
 * ketch-mime takes MIME messages apart with GMime, and converts the page inside as ketch-xml would.
 * Each gets a fresh process that can compute, use its two pipes and exit. An attacker who owns that
 * process gets the document, and a say in the reply, which the front checks.
 */
#include "extract/extract.h"
#include "extract/xml/xml.h"
#include "workers/format.h"
#include "workers/mime/mail.h"
#include "workers/mime/mhtml.h"
#include "workers/mime/mime.h"

static bool read_message(const struct convert_request *request, struct document *doc,
			 struct error *err)
{
	return (strcmp(request->format, "eml") == 0 ? mail_read : mhtml_read)(request, doc, err);
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	extract_init();
	xml_init();
	mime_init();
	mail_init();
	format_serve(&(struct format_worker){ "ketch-mime", read_message, &mime_template_policy,
					      &mime_policy });
}
