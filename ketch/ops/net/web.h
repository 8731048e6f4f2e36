/* A GET on the open web. The front follows redirects itself, so that each hop is judged afresh. */
#pragma once

#include "ipc/pages.h"
#include "ketch/ops/net/hop.h"

/* Judges where a redirect leads, before it is followed. */
struct redirect_guard {
	bool (*admits)(void *arg, const struct url *to, struct error *err); /* may be NULL */
	void *arg;
};

struct web_request {
	enum purpose purpose;
	const struct url *url;
	const char *accept;
	const struct page *stale; /* to ask whether it still holds; may be NULL */
	int64_t timeout_ms;	  /* for all the hops together; 0 for config request_timeout */
	struct redirect_guard guard;
	bool is_optional; /* so it gets one try */
};

struct web_response {
	struct fetch_reply reply;  /* of the last hop */
	struct records hops;	   /* of struct hop, with secrets removed */
	int attempts;		   /* at the last hop */
	struct url url;		   /* of the last hop, as it was sent */
	struct cookie_jar cookies; /* that the hops have set, unless the client keeps them */
	struct web_request request;
	bool is_framed;
	bool depends_on_way; /* a password, or another host, has a part in what becomes of it */
	bool not_modified;   /* the stale page still holds */
};

void web_response_release(struct web_response *response);
DEFINE_AUTO_RELEASE(web_response)

/* Succeeds for any status but a redirect. */
MUST_CHECK bool web_get(struct client *client, const struct web_request *request,
			struct web_response *response, struct error *err);

/* Takes further hops from a reply that leads on by other means than its status. */
MUST_CHECK bool web_go_on(struct client *client, const char *target, struct web_response *response,
			  struct error *err);

/* The cookies that the hops have set. They are never written to disk. */
struct cookie_jar *web_session(struct client *client, struct web_response *response);

MUST_CHECK bool web_check_downgrade(const struct client *client, const struct url *from,
				    const struct url *to, struct error *err);

/* Moves *url to where a redirect points, if it may be followed. */
MUST_CHECK bool web_follow(const struct client *client, enum purpose purpose, struct url *url,
			   const struct fetch_reply *redirect, struct error *err);

/* Would this client have been allowed to take the way by which a cached page came? */
MUST_CHECK bool web_check_hops(const struct client *client, const struct records *hops,
			       struct error *err);

/* Adds a copy, with secrets removed. `address` may be NULL. */
void hops_add(struct records *hops, const char *url, const char *address);

/* For the URL whose redirects have passed their limit. */
bool fail_as_redirect_loop(const char *url, struct error *err);
