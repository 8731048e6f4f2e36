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
