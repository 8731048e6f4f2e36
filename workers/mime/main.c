/*
 * ketch-mime takes MIME messages apart with GMime, and converts the page inside as ketch-xml would.
 * Each gets a fresh process that can compute, use its two pipes and exit. An attacker who owns that
 * process gets the document, and a say in the reply, which the front checks.
 */
#include "extract/extract.h"
#include "extract/xml/xml.h"
#include "workers/format.h"
#include "workers/mime/mhtml.h"
#include "workers/mime/mime.h"

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	extract_init();
	xml_init();
	mime_init();
	format_serve(&(struct format_worker){ "ketch-mime", mhtml_read, &mime_template_policy,
					      &mime_policy });
}
