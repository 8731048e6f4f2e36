#include "ketch/log/audit.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/places.h"
#include "base/utf8.h"
#include "ketch/common/random.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"
#include "ketch/secrets/guard.h"
#include "ketch/secrets/masking.h"
#include "ketch/secrets/secrets.h"

#define READER_PATIENCE_MS (5 * SECOND_MS)
#define TEXT_MAX_CHARS 2000

static const char *const purpose_names[] = {
	[PURPOSE_PAGE] = "page",
	[PURPOSE_LLMS_TXT] = "llms_txt",
	[PURPOSE_ROBOTS] = "robots",
	[PURPOSE_SITEMAP] = "sitemap",
	[PURPOSE_SUBRESOURCE] = "subresource",
	[PURPOSE_DOWNLOAD] = "download",
	[PURPOSE_PROVIDER] = "provider",
	[PURPOSE_PROBE] = "probe",
	[PURPOSE_WINDOW] = "window",
	[PURPOSE_EXTENSION] = "extension",
};

static const char *const detail_names[] = { [AUDIT_CLIENT] = "client", [AUDIT_TOOL] = "tool" };

static struct {
	char *log, *command, *user, *run;
	bool with_cache, is_verbose, has_warned, is_stalled;
	int64_t last_number;
} audit;

/* From the file alone, since a static program cannot ask NSS, and the user chooses $USER. */
static char *name_of_user(void)
{
	FILE *users = fopen("/etc/passwd", "re");
	const struct passwd *user = NULL;

	if (!users)
		return xstrdup("");
	while ((user = fgetpwent(users)) && user->pw_uid != getuid())
		;

	char *name = xstrdup(user ? user->pw_name : "");

	fclose(users);
	return name;
}

void audit_set_log(const char *log, bool with_cache)
{
	if (log && !audit.run) {
		audit.run = random_hex(16);
		audit.user = name_of_user();
	}
	audit.with_cache = with_cache;
	free(audit.log);
	audit.log = log ? path_expand_home(log) : NULL;
}

void audit_set_command(const char *command, bool is_verbose)
{
	free(audit.command);
	audit.command = xstrdup(command);
	audit.is_verbose = is_verbose;
}

void audit_bind(struct task_binding *binding, enum audit_detail detail, const char *text)
{
	task_bind(binding, &detail_names[detail], (char *)text);
}

const char *audit_bound(enum audit_detail detail)
{
	return task_bound(&detail_names[detail]);
}

/* An append is whole unless the disk fills, and then its start is taken back. */
static bool write_to_file(int fd, struct span line)
{
	ssize_t written = write(fd, line.data, line.len);
	off_t end = written > 0 ? lseek(fd, 0, SEEK_CUR) : 0;

	if (written < 0 || written == (ssize_t)line.len)
		return written >= 0;
	if (end == lseek(fd, 0, SEEK_END) && ftruncate(fd, end - written) < 0)
		return false;
	errno = ENOSPC;
	return false;
}

/* The whole loop stands still meanwhile, so a reader that has stopped is waited for only once. */
static bool write_in_pieces(int fd, struct span line)
{
	while (line.len) {
		audit.is_stalled = poll(&(struct pollfd){ fd, POLLOUT }, 1,
					audit.is_stalled ? 0 : READER_PATIENCE_MS) == 0;
		if (audit.is_stalled) {
			errno = ETIMEDOUT;
			return false;
		}

		ssize_t written = write(fd, line.data, MIN(line.len, PIPE_BUF));

		if (written < 0 && errno != EAGAIN)
			return false;
		line = span_after(line, (size_t)MAX(written, 0));
	}
	return true;
}

/* A long write to a pipe is not whole, so there writers take turns. */
static bool write_whole(int fd, struct span line)
{
	struct stat status;

	if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
		return write_to_file(fd, line);
	fcntl(fd, F_SETLKW, &(struct flock){ F_WRLCK });

	bool is_written = write_in_pieces(fd, line);
	int cause = errno;

	fcntl(fd, F_SETLK, &(struct flock){ F_UNLCK });
	errno = cause;
	return is_written;
}

/* The file is opened for each line, so that it can be rotated under a server. */
static bool append_to_file(struct span line, struct error *err)
{
	AUTO_CLOSE int file = open(
		audit.log, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_NONBLOCK | O_CLOEXEC, 0600);

	console_clear_progress();
	return (file >= 0 && write_whole(file, line)) || fail(err, ERROR_INTERNAL, "%m");
}

/* The same turns on stderr, without holding the loop. The lock is the process's, so tasks share it.
 */
static bool append_to_stderr(struct span line, struct error *err)
{
	static int writers;

	while (!writers && fcntl(STDERR_FILENO, F_SETLK, &(struct flock){ F_WRLCK }) < 0 &&
	       (errno == EAGAIN || errno == EACCES) && task_sleep_until(monotonic_ms() + 1, err))
		;
	writers++;

	bool is_written = console_write(line, err);

	if (--writers == 0)
		fcntl(STDERR_FILENO, F_SETLK, &(struct flock){ F_UNLCK });
	return is_written;
}

static bool append(json_object *event, struct error *err)
{
	AUTO_FREE char *line = xasprintf("%.*s\n", SPAN_ARGS(json_compact(event)));

	if ((strcmp(audit.log, AUDIT_TO_STDERR) == 0 ? append_to_stderr
						     : append_to_file)(span_of(line), err))
		return true;
	return err->kind != ERROR_CANCELLED &&
	       fail_widely(
		       err, EXTENT_RUN, ERROR_PRECONDITION,
		       "cannot write the audit log %s (%s), so no request is made; make it writable, or change config audit_log",
		       audit.log, err->message);
}

/* What has happened cannot be undone, and the next audit_start() will fail. */
static void append_or_warn(json_object *event)
{
	AUTO(error) struct error err = { 0 };

	if (audit.log && !append(event, &err) && err.kind != ERROR_CANCELLED && !audit.has_warned) {
		console_warn("%s", err.message);
		audit.has_warned = true;
	}
}

/* For what a caller wrote, which may hold anything. `text` may be NULL. */
static void put_text(json_object *event, const char *key, const char *text)
{
	AUTO_FREE char *masked = url_mask_credentials(span_of(text));
	AUTO(buf) struct buf shown = { 0 };

	secrets_redact_string(&masked);

	struct span whole =
		guard_finds_key(span_of(masked), NULL) ? SPAN(REDACTED) : span_of(masked);
	struct span start = utf8_first(whole, TEXT_MAX_CHARS);

	utf8_add_safe_line(&shown, start);
	buf_add_string(&shown, start.len < whole.len ? "…" : "");
	json_put_optional(event, key, buf_string(&shown));
}

static json_object *new_event(const char *name)
{
	AUTO_FREE char *now = local_timestamp_text(wall_clock_ms());
	json_object *event = json_new_object();

	json_put_string(event, "event", name);
	json_put_string(event, "time", now);
	json_put_int(event, "pid", getpid());
	json_put_string(event, "command", audit.command);
	json_put_int(event, "uid", getuid());
	json_put_optional(event, "user", audit.user);
	json_put_optional(event, "run", audit.run);
	for (size_t detail = 0; detail < LENGTH(detail_names); detail++)
		put_text(event, detail_names[detail], audit_bound(detail));
	return event;
}

static void put_subject(json_object *event, const struct audit_entry *entry)
{
	AUTO_FREE char *shown = entry->url ? guard_show_url(entry->url, entry->own_key) : NULL;
	AUTO_FREE char *url = url_mask_credentials(span_of(shown));

	json_put_string(event, "purpose", purpose_names[entry->purpose]);
	json_put_optional(event, "url", url);
	put_text(event, "query", entry->query);
}

static json_object *new_request_event(const char *name, const struct audit_entry *entry)
{
	json_object *event = new_event(name);

	if (entry->number)
		json_put_int(event, "request", entry->number);
	put_subject(event, entry);
	json_put_string(event, "method", entry->method ?: "GET");
	if (entry->attempt > 1)
		json_put_int(event, "attempt", entry->attempt);
	return event;
}

bool audit_start(struct audit_entry *entry, struct error *err)
{
	entry->number = ++audit.last_number;
	entry->started_at_ms = monotonic_ms();
	if (!audit.log)
		return true;

	AUTO(json) json_object *event = new_request_event("start", entry);

	return append(event, err);
}

static void tell(const struct audit_entry *entry, json_object *event, int64_t duration_ms)
{
	const char *purpose = purpose_names[entry->purpose], *url = json_text(event, "url");

	if (entry->is_refused)
		console_say("%s %s: refused by %s", purpose, url, entry->rule);
	else if (entry->failure)
		console_say("%s %s: %s, after %" PRId64 " ms", purpose, url,
			    json_text(event, "error"), duration_ms);
	else
		console_say("%s %s: HTTP %" PRId64 " from %s, %" PRId64 " bytes in %" PRId64 " ms",
			    purpose, url, entry->status, entry->address ?: "the proxy",
			    entry->bytes, duration_ms);
}

void audit_end(const struct audit_entry *entry)
{
	if (!audit.log && !audit.is_verbose)
		return;

	AUTO(json) json_object *event = new_request_event("request", entry);
	AUTO_FREE char *failure = xstrdup_optional(entry->failure);
	int64_t duration_ms = entry->number ? monotonic_ms() - entry->started_at_ms : 0;

	secrets_redact_string(&failure);
	json_put_string(event, "address", entry->address);
	json_put_int(event, "status", entry->status);
	json_put_int(event, "bytes", entry->bytes);
	json_put_int(event, "duration_ms", duration_ms);
	json_put_string(event, "decision", entry->is_refused ? "refused" : "allowed");
	json_put_string(event, "rule", entry->rule);
	json_put_optional(event, "error", failure);
	append_or_warn(event);
	if (audit.is_verbose)
		tell(entry, event, duration_ms);
}

void audit_refusal(enum purpose purpose, const struct url *url, const char *rule)
{
	audit_end(&(struct audit_entry){ purpose, url, .rule = rule, .is_refused = true });
}

bool audit_cache_read(enum purpose purpose, const char *url, const char *query, struct error *err)
{
	if (!audit.log || !audit.with_cache)
		return true;

	AUTO(json) json_object *event = new_event("cache");
	AUTO(url) struct url parsed = { 0 };

	if (url && !url_parse(&parsed, url, err))
		return false;
	put_subject(event, &(struct audit_entry){ purpose, url ? &parsed : NULL, .query = query });
	return append(event, err);
}

void audit_sandbox_kill(const char *worker, const char *detail)
{
	AUTO(json) json_object *event = new_event("sandbox_kill");

	json_put_string(event, "worker", worker);
	json_put_string(event, "error", detail);
	append_or_warn(event);
	if (audit.is_verbose)
		console_say("%s", detail);
}
