#include "ketch/providers/catalogs/arxiv_query.h"

#include "base/alloc.h"
#include "base/buf.h"

struct writer {
	struct buf text;
	struct span joiner; /* an operator that still waits for its right side */
	int depth;
	int unwritten; /* a parenthesis waits for a term, since an empty pair is an error */
	const char *usual_prefix;
	const char *prefix; /* given alone, for the term or group that follows; may be NULL */
	int prefix_depth;
};

static const char *prefix_for(const char *field)
{
	static const char *const prefixes[][2] = { { "title", "ti:" },
						   { "author", "au:" },
						   { "abstract", "abs:" } };

	FOR_EACH(pair, prefixes)
		if (field && strcmp(field, (*pair)[0]) == 0)
			return (*pair)[1];
	return "all:";
}

static const char *prefix_in(struct span token)
{
	static const char *const prefixes[] = { "all:", "ti:", "au:", "abs:",	       "cat:",
						"co:",	"jr:", "rn:", "submittedDate:" };

	FOR_EACH(prefix, prefixes)
		if (span_starts(token, *prefix))
			return *prefix;
	return NULL;
}

/* A parenthesis, or a word with any quoted phrase or bracketed range in it. */
static struct span take_token(struct span *rest)
{
	struct span text = span_trim(*rest);
	char closing = '\0';
	size_t len = 0;

	for (; len < text.len; len++) {
		char c = text.data[len];

		if (!closing && (ascii_is_space(c) || c == '(' || c == ')'))
			break;
		if (c == closing)
			closing = '\0';
		else if (!closing && (c == '"' || c == '['))
			closing = c == '"' ? '"' : ']';
	}
	*rest = span_after(text, MAX(len, 1));
	return span_first(text, MAX(len, 1));
}

static void end_term(struct writer *writer)
{
	if (writer->depth <= writer->prefix_depth)
		writer->prefix = NULL;
}

static void add_term(struct writer *writer, struct span term)
{
	struct span joiner = writer->joiner.len ? writer->joiner : span_of("AND");

	if (writer->text.len)
		buf_addf(&writer->text, " %.*s ", SPAN_ARGS(joiner));
	writer->joiner.len = 0;
	for (; writer->unwritten > 0; writer->unwritten--)
		buf_add_char(&writer->text, '(');
	if (!prefix_in(term))
		buf_add_string(&writer->text, writer->prefix ?: writer->usual_prefix);
	buf_add_span(&writer->text, term);
	end_term(writer);
}

/* An operator with nothing on one side, as in "AND gate", is only a word. */
static void add_as_word(struct writer *writer, struct span syntax)
{
	AUTO_FREE char *quoted = xasprintf("\"%.*s\"", SPAN_ARGS(syntax));

	add_term(writer, span_of(quoted));
}

static void settle_joiner(struct writer *writer)
{
	if (writer->joiner.len)
		add_as_word(writer, TAKE(writer->joiner));
}

static void add_operator(struct writer *writer, struct span token)
{
	if (writer->text.len && !writer->joiner.len && writer->unwritten == 0)
		writer->joiner = token;
	else
		add_as_word(writer, token);
}

static void close_group(struct writer *writer)
{
	if (writer->depth == 0)
		return;
	if (writer->unwritten > 0) {
		writer->unwritten--;
	} else {
		settle_joiner(writer);
		buf_add_char(&writer->text, ')');
	}
	writer->depth--;
	end_term(writer);
}

static void add_token(struct writer *writer, struct span token)
{
	const char *prefix = prefix_in(token);

	if (span_equals(token, "(")) {
		writer->depth++;
		writer->unwritten++;
	} else if (span_equals(token, ")")) {
		close_group(writer);
	} else if (span_is_among(token, "AND OR ANDNOT")) {
		add_operator(writer, token);
	} else if (prefix && span_equals(token, prefix)) {
		writer->prefix = prefix;
		writer->prefix_depth = writer->depth;
	} else {
		add_term(writer, token);
	}
}

char *arxiv_query(const char *text, const char *field)
{
	struct writer writer = { .usual_prefix = prefix_for(field) };

	for (struct span rest = span_of(text), token; (token = take_token(&rest)).len;)
		add_token(&writer, token);
	while (writer.depth > 0)
		close_group(&writer);
	settle_joiner(&writer);
	if (writer.text.len == 0)
		add_as_word(&writer, span_of(text));
	return buf_detach(&writer.text);
}
