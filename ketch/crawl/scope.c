#include "ketch/crawl/scope.h"

#include "base/alloc.h"
#include "base/uri.h"

bool scope_init(struct scope *scope, const char *host, const struct strlist *allow,
		const struct strlist *deny, struct error *err)
{
	*scope = (struct scope){ .allow = allow,
				 .deny = xcalloc(deny->count, sizeof(*scope->deny)) };
	strlist_add(&scope->hosts, host);
	for (size_t i = 0; i < deny->count; i++)
		if (!pattern_compile(&scope->deny[scope->deny_count++], deny->items[i], err))
			return fail_within(err, "invalid deny pattern \"%s\"", deny->items[i]);
	return true;
}

void scope_release(struct scope *scope)
{
	for (size_t i = 0; i < scope->deny_count; i++)
		pattern_release(&scope->deny[i]);
	free(scope->deny);
	strlist_release(&scope->hosts);
	*scope = (struct scope){ 0 };
}

static const char *without_www(const char *host)
{
	return span_starts(span_of(host), "www.") ? host + strlen("www.") : host;
}

void scope_move(struct scope *scope, const char *host)
{
	if (strcmp(without_www(host), without_www(scope->hosts.items[0])) != 0)
		strlist_release(&scope->hosts);
	if (!strlist_contains(&scope->hosts, host))
		strlist_add(&scope->hosts, host);
}

bool scope_has_host(const struct scope *scope, const struct url *url)
{
	return strlist_contains(&scope->hosts, url->host);
}

bool scope_denies(const struct scope *scope, const struct url *url)
{
	for (size_t i = 0; i < scope->deny_count; i++)
		if (pattern_find(&scope->deny[i], span_of(url->text), 0) != PATTERN_ABSENT)
			return true;
	return false;
}

/* People type /café, and the URL has /caf%C3%A9. */
static bool allows(const struct scope *scope, const struct url *url)
{
	AUTO(buf) struct buf plain = { 0 };

	if (!scope->allow->count)
		return true;
	uri_add_unescaped(&plain, span_of(url->path));
	for (size_t i = 0; i < scope->allow->count; i++)
		if (strstr(url->path, scope->allow->items[i]) ||
		    span_find(buf_span(&plain), scope->allow->items[i]))
			return true;
	return false;
}

bool scope_admits(const struct scope *scope, const struct url *url)
{
	return scope_has_host(scope, url) && !scope_denies(scope, url) && allows(scope, url);
}

bool url_names_media(const struct url *url)
{
	static const char *const extensions[] = {
		"7z",	"apk",	"avi",	"avif", "bmp",	 "bz2", "deb",	"dmg",	"doc",	"docx",
		"epub", "exe",	"flac", "gif",	"gz",	 "ico", "iso",	"jar",	"jpeg", "jpg",
		"m4a",	"mkv",	"mov",	"mp3",	"mp4",	 "msi", "ogg",	"otf",	"png",	"ppt",
		"pptx", "rar",	"rpm",	"svg",	"tar",	 "tgz", "tif",	"tiff", "ttf",	"wav",
		"webm", "webp", "whl",	"woff", "woff2", "xls", "xlsx", "xz",	"zip",	"zst",
	};
	const char *dot = strrchr(url->path, '.');

	FOR_EACH(extension, extensions)
		if (dot && strcasecmp(dot + 1, *extension) == 0)
			return true;
	return false;
}

/* Parameters of one name keep their order, which may mean something. */
static int compare_parameters(const void *first, const void *second)
{
	struct span a = *(const struct span *)first, b = *(const struct span *)second;
	struct span a_name = span_cut(&a, '='), b_name = span_cut(&b, '=');
	int order = memcmp(a_name.data, b_name.data, MIN(a_name.len, b_name.len));

	if (order)
		return order;
	if (a_name.len != b_name.len)
		return a_name.len < b_name.len ? -1 : 1;
	return (a_name.data > b_name.data) - (a_name.data < b_name.data);
}

static void normalize_escapes(struct url *url)
{
	AUTO_FREE char *text = strchr(url->text, '%') ? uri_normalize(span_of(url->text)) : NULL;
	AUTO(error) struct error ignored = { 0 };
	struct url normal;

	if (!text || !url_parse(&normal, text, &ignored))
		return;
	normal.credentials = TAKE(url->credentials);
	url_release(url);
	*url = normal;
}

void url_normalize(struct url *url)
{
	normalize_escapes(url);
	if (!url->query)
		return;

	AUTO_FREE char *old = TAKE(url->query);
	AUTO_FREE struct span *parameters = xcalloc(strlen(old), sizeof(*parameters));
	struct buf query = { 0 };
	size_t count = 0;

	for (struct span rest = span_of(old); rest.len;) {
		parameters[count] = span_cut(&rest, '&');
		count += parameters[count].len && !span_starts(parameters[count], "utm_");
	}
	sort_array(parameters, count, sizeof(*parameters), compare_parameters);
	for (size_t i = 0; i < count; i++)
		buf_addf(&query, "%s%.*s", i ? "&" : "", SPAN_ARGS(parameters[i]));
	url->query = query.data;
	free(url->text);
	url->text =
		xasprintf("%s%s%s%s", url->origin, url->path, count ? "?" : "", buf_string(&query));
}
