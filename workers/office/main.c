/*
 * ketch-office reads Office files, e-books and RTF, with libarchive and libxml2.
 * Each gets a fresh process that can compute, use its two pipes and exit. An attacker who owns that
 * process gets the document, and a say in the reply, which the front checks.
 */
#include "extract/documents/documents.h"
#include "workers/format.h"
#include "workers/options.h"

static bool read_document(const struct convert_request *request, struct document *doc,
			  struct error *err)
{
	struct extract_options options = options_of_request(request);

	return documents_read(buf_span(&request->body), request->format, request->pages, &options,
			      doc, err);
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	documents_init();
	format_serve(&(struct format_worker){ "ketch-office", read_document });
}
