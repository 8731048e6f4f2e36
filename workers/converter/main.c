/*
 * ketch-converter runs the operator's own PDF converter, or tesseract, on one file. It then
 * confines itself, stays to clean up, and looks into neither the PDF nor the output. The converter
 * has no network and no secrets, can write only a scratch folder, and cannot read the paths that
 * the front hides.
 */
#include <fcntl.h>
#include <sys/prctl.h>

#include "base/alloc.h"
#include "base/folder.h"
#include "workers/converter/run.h"
#include "workers/scratch.h"
#include "workers/worker.h"

#define PREFIX "ketch-converter-"
#define INPUT_NAME "input.pdf"

DEFINE_AUTO_FREE(file, FILE *, fclose)

static bool write_input(const char *path, const struct buf *body, struct error *err)
{
	AUTO(file) FILE *file = fopen(path, "wxe");

	return (file && fwrite(buf_string(body), 1, body->len, file) == body->len &&
		fflush(file) == 0) ||
	       fail(err, ERROR_INTERNAL, "cannot write %s: %m", path);
}

static void trim(struct buf *output)
{
	AUTO(buf) struct buf whole = TAKE(*output);

	buf_add_span(output, span_trim(buf_span(&whole)));
}

static bool convert(void *request, void *reply, struct error *err)
{
	const struct converter_request *job = request;
	struct converter_reply *result = reply;
	AUTO_FREE char *scratch = xasprintf("%s/" PREFIX "XXXXXX", job->temporary_folder);

	if (worker_is_sandboxed() && landlock_version() == 0)
		return fail(
			err, ERROR_PRECONDITION,
			"without Landlock %s could read your keys; enable it, or do without that program",
			job->title);
	/* From here the end of stdin tells of the front's death, and leaves time to clean up. */
	prctl(PR_SET_PDEATHSIG, 0);
	scratch_sweep(job->temporary_folder, PREFIX, INPUT_NAME);
	if (!mkdtemp(scratch) || !scratch_lock(scratch))
		return fail(err, ERROR_INTERNAL, "cannot make a folder in %s: %m; set TMPDIR",
			    job->temporary_folder);

	AUTO_FREE char *input = xasprintf("%s/" INPUT_NAME, scratch);
	bool done = write_input(input, &job->body, err) &&
		    converter_run(job, scratch, input, &result->output, err);

	trim(&result->output);
	folder_remove(scratch);
	return done;
}

static const struct handler handlers[] = {
	{ &converter_request_type, &converter_reply_type, convert },
	{ 0 },
};

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	channel_send(&worker_channel, &hello_type, 0, &(struct hello){ PROTOCOL_VERSION });
	worker_serve_one(handlers);
	worker_exit(EXIT_SUCCESS);
}
