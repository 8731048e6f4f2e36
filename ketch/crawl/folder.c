#include "ketch/crawl/folder.h"

#include "base/alloc.h"
#include "base/document.h"
#include "ketch/crawl/spelling.h"

#define LANGUAGES "ar cs de en es fr it ja ko nl pl pt ru tr uk vi zh"

static char *parent_of(struct span path)
{
	size_t len = path.len - span_ends(path, "/");

	while (len > 1 && path.data[len - 1] != '/')
		len--;
	return xstrndup(path.data, MAX(len, 1));
}

/* Such as en, pt-BR, stable, v2 or 3.12. */
static bool names_edition(struct span part)
{
	struct span number = span_after(part, span_starts(part, "v"));
	size_t len = 0;

	while (len < number.len && (ascii_is_digit(number.data[len]) ||
				    (len && (number.data[len] == '.' || number.data[len] == 'x'))))
		len++;
	return (len && len == number.len) ||
	       span_is_among(part, "current dev latest main master next stable") ||
	       (span_is_among(span_first(part, 2), LANGUAGES) &&
		(part.len == 2 || (part.len <= strlen("zh-hans") && strchr("-_", part.data[2]))));
}

/* What is left of a path after the parts that name a language or a version. */
static struct span after_editions(struct span rest)
{
	for (struct span next = rest; next.len && names_edition(span_cut(&next, '/'));)
		rest = next;
	return rest;
}

char *folder_guess(const struct url *seed)
{
	const char *last = strrchr(seed->path, '/') + 1;

	if (strchr(last, '.') && !names_edition(span_of(last)))
		return parent_of(span_of(seed->path));
	return xasprintf("%s%s", seed->path, *last ? "/" : "");
}

bool folder_holds(const char *folder, const char *path)
{
	return span_starts(span_of(path), folder) ||
	       span_equals(span_first(span_of(folder), strlen(folder) - 1), path);
}

static bool has_link_below(const struct url *page, const char *folder, struct span links)
{
	AUTO_FREE char *start = xasprintf("%s%s", page->origin, folder);

	for (struct link link; document_next_link(&links, &link);)
		if (span_starts(link.url, start) && link.url.len > strlen(start) &&
		    link.url.data[strlen(start)] != '?')
			return true;
	return false;
}

char *folder_settle(const struct url *seed, const struct url *answered, struct span links)
{
	AUTO_FREE char *typed = folder_guess(seed), *folder = folder_guess(answered);

	/* A redirect to the first chapter leaves the folder as it was. One to an edition narrows
	 * it. */
	if (span_starts(span_of(folder), typed) && strcmp(folder, typed) != 0)
		return xstrndup(folder,
				strlen(folder) -
					after_editions(span_of(folder + strlen(typed))).len);
	if (span_starts(span_of(seed->path), folder) || strlen(folder) < strlen(answered->path) ||
	    has_link_below(answered, folder, links))
		return TAKE(folder);
	return parent_of(span_of(folder));
}

bool folder_starts_at(const char *folder, const char *path)
{
	struct span whole = span_first(span_of(path), spelling_folder_len(span_of(path)));

	return !after_editions(span_after(whole, strlen(folder))).len;
}

bool path_names_source(const char *path)
{
	return strstr(path, "/_sources/") || strstr(path, "/_modules/") ||
	       strstr(path, "/src-html/") || span_ends(span_of(path), ".rs.html") ||
	       span_ends(span_of(path), "/llms-full.txt");
}
