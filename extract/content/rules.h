/*
 * The rules that come before and after the model. They add to what it keeps, and take from it only
 * by condemning blocks. All but the first need an outline that has been tallied, and leave it so.
 */
#pragma once

#include "base/document.h"
#include "extract/content/outline.h"

/* Menus, banners, footers and tables of contents. */
void condemn_chrome(struct outline *outline);

/* Consent forms and pop-ups that stand outside the page proper, however much they say. */
void condemn_overlays(struct outline *outline);

/* Comments, related posts, share bars and notices. Needs the blocks' chances. */
void condemn_clutter(struct outline *outline);

/* Keeps the code blocks and notes that follow the start of the content. */
void keep_code_and_notes(struct outline *outline);

/* Keeps every post of a thread, with its author. */
void keep_posts(struct outline *outline);

/* Keeps all of a page that is too simple to hide anything but its text. */
void keep_plain_text(struct outline *outline);

/* Closes the gaps in running text. */
void keep_flows(struct outline *outline);

/* Keeps each list and table whole or not at all. */
void keep_whole_lists(struct outline *outline);

/* Keeps the headings above what is kept, and the pictures within it. */
void keep_headings(struct outline *outline);
void keep_pictures(struct outline *outline);

/* After pruning, restores the frames and players in the content, and unflags the others. */
void keep_embeds(const struct outline *outline, enum extract_mode mode);
