#include "ketch/crawl/scope.h"

#include "base/alloc.h"
#include "base/uri.h"

bool scope_init(struct scope *scope, const char *host, const struct strlist *allow,
		const struct strlist *deny, struct error *err)
{
	*scope = (struct scope){ .allow = allow,
				 .deny_sources = deny,
				 .deny = xcalloc(deny->count, sizeof(*scope->deny)) };
	scope_move(scope, host);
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
	free(scope->host);
	*scope = (struct scope){ 0 };
}

static const char *without_www(const char *host)
{
	return span_starts(span_of(host), "www.") ? host + strlen("www.") : host;
}

void scope_move(struct scope *scope, const char *host)
{
	free(scope->host);
	scope->host = xstrdup(without_www(host));
}

bool scope_has_host(const struct scope *scope, const struct url *url)
{
	return strcmp(without_www(url->host), scope->host) == 0;
}

bool scope_test_deny(const struct scope *scope, const struct url *url, bool *is_denied,
		     struct error *err)
{
	const char *too_slow = NULL;

	*is_denied = false;
	for (size_t i = 0; i < scope->deny_count && !*is_denied; i++) {
		enum pattern_result result = pattern_find(&scope->deny[i], span_of(url->text), 0);

		*is_denied = result == PATTERN_FOUND;
		too_slow = result == PATTERN_GAVE_UP ? scope->deny_sources->items[i] : too_slow;
	}
	return *is_denied || !too_slow ||
	       fail_widely(
		       err, EXTENT_RUN, ERROR_VALIDATION,
		       "the pattern \"%s\" of --deny passed its match limit on %s; simplify it, above all where a repeat holds another",
		       too_slow, url->text);
}

/* People type /café, and the URL has /caf%C3%A9. */
bool scope_allows(const struct scope *scope, const struct url *url)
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
