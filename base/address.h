/* Which IP addresses a request may reach. Pure functions, shared by the front and the fetcher. */
#pragma once

#include <sys/socket.h>

#include "base/strlist.h"

#define ADDRESS_TEXT_BYTES 46

/* IPv4 is held in its mapped form, ::ffff:a.b.c.d. */
struct address {
	uint8_t bytes[16];
};

struct address_range {
	struct address start;
	int bits;
};

/* In rising order of trust: a request that may reach one class may reach those before it. */
enum address_class {
	ADDRESS_PUBLIC,
	ADDRESS_PRIVATE,    /* loopback, private networks and other special-purpose ranges */
	ADDRESS_RESTRICTED, /* link-local, cloud metadata, and tunnels that could hide either */
};

MUST_CHECK bool address_parse(struct address *address, const char *text);
MUST_CHECK bool address_from_socket(struct address *address, const struct sockaddr *socket);
void address_format(const struct address *address, char text[ADDRESS_TEXT_BYTES]);

/* A CIDR range, or a single address. */
MUST_CHECK bool address_range_parse(struct address_range *range, const char *text);
bool address_range_contains(const struct address_range *range, const struct address *address);

enum address_class address_classify(const struct address *address);
bool address_is_loopback(const struct address *address);

/* True within `reach`, or within one of the ranges. Entries that are not ranges are passed over. */
bool address_is_admitted(const struct address *address, enum address_class reach,
			 const struct strlist *ranges);

/* True for the domain itself and for its subdomains. Both must be normalized. */
bool host_is_within(const char *host, const char *domain);

/* True for loopback addresses, and the names that always mean them. */
bool host_is_loopback(const char *host);
