/* Frames, objects and players: elements that show another document. Each leaves a link to it. */
#pragma once

#include "extract/html/tree.h"

/* The address of what the element shows, as written. Empty if it is not such an element. */
struct span embed_source(const struct node *element);

/* Whether it has a source, and is no advertisement, counter or backdrop. */
bool embed_is_wanted(const struct node *element);

/* Whether it shows a page, rather than sound or pictures. */
bool embed_is_frame(const struct node *embed);

/* The next element after `node` that has NODE_EMBED, and is neither hidden nor dropped. */
struct node *embed_next(const struct node *node, const struct node *within);

/* Puts the document of each srcdoc attribute in its frame's place. Returns how many it could not.
 */
size_t embeds_unfold(struct tree *tree);

/* Makes a link of each that embed_next() finds. */
void embeds_link(struct tree *tree);
