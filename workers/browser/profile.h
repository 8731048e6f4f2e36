/* The throwaway folder that is all the browser may write. */
#pragma once

#include "ipc/browser.h"

struct profile {
	char *folder; /* holds the two below, and is locked for as long as the worker lives */
	char *home;
	char *program;	     /* the browser, where its user can reach it */
	char *program_files; /* its folder if that is Chromium's own; else the program alone */
};

/* Also removes the folders of runs that were killed, and gives up root for good. */
MUST_CHECK bool profile_make(struct profile *profile, const struct browser_setup *setup,
			     struct error *err);

/* Removes it from the disk too. */
void profile_release(struct profile *profile);
