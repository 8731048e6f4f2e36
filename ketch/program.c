#include "ketch/program.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "ketch/config/paths.h"

static bool take_word(const char **rest, struct buf *word)
{
	const char *c = *rest;
	char quote = '\0';

	for (; *c && (quote || !ascii_is_space(*c)); c++) {
		if (*c == quote)
			quote = '\0';
		else if (!quote && (*c == '\'' || *c == '"'))
			quote = *c;
		else if (*c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1]))))
			buf_add_char(word, *++c);
		else
			buf_add_char(word, *c);
	}
	*rest = c;
	return !quote;
}

bool command_split(const char *command, struct strlist *words, struct error *err)
{
	while (*command) {
		AUTO(buf) struct buf word = { 0 };

		if (ascii_is_space(*command))
			command++;
		else if (take_word(&command, &word))
			strlist_add_owned(words, buf_detach(&word));
		else
			return fail(err, ERROR_VALIDATION, "has a quote that is never closed");
	}
	return true;
}

static bool is_executable(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name)
{
	AUTO_FREE char *expanded = path_expand_home(name);

	if (strchr(name, '/'))
		return is_executable(expanded) ? TAKE(expanded) : NULL;
	for (struct span folders = span_of(getenv("PATH") ?: "/usr/bin:/bin"); folders.len;) {
		struct span folder = span_cut(&folders, ':');
		AUTO_FREE char *path = xasprintf("%.*s/%s", SPAN_ARGS(folder), name);

		/* A relative entry would run whatever lies in the current folder. */
		if (span_starts(folder, "/") && is_executable(path))
			return TAKE(path);
	}
	return NULL;
}
