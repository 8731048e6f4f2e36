/* Whether a converted page is what its reader came for, or something that stands in its place. */
#pragma once

#include "base/document.h"
#include "extract/page/html_page.h"
#include "extract/verdict/glance.h"
#include "extract/verdict/substance.h"

/* A page that its scripts have yet to fill. `markers` are the operator's own signs of one. */
bool is_shell(const struct html_page *page, const struct glance *glance, const struct document *doc,
	      const struct strlist *markers);

/* Sets doc->refusal for a bot check, login wall or paywall, and warns of a text that may be cut. */
void note_wall(const struct html_page *page, const struct glance *glance, struct document *doc);

/* The main frame of a frameset, or the frame of a page that has little else; or NULL. */
const struct node *find_main_frame(const struct tree *tree);

/* The rest is shared by the files of this folder. */

bool is_login_wall(const struct html_page *page, const struct glance *glance,
		   const struct document *doc);

/* Weakest first. */
enum placeholder {
	PLACEHOLDER_NONE,
	PLACEHOLDER_SPINNER,  /* or a skeleton */
	PLACEHOLDER_MOUNT,    /* the empty element that an application fills */
	PLACEHOLDER_NOTICE,   /* such as "Loading..." */
	PLACEHOLDER_IN_MOUNT, /* a spinner or notice, as all that an application's element or <main>
				 holds */
};

/* The strongest that is on show, outside the page's margins. */
enum placeholder find_placeholder(const struct tree *tree);
