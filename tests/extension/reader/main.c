/*
 * A format that only a test build has, to show that one file and one row are enough. A file is
 * a header and then fields, each after a NUL: a link if it starts with "@", and else a paragraph.
 * Two fields let a test see how the reader is confined.
 */
#include <fcntl.h>

#include "base/utf8.h"
#include "workers/format.h"

static bool read_acme(const struct convert_request *request, struct document *doc,
		      struct error *err)
{
	static int files_read;
	struct span rest = buf_span(&request->body);

	span_cut(&rest, '\0');
	if (!rest.len)
		return fail(err, ERROR_UPSTREAM, "the Acme file has no fields; get another copy");
	while (rest.len) {
		struct span field = span_cut(&rest, '\0');

		if (span_equals(field, "!count")) {
			buf_addf(&doc->markdown, "File %d of this process.", ++files_read);
		} else if (span_equals(field, "!open")) {
			buf_addf(&doc->markdown, "Descriptor %d.", open(".", O_RDONLY | O_CLOEXEC));
		} else if (!span_starts(field, "@")) {
			buf_add_string(&doc->markdown, doc->markdown.len ? "\n\n" : "");
			utf8_add_safe_line(&doc->markdown, field);
		} else if (request->want_links) {
			document_add_link(&doc->links, &(struct link){ span_after(field, 1) });
		}
	}
	return true;
}

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	format_serve(&(struct format_worker){ "ketch-acme", read_acme });
}
