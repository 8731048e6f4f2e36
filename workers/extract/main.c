/*
 * ketch-extract parses what strangers wrote: HTML, XML, JSON and text. Each document gets a fresh
 * process that can compute, use its two pipes and exit. An attacker who owns that process gets the
 * document, and a say in the reply, which the front checks.
 */
#include "extract/extract.h"
#include "ipc/parse.h"
#include "workers/template.h"

static bool convert(void *request, void *reply, struct error *err)
{
	const struct convert_request *convert = request;
	struct extract_options options = {
		.url = convert->url,
		.content_type = convert->content_type,
		.selector = convert->selector,
		.mode = (enum extract_mode)convert->mode,
		.want_source = convert->want_source,
		.want_links = convert->want_links,
	};

	return extract_document(buf_span(&convert->body), &options, reply, err);
}

static bool check_selector(void *request, void *reply, struct error *err)
{
	const struct selector_request *check = request;

	return extract_check_selector(check->selector, err);
}

static bool trim(void *request, void *reply, struct error *err)
{
	struct trim *whole = request, *trimmed = reply;

	extract_trim(&trimmed->markdown, buf_span(&whole->markdown));
	return true;
}

static const struct handler handlers[] = {
	{ &convert_request_type, &document_type, convert },
	{ &selector_request_type, &done_type, check_selector },
	{ &trim_type, &trim_type, trim },
	{ 0 },
};

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	extract_init();
	template_serve(&extract_template_policy, &extract_policy, handlers);
}
