/*
 * ketch-xml is ketch-extract with libxml2, for feeds, sitemaps, XHTML and replies in XML, and with
 * ICU's detector of character sets. It stands apart so that no other document pays for loading
 * those libraries. Each document gets a fresh process that can compute, use its two pipes and exit.
 * An attacker who owns that process gets the document, and a say in the reply, which the front
 * checks.
 */
#include "extract/extract.h"
#include "extract/xml/xml.h"
#include "workers/extract/handlers.h"
#include "workers/template.h"

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	extract_init();
	xml_init();
	template_serve(&extract_template_policy, &extract_policy, extract_handlers);
}
