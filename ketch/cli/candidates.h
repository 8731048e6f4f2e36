/* What the last word of a command line could become, by the command, flag and config tables. */
#pragma once

#include "base/strlist.h"

/*
 * `words` are those after "ketch". Each candidate is a word, and may go on with a tab and its
 * meaning. ":files" and ":folders" stand for the names that the shell can list.
 */
struct strlist candidates_for(const struct strlist *words);
