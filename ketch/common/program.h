/* Other programs, as an operator names them. No shell is ever involved. */
#pragma once

#include "base/error.h"
#include "base/strlist.h"

/* Splits a command at blanks, by a shell's rules for quotes and backslashes. Nothing is expanded.
 */
MUST_CHECK bool command_split(const char *command, struct strlist *words, struct error *err);

/* The path of an executable, found through PATH unless the name has a slash. NULL if there is none.
 */
char *program_find(const char *name);

/* Those of the named variables that are set, as NAME=VALUE. The names are ended by NULL. */
struct strlist program_environment(const char *const *names);

/* What a program prints, if it is short and the program succeeds in time; else NULL. */
char *program_output(const char *const *argv, const char *const *variables, int64_t timeout_ms);
