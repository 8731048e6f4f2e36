#include "extract/replies/replies.h"

#include "base/alloc.h"
#include "base/limits.h"
#include "extract/common/gzip.h"
#include "extract/common/text.h"
#include "extract/html/charset.h"
#include "extract/html/parse.h"
#include "extract/xml/xml.h"

void reply_release(struct reply *reply)
{
	json_object_put(reply->json);
	tree_release(&reply->tree);
	buf_release(&reply->unpacked);
	buf_release(&reply->decoded);
}

static bool looks_like_html(struct span text)
{
	return span_starts(span_trim(text), "<");
}

static bool parse_json(struct span text, json_object **value, struct error *err)
{
	if (json_parse(text, value, err))
		return true;
	if (looks_like_html(text))
		return fail(err, ERROR_UPSTREAM, "an HTML page, where JSON was expected");
	return fail(err, ERROR_UPSTREAM, "cut off or garbled: %s", err->message);
}

/* Takes the next event that has data. The last one need not end with a blank line. */
static bool next_event(struct span *rest, struct span *name, struct buf *data)
{
	*name = SPAN("message");
	buf_set_len(data, 0);
	for (struct span line; span_next_line(rest, &line) && (line.len || !data->len);) {
		struct span field = span_cut(&line, ':');

		line = span_after(line, span_starts(line, " "));
		if (span_equals(field, "event"))
			*name = line;
		if (span_equals(field, "data") && (line.len || data->len)) {
			buf_add_string(data, data->len ? "\n" : "");
			buf_add_span(data, line);
		}
	}
	return data->len > 0;
}

static void add_to_list(json_object *object, struct span name, json_object *item)
{
	AUTO_FREE char *key = span_dup(name);

	if (!json_object_is_type(json_member(object, key), json_type_array))
		json_put(object, key, json_new_array());
	json_append(json_member(object, key), item);
}

static bool read_events(struct reply *reply, struct span text, struct error *err)
{
	AUTO(buf) struct buf data = { 0 };
	bool is_page = looks_like_html(text);
	json_object *value;

	reply->json = json_new_object();
	for (struct span name; next_event(&text, &name, &data);) {
		if (!parse_json(buf_span(&data), &value, err))
			return false;
		add_to_list(reply->json, name, value);
	}
	return json_object_object_length(reply->json) > 0 ||
	       fail(err, ERROR_UPSTREAM, "%snot a stream of events",
		    is_page ? "an HTML page, and " : "");
}

/* Notifications may come before the response. */
static bool read_streamed_response(struct reply *reply, struct span text, struct error *err)
{
	AUTO(buf) struct buf data = { 0 };

	for (struct span name; next_event(&text, &name, &data);) {
		AUTO(json) json_object *message = NULL;

		if (!parse_json(buf_span(&data), &message, err))
			return false;
		if (json_member(message, "result") || json_member(message, "error")) {
			reply->json = TAKE(message);
			return true;
		}
	}
	return fail(err, ERROR_UPSTREAM, "a stream that was cut off before its answer");
}

static json_object *element_to_json(const struct node *element)
{
	json_object *object = json_new_object();
	AUTO(buf) struct buf text = { 0 };

	for (size_t i = 0; i < element->attribute_count; i++) {
		AUTO_FREE char *key =
			xasprintf("@%.*s", SPAN_ARGS(attribute_name(&element->attributes[i])));

		json_put(object, key, json_new_text(attribute_value(&element->attributes[i])));
	}
	FOR_EACH_CHILD(child, element)
		if (node_is_text(child))
			buf_add_span(&text, node_text(child));
		else
			add_to_list(object, node_name(child), element_to_json(child));
	json_put(object, "text", json_new_text(buf_span(&text)));
	return object;
}

/* The XML parser forgives a missing end tag, but here that means lost results. */
static bool read_xml(struct reply *reply, struct span text, struct error *err)
{
	AUTO(xml) struct xml xml = { 0 };

	xml_parse(&xml, text);
	if (xml.is_cut || !span_starts(span_trim(text), "<") || !xml.tree.root->first_child)
		return fail(err, ERROR_UPSTREAM, "cut off, or not XML");
	reply->json = element_to_json(xml.tree.root);
	return true;
}

bool reply_open(struct reply *reply, enum reply_format format, const char *content_type,
		struct span body, struct error *err)
{
	enum charset_rules rules = format == REPLY_HTML	 ? CHARSET_HTML
				   : format == REPLY_XML ? CHARSET_XML
							 : CHARSET_TEXT;

	if (!gzip_unpack(&body, SITEMAP_MAX_BYTES, &reply->unpacked, err))
		return fail_within(err, "unreadable");

	struct span text = charset_decode(body, content_type, rules, &reply->decoded);

	reply->format = format;
	if (format == REPLY_HTML) {
		html_parse(&reply->tree, text);
		return true;
	}
	if (format == REPLY_XML)
		return read_xml(reply, text, err);
	if (format == REPLY_EVENTS)
		return read_events(reply, text, err);
	if (format == REPLY_RPC && text_mentions(span_of(content_type), "event-stream"))
		return read_streamed_response(reply, text, err);
	return parse_json(text, &reply->json, err);
}
