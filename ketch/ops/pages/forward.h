/* Follows a page that only leads on to another: by a refresh, or by being little but one frame. */
#pragma once

#include "ketch/ops/net/web.h"

/* What the pages on the way would otherwise take with them. All zeros is none. */
struct forwarding {
	char *title;		 /* of the outermost frameset */
	struct buf links;	 /* of the framesets */
	struct strlist siblings; /* their other frames */
};

void forwarding_release(struct forwarding *forwarding);
DEFINE_AUTO_RELEASE(forwarding)

/* Whether the document that was made of the response is such a page. */
bool forward_is_due(const struct client *client, const struct web_response *response,
		    const struct document *doc);

/* Replaces the response, with a hop that is under every rule. */
MUST_CHECK bool forward_follow(struct client *client, struct web_response *response,
			       const struct document *doc, struct forwarding *forwarding,
			       struct error *err);

/* Gives the last page's document what was gathered. */
void forward_finish(struct forwarding *forwarding, bool wants_links, struct document *doc);

/* Leaves only the framesets' links in the document, since a crawl must still reach the other
 * frames. */
void forward_fail(struct forwarding *forwarding, const struct web_response *response,
		  struct document *doc, struct error *err);
