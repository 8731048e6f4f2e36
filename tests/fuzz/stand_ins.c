/* The linker puts each __wrap_NAME in the place of the front's NAME. */
#include "ketch/secrets/secrets.h"
#include "ketch/supervisor/parser.h"
#include "ketch/supervisor/process.h"
#include "tests/fuzz/fuzz.h"

__typeof__(process_spawn) __wrap_process_spawn;
__typeof__(parser_call) __wrap_parser_call;
__typeof__(secrets_add) __wrap_secrets_add;

/* Without workers, no input can reach the network or a database. */
bool __wrap_process_spawn(const char *const *argv, int in, int out, int complaints, pid_t *pid,
			  struct error *err)
{
	return fail(err, ERROR_INTERNAL, "a fuzz target starts no workers");
}

bool __wrap_parser_call(struct parser *parser, const struct request *request, void *reply,
			struct error *err)
{
	return ask_extract(request->type, request->record, reply, err);
}

/* Secrets are never forgotten, so one input would affect the next. */
void __wrap_secrets_add(struct span secret)
{
}
