/* The whole life of a worker that reads the formats whose rows name it as their program. */
#pragma once

#include "ipc/parse.h"
#include "workers/template.h"

struct format_worker {
	const char *program;
	/* Runs in a fresh process for each document. The text that it gives must be valid UTF-8. */
	bool (*read)(const struct convert_request *request, struct document *doc,
		     struct error *err);
	/* Both NULL for a reader that needs only memory. The rows give the limit on CPU time. */
	const struct sandbox_policy *template_policy, *child_policy;
	struct handler other; /* of another request that it answers, if there is one */
};

/* Call it after worker_begin(), once the libraries have been initialised. */
_Noreturn void format_serve(const struct format_worker *worker);
