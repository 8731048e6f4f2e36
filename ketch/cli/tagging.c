#include "ketch/cli/tagging.h"

#include "ketch/log/console.h"

void tagging_warn_in_json(const char *code, const char *message, const char *tag, const char *url)
{
	AUTO(json) json_object *warning = json_new_object();

	json_put_string(warning, "code", code);
	json_put_string(warning, "message", message);
	json_put_optional(warning, "tag", tag);
	json_put_optional(warning, "url", url);
	console_say("{\"warning\":%.*s}", SPAN_ARGS(json_compact(warning)));
}

static void report_in_json(const struct tagger *tagger, const char *url, const char *message,
			   bool is_new_message)
{
	tagging_warn_in_json("tag_write_failed", message, tagger->tag, url);
}

static void report_in_text(const struct tagger *tagger, const char *url, const char *message,
			   bool is_new_message)
{
	if (is_new_message)
		console_warn("tag \"%s\": %s", tagger->tag, message);
}

bool tagging_open(struct tagger *tagger, const struct invocation *invocation, struct error *err)
{
	*tagger = (struct tagger){
		.tag = given_text(&invocation->given, "tag"),
		.config = &invocation->config,
		.report = invocation->json ? report_in_json : report_in_text,
	};
	return tagger_check(tagger, err);
}
