#include "ketch/mcp/reload.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "ketch/common/paths.h"
#include "ketch/config/file.h"
#include "ketch/log/console.h"
#include "ketch/ops/activate.h"
#include "ketch/ops/net/client.h"

void snapshot_drop(struct snapshot *snapshot)
{
	if (snapshot && --snapshot->holders == 0) {
		config_release(&snapshot->config);
		strlist_release(&snapshot->standing_approvals);
		free(snapshot);
	}
}

void reloader_release(struct reloader *reloader)
{
	snapshot_drop(reloader->current);
	buf_release(&reloader->stamp);
	buf_release(&reloader->policy_stamp);
	error_release(&reloader->bad_policy);
}

static void add_stamp(struct buf *stamp, const char *path)
{
	struct stat status = { 0 };

	if (path)
		stat(path, &status);
	buf_addf(stamp, "%ju %jd %jd.%ld;", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
		 (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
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

static bool has_left_route(const struct config *last_good)
{
	static const char *const keys[] = {
		"proxy",     "proxy_exits",  "egress_lock",	 "tor",
		"tor_socks", "nordvpn_user", "nordvpn_password", "nordvpn_host"
	};
	AUTO(error) struct error ignored = { 0 };
	AUTO(json) json_object *file = NULL;

	bool is_json = config_file_read(last_good->path, &file, NULL, &ignored);

	FOR_EACH(key, keys) {
		AUTO(json) json_object *guess = NULL, *value = NULL;

		/* A slip in adding a proxy by hand must not leave the server going direct. */
		if (locks_file_of(&last_good->locks, *key) ||
		    (!is_json && !config_file_seems_to_set(last_good->path, *key, &guess)))
			continue;
		if ((!is_json && !guess) ||
		    !setting_accept(settings_find(*key), guess ?: json_member_nocase(file, *key),
				    &value, &ignored) ||
		    !json_object_equal(value, json_member(last_good->file, *key)))
			return true;
	}
	return false;
}

/* The last good settings may stay only as long as the policies that they obey, and their route. */
static void keep_last_good(struct reloader *reloader, struct span policy_stamp,
			   const struct error *cause)
{
	if (!reloader->bad_policy.kind && !span_equals(policy_stamp, reloader->policy_stamp.data))
		error_set(&reloader->bad_policy, ERROR_PRECONDITION,
			  "a policy has changed, and cannot be applied: %s", cause->message);
	if (!reloader->bad_policy.kind && has_left_route(&reloader->current->config))
		error_set(&reloader->bad_policy, ERROR_PRECONDITION,
			  "the route has changed, and cannot be applied: %s", cause->message);
	console_warn("%s; %s", cause->message,
		     reloader->bad_policy.kind ? "calls fail until then"
					       : "the last good settings stay in force");
}

struct snapshot *reloader_get(struct reloader *reloader, struct error *err)
{
	AUTO_FREE char *config = place_of_config(), *policy = path_of_policy();
	AUTO(buf) struct buf policy_stamp = { 0 }, stamp = { 0 };

	add_stamp(&policy_stamp, policy);
	add_stamp(&policy_stamp, SYSTEM_POLICY);
	add_stamp(&stamp, config);
	buf_add_span(&stamp, buf_span(&policy_stamp));
	if (!span_equals(buf_span(&reloader->stamp), stamp.data)) {
		buf_release(&reloader->stamp);
		reloader->stamp = TAKE(stamp);
		if (reload(reloader, err)) {
			buf_release(&reloader->policy_stamp);
			reloader->policy_stamp = TAKE(policy_stamp);
		} else if (reloader->current) {
			keep_last_good(reloader, buf_span(&policy_stamp), err);
		}
	}
	if (reloader->current)
		reloader->current->holders++;
	return reloader->current;
}
