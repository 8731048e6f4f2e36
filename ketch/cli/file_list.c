#include "ketch/cli/file_list.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/strset.h"
#include "ketch/common/digest.h"
#include "ketch/log/console.h"
#include "ketch/loop/task.h"

/* Each level is a call, on a task's small stack. */
#define FOLDER_DEPTH_MAX 100

struct walk {
	struct file_list *list;
	struct strset taken;
	struct stat out; /* all zeros if there is no such folder */
	size_t root_len;
};

void file_list_release(struct file_list *list)
{
	strlist_release(&list->paths);
	strlist_release(&list->names);
}

static void add_file(struct walk *walk, const char *path, const char *name)
{
	char *own = strset_contains(&walk->taken, name)
			    ? xasprintf("%s~%s", name, digest_short(span_of(path)).hex)
			    : xstrdup(name);

	strset_add(&walk->taken, own);
	strlist_add(&walk->list->paths, path);
	strlist_add_owned(&walk->list->names, own);
}

static void pass_over(struct walk *walk, const char *path, const char *reason)
{
	console_warn("%s: %s", path, reason);
	walk->list->passed_over++;
}

static bool is_out_folder(const struct walk *walk, const struct stat *status)
{
	return status->st_ino == walk->out.st_ino && status->st_dev == walk->out.st_dev;
}

static bool is_file(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool has_ending(const char *path)
{
	return strchr(strrchr(path, '/'), '.');
}

/* As "a.docx.md" beside "a.docx" is, when the output goes to the folder that is read. */
static bool is_earlier_output(const char *path)
{
	AUTO_FREE char *source = span_ends(span_of(path), ".md")
					 ? xstrndup(path, strlen(path) - strlen(".md"))
					 : NULL;

	return source && has_ending(source) && is_file(source);
}

/* "notes.md" beside "notes" may well be the user's own. */
static bool would_replace_own_file(const char *path)
{
	AUTO_FREE char *output = xasprintf("%s.md", path);

	return !has_ending(path) && is_file(output);
}

static bool list_entries(const char *folder, struct strlist *names)
{
	DIR *stream = opendir(folder);

	if (!stream)
		return false;
	for (const struct dirent *entry; (entry = readdir(stream));)
		if (!span_is_among(span_of(entry->d_name), ". .."))
			strlist_add(names, entry->d_name);
	closedir(stream);
	strlist_sort(names);
	return true;
}

/* A link is not followed, since a stranger's folder could hold one that leads to a secret. */
static bool add_folder(struct walk *walk, const char *folder, int depth, bool holds_output,
		       struct error *err)
{
	AUTO(strlist) struct strlist names = { 0 };

	/* What cannot be looked at is listed, and so fails as a file that cannot be read does. */
	if (!list_entries(folder, &names))
		add_file(walk, folder, folder);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path =
			xasprintf("%s%s%s", folder, span_ends(span_of(folder), "/") ? "" : "/",
				  names.items[i]);
		struct stat status;

		if (!task_breathe(err))
			return false;
		if (lstat(path, &status) < 0) {
			add_file(walk, path, path + walk->root_len);
			continue;
		}
		if (is_out_folder(walk, &status) || (holds_output && is_earlier_output(path)))
			continue;
		if (names.items[i][0] == '.')
			pass_over(walk, path, "it is hidden; name it to read it");
		else if (S_ISREG(status.st_mode) && holds_output && would_replace_own_file(path))
			pass_over(
				walk, path,
				"its output would replace the .md file beside it; write to another folder");
		else if (S_ISREG(status.st_mode))
			add_file(walk, path, path + walk->root_len);
		else if (!S_ISDIR(status.st_mode))
			pass_over(walk, path, "it is a link or a special file; name it to read it");
		else if (depth == FOLDER_DEPTH_MAX)
			pass_over(walk, path, "it lies too deep; name it to read it");
		else if (!add_folder(walk, path, depth + 1, holds_output, err))
			return false;
	}
	return true;
}

bool file_list_read(struct file_list *list, const struct strlist *args, const char *out_folder,
		    struct error *err)
{
	struct walk walk = { list };
	bool is_read = true;

	if (!out_folder || stat(out_folder, &walk.out) < 0)
		walk.out = (struct stat){ 0 };
	if (!args->count)
		add_file(&walk, "-", "stdin");
	for (size_t i = 0; i < args->count && is_read; i++) {
		const char *path = args->items[i], *slash = strrchr(path, '/');
		struct stat status;

		if (strcmp(path, "-") == 0) {
			add_file(&walk, path, "stdin");
		} else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
			   access(path, R_OK) == 0) {
			list->has_folder = true;
			walk.root_len = strlen(path) + !span_ends(span_of(path), "/");
			is_read = add_folder(&walk, path, 0, is_out_folder(&walk, &status), err);
		} else {
			add_file(&walk, path, slash ? slash + 1 : path);
		}
	}
	strset_release(&walk.taken);
	return is_read;
}
