/* The address classifier and the private-address rule, as pure functions. Nothing connects. */
#include "tests/unit/unit.h"

#include <arpa/inet.h>

#include "base/address.h"
#include "ketch/policy/reach.h"

static void expect_class(enum address_class class, const char *addresses)
{
	AUTO(strlist) struct strlist list = { 0 };
	struct address address;

	strlist_add_split(&list, span_of(addresses), ' ');
	for (size_t i = 0; i < list.count; i++)
		if (!address_parse(&address, list.items[i]) || address_classify(&address) != class)
			fail_msg("%s is not of class %d", list.items[i], class);
}

static void public_addresses(void **state)
{
	expect_class(
		ADDRESS_PUBLIC,
		"1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 "
		"128.0.0.0 168.63.129.17 169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 "
		"192.0.1.0 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255 "
		"2001:200:: 2001:db9:: 2600::1 3fff:1000:: ::ffff:11.0.0.1 64:ff9b::b00:1 2002:b00:1::");
}

static void private_addresses(void **state)
{
	expect_class(
		ADDRESS_PRIVATE,
		"0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 "
		"127.0.0.1 127.255.255.255 172.16.0.0 172.31.255.255 192.0.0.9 192.0.2.1 "
		"192.88.99.1 192.168.0.0 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1 "
		"224.0.0.1 240.0.0.0 255.255.255.255 :: ::1 fc00:: fdff::1 fec0::1 ff02::1 100::1 "
		"100:0:0:1::1 2001:2::1 2001:1ff:: 2001:db8::1 3fff:fff:: 4000:: 5f00::1 "
		"::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:1::");
}

static void restricted_addresses(void **state)
{
	expect_class(ADDRESS_RESTRICTED,
		     "169.254.0.0 169.254.169.254 169.254.170.2 169.254.255.255 168.63.129.16 "
		     "100.100.100.200 192.0.0.192 fe80::1 febf::1 fd00:ec2::254 fd00:ec2::23 "
		     "fd20:ce::254 fd00:42::42 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe "
		     "2002:a9fe:a9fe:: 64:ff9b:1::1 ::10.0.0.1 2001::1");
}

static void ranges_agree_with_arithmetic(void **state)
{
	unsigned seed = 1;

	for (int i = 0; i < 10000; i++) {
		uint32_t start = (uint32_t)rand_r(&seed) * 2, bits = (uint32_t)rand_r(&seed) % 33;
		uint32_t other = start ^ 1U << rand_r(&seed) % 32;
		AUTO_FREE char *cidr =
			xasprintf("%s/%u", inet_ntoa((struct in_addr){ htonl(start) }), bits);
		struct address_range range;
		struct address address;

		assert_true(address_range_parse(&range, cidr));
		assert_true(address_parse(&address, inet_ntoa((struct in_addr){ htonl(other) })));
		assert_int_equal(address_range_contains(&range, &address),
				 (uint64_t)(start ^ other) >> (32 - bits) == 0);
	}
}

static bool permits(const struct reach *reach, const char *text, const char *address)
{
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error err = { 0 };

	assert_true(url_parse(&url, text, &err));
	return reach_check(reach, &url, address, &err);
}

static void a_named_host_may_be_private_until_it_is_seen_public(void **state)
{
	struct reach reach = { .mode = PRIVATE_NAMED };
	AUTO(url) struct url url = { 0 };
	AUTO(error) struct error err = { 0 };

	assert_true(url_parse(&url, "http://wiki.test/", &err));
	reach_trust(&reach, &url);
	assert_true(permits(&reach, "https://WIKI.test./x", "10.0.0.1"));
	assert_false(permits(&reach, "http://wiki.test:8080/", "10.0.0.1"));
	assert_false(permits(&reach, "http://wiki.test/", "169.254.169.254"));
	reach_learn(&reach, &url, "11.0.0.1");
	assert_false(permits(&reach, "http://wiki.test/", "10.0.0.1"));
	reach_release(&reach);
}

static void metadata_needs_an_entry_even_when_all_is_allowed(void **state)
{
	struct reach reach = { .mode = PRIVATE_ALLOW };

	assert_true(permits(&reach, "http://10.0.0.1/", NULL));
	assert_false(permits(&reach, "http://0xa9fea9fe/", NULL));
	assert_false(permits(&reach, "http://Metadata.Google.Internal./", NULL));
	strlist_add(&reach.allowed_ranges, "169.254.169.0/24");
	assert_true(permits(&reach, "http://0xa9fea9fe/", NULL));
	assert_false(permits(&reach, "http://169.254.170.2/", NULL));
	reach_release(&reach);
}

UNIT_TESTS(cmocka_unit_test(public_addresses), cmocka_unit_test(private_addresses),
	   cmocka_unit_test(restricted_addresses), cmocka_unit_test(ranges_agree_with_arithmetic),
	   cmocka_unit_test(a_named_host_may_be_private_until_it_is_seen_public),
	   cmocka_unit_test(metadata_needs_an_entry_even_when_all_is_allowed))
