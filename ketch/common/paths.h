/* Where ketch keeps its files. Each returns an owned path, or NULL if there is no home to put it
 * in. */
#pragma once

#include "base/error.h"
#include "base/places.h"
#include "base/strlist.h"

char *path_of_tags(void);
char *path_of_policy(void);  /* that KETCH_POLICY names, if any */
char *path_of_pages(void);   /* a folder */
char *path_of_crawls(void);  /* likewise */
char *path_of_spills(void);  /* likewise */
char *path_of_unread(void);  /* likewise */
char *path_of_browser(void); /* likewise */
char *path_of_state(void);   /* likewise, for Tor and SearXNG */

/* The window's kept profile, the file whose lock guards it, and the sites that it has passed. */
char *path_of_profile(void);
char *path_of_profile_lock(void);
char *path_of_passed_sites(void);

/* The files and folders that hold the config, the tags, the cache and the state. */
struct strlist paths_of_own_files(void);

const char *path_of_temporary_files(void);

/* As path_expand_home(), and then from the root and not the working folder. */
char *path_absolute(const char *path);

/* Makes a folder and those above it, for their owner alone. */
MUST_CHECK bool path_make_folder(const char *path, struct error *err);

/* Likewise, for whomever the umask allows. */
MUST_CHECK bool path_make_shared_folder(const char *path, struct error *err);
