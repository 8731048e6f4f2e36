#include "ketch/mcp/reload.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "ketch/activate.h"
#include "ketch/config/paths.h"
#include "ketch/console.h"
#include "ketch/ops/client.h"

void snapshot_drop(struct snapshot *snapshot)
{
	if (snapshot && --snapshot->holders == 0) {
		config_release(&snapshot->config);
		free(snapshot);
	}
}

void reloader_release(struct reloader *reloader)
{
	snapshot_drop(reloader->current);
	buf_release(&reloader->stamp);
	error_release(&reloader->bad_policy);
}

static struct buf stamp_of_files(void)
{
	AUTO_FREE char *config = path_of_config(), *policy = path_of_policy();
	const char *paths[] = { config, policy, SYSTEM_POLICY };
	struct buf stamp = { 0 };

	FOR_EACH(path, paths) {
		struct stat status = { 0 };

		if (*path)
			stat(*path, &status);
		buf_addf(&stamp, "%ju %jd %jd.%ld;", (uintmax_t)status.st_ino,
			 (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
			 status.st_ctim.tv_nsec);
	}
	return stamp;
}

static bool reload(struct reloader *reloader, struct error *err)
{
	AUTO(snapshot) struct snapshot *fresh = xcalloc(1, sizeof(*fresh));
	AUTO(client) struct client trial = { 0 };

	fresh->holders = 1;
	error_release(&reloader->bad_policy);
	if (!reloader->source->load(reloader->source->arg, &fresh->config, err)) {
		if (err->kind == ERROR_PRECONDITION)
			reloader->bad_policy = error_copy(err);
		return false;
	}
	if (!client_open(&trial, &fresh->config, err))
		return false;
	settings_activate(&fresh->config);
	snapshot_drop(reloader->current);
	reloader->current = TAKE(fresh);
	return true;
}

struct snapshot *reloader_get(struct reloader *reloader, struct error *err)
{
	AUTO(buf) struct buf stamp = stamp_of_files();

	if (!span_equals(buf_span(&reloader->stamp), stamp.data)) {
		buf_release(&reloader->stamp);
		reloader->stamp = TAKE(stamp);
		if (!reload(reloader, err) && reloader->current)
			console_warn("%s; %s", err->message,
				     reloader->bad_policy.kind
					     ? "calls fail until then"
					     : "the last good settings stay in force");
	}
	if (reloader->current)
		reloader->current->holders++;
	return reloader->current;
}
