#include "base/address.h"

#include <arpa/inet.h>

#include "base/alloc.h"

#define IPV4_AT 12
#define MAPPED_PREFIX [10] = 0xff, 0xff
#define V4(a, b, c, d, bits)                                                                       \
	{                                                                                          \
		{ { MAPPED_PREFIX, a, b, c, d } }, 96 + (bits)                                     \
	}
#define V6(bits, ...)                                                                              \
	{                                                                                          \
		{ { __VA_ARGS__ } }, bits                                                          \
	}

/* From IANA's special-purpose registries and the clouds' manuals. The first match decides. */
static const struct {
	struct address_range range;
	enum address_class class;
} classes[] = {
	{ V4(169, 254, 0, 0, 16), ADDRESS_RESTRICTED },	    /* link-local; most clouds' metadata */
	{ V4(168, 63, 129, 16, 32), ADDRESS_RESTRICTED },   /* Azure */
	{ V4(100, 100, 100, 200, 32), ADDRESS_RESTRICTED }, /* Alibaba */
	{ V4(192, 0, 0, 192, 32), ADDRESS_RESTRICTED },	    /* Oracle */
	{ V4(0, 0, 0, 0, 8), ADDRESS_PRIVATE },
	{ V4(10, 0, 0, 0, 8), ADDRESS_PRIVATE },
	{ V4(100, 64, 0, 0, 10), ADDRESS_PRIVATE },
	{ V4(127, 0, 0, 0, 8), ADDRESS_PRIVATE },
	{ V4(172, 16, 0, 0, 12), ADDRESS_PRIVATE },
	{ V4(192, 0, 0, 0, 24), ADDRESS_PRIVATE },
	{ V4(192, 0, 2, 0, 24), ADDRESS_PRIVATE },
	{ V4(192, 88, 99, 0, 24), ADDRESS_PRIVATE },
	{ V4(192, 168, 0, 0, 16), ADDRESS_PRIVATE },
	{ V4(198, 18, 0, 0, 15), ADDRESS_PRIVATE },
	{ V4(198, 51, 100, 0, 24), ADDRESS_PRIVATE },
	{ V4(203, 0, 113, 0, 24), ADDRESS_PRIVATE },
	{ V4(224, 0, 0, 0, 3), ADDRESS_PRIVATE }, /* multicast, reserved and broadcast */
	{ V4(0, 0, 0, 0, 0), ADDRESS_PUBLIC },

	{ V6(127, 0), ADDRESS_PRIVATE },	    /* unspecified and loopback */
	{ V6(96, 0), ADDRESS_RESTRICTED },	    /* IPv4-compatible */
	{ V6(10, 0xfe, 0x80), ADDRESS_RESTRICTED }, /* link-local */
	{ V6(48, 0x00, 0x64, 0xff, 0x9b, 0x00, 0x01), ADDRESS_RESTRICTED }, /* local NAT64 */
	{ V6(32, 0x20, 0x01), ADDRESS_RESTRICTED },			    /* Teredo */
	{ V6(128, 0xfd, 0x00, 0x0e, 0xc2, [14] = 0x02, 0x54), ADDRESS_RESTRICTED }, /* AWS */
	{ V6(128, 0xfd, 0x00, 0x0e, 0xc2, [15] = 0x23), ADDRESS_RESTRICTED },	    /* AWS EKS */
	{ V6(128, 0xfd, 0x20, 0x00, 0xce, [14] = 0x02, 0x54), ADDRESS_RESTRICTED }, /* Google */
	{ V6(128, 0xfd, 0x00, 0x00, 0x42, [15] = 0x42), ADDRESS_RESTRICTED },	    /* Scaleway */
	{ V6(23, 0x20, 0x01), ADDRESS_PRIVATE },
	{ V6(32, 0x20, 0x01, 0x0d, 0xb8), ADDRESS_PRIVATE },
	{ V6(20, 0x3f, 0xff), ADDRESS_PRIVATE },
	{ V6(3, 0x20), ADDRESS_PUBLIC },
};

static struct address from_ipv4(const void *bytes)
{
	struct address address = { { MAPPED_PREFIX } };

	memcpy(address.bytes + IPV4_AT, bytes, 4);
	return address;
}

bool address_parse(struct address *address, const char *text)
{
	struct in_addr ipv4;

	if (inet_pton(AF_INET, text, &ipv4) != 1)
		return inet_pton(AF_INET6, text, address->bytes) == 1;
	*address = from_ipv4(&ipv4);
	return true;
}

bool address_from_socket(struct address *address, const struct sockaddr *socket)
{
	const char *bytes = (const char *)socket;

	if (socket->sa_family == AF_INET)
		*address = from_ipv4(bytes + offsetof(struct sockaddr_in, sin_addr));
	else if (socket->sa_family == AF_INET6)
		memcpy(address->bytes, bytes + offsetof(struct sockaddr_in6, sin6_addr), 16);
	else
		return false;
	return true;
}

void address_format(const struct address *address, char text[ADDRESS_TEXT_BYTES])
{
	static const struct address_range ipv4 = V4(0, 0, 0, 0, 0);

	if (address_range_contains(&ipv4, address))
		inet_ntop(AF_INET, address->bytes + IPV4_AT, text, ADDRESS_TEXT_BYTES);
	else
		inet_ntop(AF_INET6, address->bytes, text, ADDRESS_TEXT_BYTES);
}

bool address_range_parse(struct address_range *range, const char *text)
{
	struct span length = span_of(text);
	AUTO_FREE char *start = span_dup(span_cut(&length, '/'));
	int64_t width = strchr(start, ':') ? 128 : 32, bits = width;

	if (!address_parse(&range->start, start) ||
	    (strchr(text, '/') && !span_to_int(length, &bits)) || bits < 0 || bits > width)
		return false;
	range->bits = (int)(128 - width + bits);
	return true;
}

bool address_range_contains(const struct address_range *range, const struct address *address)
{
	int whole = range->bits / 8, spare = range->bits % 8;

	return memcmp(range->start.bytes, address->bytes, (size_t)whole) == 0 &&
	       (!spare || (range->start.bytes[whole] ^ address->bytes[whole]) >> (8 - spare) == 0);
}

/* An address that a gateway turns into IPv4 is as trusted as that IPv4 address. */
static struct address unwrap(const struct address *address)
{
	static const struct address_range nat64 = V6(96, 0x00, 0x64, 0xff, 0x9b);
	static const struct address_range six_to_four = V6(16, 0x20, 0x02);

	if (address_range_contains(&nat64, address))
		return from_ipv4(address->bytes + IPV4_AT);
	if (address_range_contains(&six_to_four, address))
		return from_ipv4(address->bytes + 2);
	return *address;
}

enum address_class address_classify(const struct address *address)
{
	struct address unwrapped = unwrap(address);

	FOR_EACH(row, classes)
		if (address_range_contains(&row->range, &unwrapped))
			return row->class;
	return ADDRESS_PRIVATE;
}

bool address_is_loopback(const struct address *address)
{
	static const struct address_range ipv4 = V4(127, 0, 0, 0, 8), ipv6 = V6(128, [15] = 1);

	return address_range_contains(&ipv4, address) || address_range_contains(&ipv6, address);
}

bool address_is_admitted(const struct address *address, enum address_class reach,
			 const struct strlist *ranges)
{
	struct address_range range;

	if (address_classify(address) <= reach)
		return true;
	for (size_t i = 0; i < ranges->count; i++)
		if (address_range_parse(&range, ranges->items[i]) &&
		    address_range_contains(&range, address))
			return true;
	return false;
}

bool host_is_within(const char *host, const char *domain)
{
	size_t host_len = strlen(host), domain_len = strlen(domain);
	struct address address;

	if (host_len <= domain_len)
		return strcmp(host, domain) == 0;
	return span_ends(span_of(host), domain) && host[host_len - domain_len - 1] == '.' &&
	       !address_parse(&address, host);
}

bool host_is_loopback(const char *host)
{
	struct address address;

	return address_parse(&address, host) ? address_is_loopback(&address)
					     : host_is_within(host, "localhost");
}
