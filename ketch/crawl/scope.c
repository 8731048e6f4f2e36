#include "ketch/crawl/scope.h"

#include "base/alloc.h"
#include "base/format.h"
#include "base/uri.h"
#include "ketch/crawl/folder.h"
#include "ketch/loop/task.h"
#include "ketch/ops/browser/relay_headers.h"
#include "ketch/ops/convert/matching.h"
#include "ketch/options/option.h"

const char *const scope_names[] = { "host", "folder", "domain", NULL };

bool scope_init(struct scope *scope, const char *host, const struct strlist *allow,
		const struct strlist *deny, struct error *err)
{
	AUTO(match_reply) struct match_reply reply = { 0 };

	*scope = (struct scope){ .allow = allow, .deny = deny };
	scope_move(scope, host);
	if (!deny->count || matching_try(deny, &(struct buf){ 0 }, &reply, err))
		return true;
	return err->kind == ERROR_VALIDATION && fail_within(err, "invalid deny pattern");
}

void scope_release(struct scope *scope)
{
	free(scope->host);
	free(scope->folder);
	strset_release(&scope->sites);
	strset_release(&scope->roots);
	*scope = (struct scope){ 0 };
}

void scope_move(struct scope *scope, const char *host)
{
	free(scope->host);
	scope->host = xstrdup(host_without_www(host));
}

const char *scope_site(const struct scope *scope, const char *host)
{
	return scope->kind == SCOPE_DOMAIN ? host_site(host) : host_without_www(host);
}

char *scope_root(const struct url *url, const char *folder)
{
	return xasprintf("%s%s", host_without_www(url->host), folder);
}

void scope_add_root(struct scope *scope, const char *root)
{
	AUTO_FREE char *host = xstrndup(root, strcspn(root, "/"));

	strset_add(&scope->sites, scope->kind == SCOPE_DOMAIN ? host_site(host) : host);
	strset_add(&scope->roots, root);
}

bool scope_has_host(const struct scope *scope, const struct url *url)
{
	return strcmp(host_without_www(url->host), scope->host) == 0 ||
	       strset_contains(&scope->sites, scope_site(scope, url->host));
}

/* /docs lies in /docs/. */
static bool lies_under_root(const struct scope *scope, const struct url *url)
{
	AUTO_FREE char *root = xasprintf("%s%s/", host_without_www(url->host), url->path);

	for (char *slash; (slash = strrchr(root, '/')); *slash = '\0') {
		slash[1] = '\0';
		if (strset_contains(&scope->roots, root))
			return true;
	}
	return false;
}

bool scope_has_folder(const struct scope *scope, const struct url *url)
{
	if (scope->kind == SCOPE_FOLDER)
		return lies_under_root(scope, url);
	return !scope->folder || folder_holds(scope->folder, url->path);
}

bool scope_screen(const struct scope *scope, const struct buf *urls, struct strset *passed,
		  struct error *err)
{
	AUTO(match_reply) struct match_reply reply = { 0 };
	struct span rest = buf_span(urls), line;

	if (urls->len && !matching_try(scope->deny, urls, &reply, err)) {
		err->extent = EXTENT_RUN;
		return fail_within(err, "cannot try the patterns of %s", option_name("deny"));
	}
	for (size_t i = 0; span_next_line(&rest, &line); i++) {
		AUTO_FREE char *url = span_dup(line);

		if (i == reply.found.len)
			return fail_widely(
				err, EXTENT_RUN, ERROR_VALIDATION,
				"the pattern \"%s\" of %s passed its match limit on %s; simplify it, and avoid repeats inside repeats, such as (a+)+",
				scope->deny->items[MIN((size_t)reply.too_slow,
						       scope->deny->count - 1)],
				option_name("deny"), url);
		if (!reply.found.data[i])
			strset_add(passed, url);
		task_give_way();
	}
	return true;
}

bool scope_test_deny(const struct scope *scope, const struct url *url, bool *is_denied,
		     struct error *err)
{
	AUTO(strset) struct strset passed = { 0 };
	AUTO(buf) struct buf line = { 0 };

	if (scope->deny->count)
		buf_add_string(&line, url->text);

	bool is_known = scope_screen(scope, &line, &passed, err);

	*is_denied = line.len && !passed.count;
	return is_known;
}

/* People type /café, and the URL has /caf%C3%A9. */
bool scope_allows(const struct scope *scope, const struct url *url)
{
	AUTO(buf) struct buf plain = { 0 };

	if (!scope->allow->count)
		return true;
	uri_add_unescaped(&plain, span_of(url->path));
	uri_add_unescaped(&plain, span_of(strchr(url->text, '#')));
	for (size_t i = 0; i < scope->allow->count; i++)
		if (strstr(url->path, scope->allow->items[i]) ||
		    span_find(buf_span(&plain), scope->allow->items[i]))
			return true;
	return false;
}

bool url_names_media(const struct url *url, bool reads_documents)
{
	static const char extensions[] =
		"7z apk avi avif bmp bz2 deb dmg doc exe flac gif gz ico iso jar jpeg "
		"jpg m4a mkv mov mp3 mp4 msi ogg otf png ppt rar rpm svg tar tgz tif tiff "
		"ttf wav webm webp whl woff woff2 xls xz zip zst";
	const char *dot = strrchr(url->path, '.');
	const struct document_format *format =
		format_expected(format_type_of_path(span_of(url->path)), NULL);

	/* A page that shows a notebook may have its name, so only a binary format is known by that.
	 */
	if (format)
		return format->is_document && format->is_binary && !reads_documents;
	return dot && span_is_among_nocase(span_of(dot + 1), extensions);
}
