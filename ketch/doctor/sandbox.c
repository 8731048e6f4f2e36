#include <inttypes.h>
#include <signal.h>

#include "base/clock.h"
#include "ipc/tags.h"
#include "ketch/doctor/checks.h"
#include "ketch/supervisor/parser.h"

#define TRESPASS_TIMEOUT_MS (10 * SECOND_MS)

static const struct record_type *const replies[] = { &done_type, &failure_type, NULL };

/* Workers of their own, since each is killed. */
static struct service fetch = { "ketch-fetch", replies };
static struct service store = { "ketch-store", replies }, tags = { "ketch-store", replies };
static struct parser extract = PARSER("ketch-extract", 1), xml = PARSER("ketch-xml", 1),
		     pdf = PARSER("ketch-pdf", 1);

static const struct suspect {
	struct service *service;
	struct parser *parser;
	const char *argument;
	bool opens_files;
	const char *name; /* if not its program's */
} suspects[] = {
	{ &fetch, .opens_files = true },
	{ &extract.template, &extract },
	{ &xml.template, &xml },
	{ &pdf.template, &pdf, .opens_files = true },
	{ &store, .argument = "/nonexistent", .opens_files = true },
	{ &tags, .argument = TAGS_ARGUMENT "/nonexistent", .opens_files = true,
	  .name = "ketch-store (tags)" },
};

static void check_worker(struct check *check)
{
	const struct suspect *suspect = check->subject;
	struct service *service = suspect->service;
	struct request trespass = { &trespass_type, NULL, &done_type, TRESPASS_TIMEOUT_MS };
	AUTO(error) struct error err = { 0 };

	service_set_argument(service, suspect->argument);
	service->last_signal = 0;
	if (suspect->parser ? parser_call(suspect->parser, &trespass, NULL, &err)
			    : service_call(service, &trespass, NULL, &err)) {
#ifdef __SANITIZE_ADDRESS__
		check->is_required = false;
#endif
		check_set(check, HEALTH_MISCONFIGURED,
			  "ketch config unset sandbox, and unset KETCH_SANDBOX",
			  "no layer is in force: exec was not refused");
	} else if (service->last_signal != SIGSYS) {
		check_set(check, HEALTH_MISCONFIGURED,
			  err.kind == ERROR_PRECONDITION
				  ? "run ketch on a kernel that has seccomp and Landlock"
				  : "install ketch again",
			  "%s", err.message);
	} else if (service->layers.landlock_abi) {
		check_set(check, HEALTH_OK, NULL,
			  "seccomp and Landlock (ABI %" PRId64 "); exec was refused",
			  service->layers.landlock_abi);
	} else if (suspect->opens_files) {
		check->is_required = false;
		check_set(check, HEALTH_MISCONFIGURED,
			  "boot Linux 5.13 or later, with landlock in its lsm= list",
			  "seccomp, but no Landlock to keep it from your files; exec was refused");
	} else {
		check_set(check, HEALTH_OK, NULL, "seccomp; exec was refused");
	}
}

void checks_add_sandbox(struct checkup *checkup)
{
	FOR_EACH(suspect, suspects)
		checkup_add(checkup,
			    (struct check){ "sandbox", suspect->name ?: suspect->service->program,
					    check_worker, suspect, .is_required = true });
}
