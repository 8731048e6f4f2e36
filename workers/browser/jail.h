/* Starts the browser where it has no network and none of the user's files. */
#pragma once

#include "workers/browser/profile.h"

struct jail {
	pid_t pid;	       /* which leads a process group that nothing can leave */
	int commands, replies; /* our ends of the DevTools pipes */
};

/* Returns once the browser answers. Its answer is left unread. */
MUST_CHECK bool jail_start(struct jail *jail, const struct browser_setup *setup,
			   const struct profile *profile, struct error *err);

/* Kills every process of the browser, and waits until they are gone. */
void jail_stop(const struct jail *jail);

/* The steps of jail_start() that the visible window shares, though it is not jailed. */

#define EXIT_NOT_STARTED 127

struct pipes {
	int commands[2], replies[2], complaints[2];
};

bool fail_to_fork(struct error *err);
MUST_CHECK bool jail_open_pipes(struct pipes *pipes, struct error *err);

/* In the child: puts its ends where Chromium looks for them, and closes all else. */
MUST_CHECK bool jail_take_pipes(const struct pipes *pipes);

/* In the parent: keeps our ends, and waits for the browser's first answer. */
MUST_CHECK bool jail_await(struct jail *jail, const struct pipes *pipes, const char *program,
			   struct error *err);
