#include "ketch/mcp/wire.h"

#include "base/utf8.h"
#include "ketch/loop/task.h"

#define READ_STEP_BYTES (64 * KIB)

void wire_open(struct wire *wire)
{
	*wire = (struct wire){ .output = { STDOUT_FILENO } };
}

bool wire_close(struct wire *wire)
{
	AUTO(error) struct error cancellation = { 0 };

	buf_release(&wire->input);
	return outlet_close(&wire->output, task_check(&cancellation) ? WIRE_PATIENCE_MS : 0);
}

void wire_read(struct wire *wire)
{
	struct buf *input = &wire->input;
	char *room = buf_reserve(input, READ_STEP_BYTES);
	ssize_t got = read(STDIN_FILENO, room, READ_STEP_BYTES);

	wire->has_ended = got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN);
	buf_set_len(input, input->len + (size_t)MAX(got, 0));
	if (wire->has_ended)
		buf_add_char(input, '\n');
	memmove(input->data, input->data + wire->taken, wire->taken ? input->len - wire->taken : 0);
	buf_set_len(input, input->len - wire->taken);
	wire->searched -= TAKE(wire->taken);
}

enum wire_line wire_next_line(struct wire *wire, struct span *line)
{
	struct span input = buf_span(&wire->input);
	const char *end = memchr(input.data + wire->searched, '\n', input.len - wire->searched);

	wire->searched = end ? (size_t)(end + 1 - input.data) : input.len;
	*line = span_after(span_first(input, wire->searched), wire->taken);
	wire->is_skipping |= line->len > WIRE_LINE_MAX_BYTES;
	if (end || wire->is_skipping)
		wire->taken = wire->searched;
	*line = span_trim(utf8_skip_bom(*line));
	return !end ? WIRE_NO_LINE : TAKE(wire->is_skipping) ? WIRE_LINE_TOO_LONG : WIRE_LINE;
}

void wire_send(struct wire *wire, json_object *message)
{
	AUTO(json) json_object *owned = message;
	AUTO(buf) struct buf line = { 0 };

	buf_add_span(&line, json_compact(owned));
	buf_add_char(&line, '\n');
	if (!wire->output.failure)
		outlet_add(&wire->output, buf_span(&line));
}
