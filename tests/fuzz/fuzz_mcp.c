/* The MCP server's stdin. A tool runs up to the point where it needs a worker. */
#include "ketch/loop/io.h"
#include "ketch/loop/task.h"
#include "ketch/mcp/server.h"
#include "tests/fuzz/fuzz.h"

static bool load(void *unused, struct config *config, struct error *err)
{
	return config_load(config, err);
}

static void check_responses(struct span lines)
{
	assert(utf8_is_valid(lines) && (!lines.len || span_ends(lines, "\n")));
	while (lines.len) {
		AUTO(json) json_object *value = NULL;
		AUTO(error) struct error err = { 0 };
		bool parses = json_parse(span_cut(&lines, '\n'), &value, &err);

		assert(parses && (json_length(value) || *json_text(value, "jsonrpc")));
	}
}

static void serve(void *unused)
{
	AUTO(buf) struct buf lines = { 0 };
	AUTO(error) struct error err = { 0 };
	bool served = mcp_serve(&(struct config_source){ load }, &err) &&
		      io_read_file("/proc/self/fd/1", GIB, &lines, &err);

	assert(served);
	check_responses(buf_span(&lines));
}

void fuzz(struct span input)
{
	AUTO_CLOSE int in = file_of(input), out = file_of(SPAN(""));

	dup2(in, STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	loop_run(serve, NULL);
}
