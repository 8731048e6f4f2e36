#include "workers/format.h"

#include "base/format.h"
#include "base/limits.h"
#include "extract/dates/date.h"
#include "extract/markdown/lead.h"

static const struct format_worker *served;

static bool convert(void *request, void *reply, struct error *err)
{
	struct document *doc = reply;

	if (!served->read(request, doc, err))
		return false;
	date_document(doc);
	doc->lead = markdown_lead(buf_span(&doc->markdown));
	return !doc->markdown.overflowed ||
	       fail(err, ERROR_UPSTREAM,
		    "the document's text passes the limit of %d MiB; ask for fewer of its pages",
		    (int)(BODY_MAX_BYTES / MIB));
}

void format_serve(const struct format_worker *worker)
{
	const struct handler handlers[] = {
		{ &convert_request_type, &document_type, convert },
		worker->other,
		{ 0 },
	};
	struct sandbox_policy child_policy = *(worker->child_policy ?: &extract_policy);

	served = worker;
	child_policy.cpu_seconds = format_cpu_seconds(worker->program);
	template_serve(worker->template_policy ?: &extract_template_policy, &child_policy,
		       handlers);
}
