#include "extract/content/links.h"

struct span link_site(struct span target)
{
	const char *slash =
		target.len ? memchr(target.data, '/', MIN(target.len, sizeof("https:"))) : NULL;

	if (!slash || slash + 1 == target.data + target.len || slash[1] != '/')
		return (struct span){ 0 };
	target = span_after(target, slash + 2 - target.data);
	target = span_without_prefix(target, "www.");
	return span_cut(&target, '/');
}

struct span link_path(struct span target)
{
	struct span host = link_site(target);

	return host.len ? span_after(target, host.data + host.len - target.data) : target;
}

bool link_leaves_site(struct span target, struct span site)
{
	struct span host = link_site(target);

	if (host.len && (host.len != site.len || memcmp(host.data, site.data, site.len) != 0))
		return true;
	return span_ends(target, ".pdf");
}
