#include "ketch/ops/convert/converter.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "ipc/converter.h"
#include "ketch/common/paths.h"
#include "ketch/common/program.h"
#include "ketch/loop/retries.h"
#include "ketch/loop/task.h"
#include "ketch/supervisor/worker.h"

#define WORKER_GRACE_MS (10 * SECOND_MS)

static const struct record_type *const replies[] = { &converter_reply_type, &failure_type, NULL };
static struct service converters = { .program = "ketch-converter",
				     .replies = replies,
				     .takes_cancel = true };

static void hide(struct strlist *hidden, char *path)
{
	if (path)
		strlist_add_owned(hidden, path);
}

static struct strlist hidden_paths(const struct config *config)
{
	static const char *const others[] = { "~/.aws", "~/.config/gh", "~/.gnupg", "~/.netrc",
					      "~/.ssh" };
	json_object *const layers[] = { config->file, config->variables, config->flags };
	struct strlist hidden = paths_of_own_files();

	/* Every jar that the user has told us of, and not only the one in force. */
	FOR_EACH(layer, layers) {
		const char *jar = json_as_string(json_member(*layer, "cookie_file"));

		hide(&hidden, jar ? path_expand_home(jar) : NULL);
	}
	FOR_EACH(path, others)
		hide(&hidden, path_expand_home(*path));
	return hidden;
}

static bool find_command(const struct config *config, struct strlist *argv, struct error *err)
{
	if (!config_check(config, CONVERTER_SETTING, err) ||
	    !command_split(config_string(config, CONVERTER_SETTING), argv, err))
		return false;

	char *path = program_find(argv->items[0]);

	if (!path)
		return fail(
			err, ERROR_PRECONDITION,
			"the PDF converter %s was not found; install it, or unset config " CONVERTER_SETTING,
			argv->items[0]);
	free(argv->items[0]);
	argv->items[0] = path;
	return true;
}

static bool run_worker(const struct request *request, struct converter_reply *reply,
		       struct error *err)
{
	AUTO(call) struct call *call = service_send(&converters, request, err);

	/* One worker for each file. */
	service_retire(&converters);
	return call && call_wait(call, reply, err);
}

static bool run_in_turn(const struct request *request, struct converter_reply *reply,
			struct error *err)
{
	static int running;

	while (running == CONVERTERS_MAX)
		if (!task_wait((struct wait){ .topic = &running }, err))
			return false;
	running++;

	bool converted = run_worker(request, reply, err);

	running--;
	task_announce(&running);
	return converted;
}

bool converter_run_job(const struct config *config, struct converter_request *job,
		       const struct buf *body, struct buf *output, struct error *err)
{
	struct converter_reply reply = { 0 };
	int failures = 0;

	job->hidden_paths = hidden_paths(config);
	job->temporary_folder = xstrdup(path_of_temporary_files());
	job->timeout_ms =
		config_number(config, "external_pdf_to_md_converter_timeout_sec") * SECOND_MS;
	job->max_memory_bytes = config_number(config, CONVERTER_MEMORY_SETTING);

	struct converter_request with_body = *job;
	struct request request = { &converter_request_type, &with_body, &converter_reply_type,
				   job->timeout_ms + WORKER_GRACE_MS };

	with_body.body = *body;
	while (!run_in_turn(&request, &reply, err))
		if (!retries_await_local(&failures, err))
			return false;
	*output = reply.output;
	return true;
}

bool converter_call(const struct config *config, const struct buf *body, struct buf *output,
		    struct error *err)
{
	static const char *const variables[] = { "HOME", "LANG", "LC_ALL", "PATH", NULL };
	AUTO(converter_request)
	struct converter_request job = { .title = xstrdup("the PDF converter"),
					 .environment = program_environment(variables) };

	return find_command(config, &job.argv, err) &&
	       converter_run_job(config, &job, body, output, err);
}
