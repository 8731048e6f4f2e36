/* The front only cuts an import into lines. A parser reads them, and what it makes is judged here.
 */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "ketch/loop/io.h"
#include "ketch/ops/cache/cache.h"
#include "ketch/ops/pages/handle.h"
#include "ketch/ops/search/libraries.h"
#include "ketch/ops/transfer/transfer.h"
#include "ketch/supervisor/parser.h"

/* Lines are parsed together up to this size. A longer one goes alone. */
#define BATCH_BYTES (512 * KIB)

/* One that the export under way has declared. */
struct library {
	struct library_entry entry;
	char *host;
	int64_t taken; /* pages */
};

struct import {
	struct transfer *transfer;
	int64_t line_number;
	bool has_begun, is_within; /* any export; one that has not ended */
	int64_t page_lines, cut_exports;
	struct library *libraries;
	size_t library_count, library_capacity;
};

static void forget_libraries(struct import *import)
{
	for (; import->library_count; import->library_count--) {
		library_entry_release(&import->libraries[import->library_count - 1].entry);
		free(import->libraries[import->library_count - 1].host);
	}
}

static void import_release(struct import *import)
{
	forget_libraries(import);
	free(import->libraries);
}
DEFINE_AUTO_RELEASE(import)

static bool pass_over(struct import *import, const char *problem)
{
	import->transfer->unsound++;
	transfer_warn(import->transfer, "line %" PRId64 ": %s", import->line_number, problem);
	return true;
}

/* Without "www.". NULL unless the text is a URL without a password. */
static char *host_of(const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!text || !url_parse(&url, text, &ignored) || url.credentials)
		return NULL;
	return xstrdup(host_without_www(url.host));
}

/* As ketch writes one, so that it holds nothing but what its parts show. */
static bool is_plain_url(const char *text)
{
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	for (const char *c = text; c && *c; c++)
		if (*c <= ' ' || *c > '~')
			return false;
	return text && url_parse(&url, text, &ignored) && !url.credentials;
}

static bool are_sound(const struct records *hops)
{
	struct address address;

	for (size_t i = 0; i < hops->count; i++) {
		const struct hop *hop = (const struct hop *)hops->items + i;

		if (!is_plain_url(hop->url) ||
		    (hop->address && !address_parse(&address, hop->address)))
			return false;
	}
	return true;
}

/* Else it could take the place of another URL's page, or of a robots.txt. */
static bool fits_its_url(const struct exported_page *exported, struct digest *key)
{
	if (strspn(exported->key, "0123456789abcdef") != PAGE_KEY_BYTES)
		return false;
	memcpy(key->hex, exported->key, sizeof(key->hex));
	return strcmp(handle_mark_key(*key, exported->page.url).hex, exported->key) == 0;
}

static void drop_unless_url(char **text)
{
	if (!is_plain_url(*text))
		free(TAKE(*text));
}

/* With the site's own validators, a forged text would be confirmed by the site for ever. */
static void withhold_trust(struct page *page)
{
	free(TAKE(page->etag));
	free(TAKE(page->last_modified));
	page->fetched_at_ms = MIN(page->fetched_at_ms, wall_clock_ms());
	drop_unless_url(&page->capture_url);
	drop_unless_url(&page->doc.canonical_url);
	drop_unless_url(&page->doc.forward_url);
}

static struct library *find_library(const struct import *import, const char *name)
{
	for (size_t i = 0; i < import->library_count; i++)
		if (strcmp(import->libraries[i].entry.name, name) == 0)
			return &import->libraries[i];
	return NULL;
}

/* One whose name is taken here loses its host, and its pages are stored without it. */
static bool put_library(struct import *import, struct library *library, const char *key,
			struct error *err)
{
	struct library_put put = { library->entry, (char *)key };

	put.entry.is_complete &= !key && library->taken >= library->entry.pages;
	if (cache_call_or_fail(&library_put_type, &put, err)) {
		strset_add(&import->transfer->libraries, library->entry.name);
		return true;
	}
	free(TAKE(library->host));
	return err->kind == ERROR_VALIDATION && pass_over(import, err->message);
}

static bool join_libraries(struct import *import, const struct exported_page *exported,
			   struct error *err)
{
	AUTO_FREE char *host = host_of(page_final_url(&exported->page));

	for (size_t i = 0; i < exported->libraries.count; i++) {
		struct library *library = find_library(import, exported->libraries.items[i]);

		if (!library || !library->host)
			continue;
		if (strcmp(library->host, host) != 0)
			pass_over(import, "the page is not on the host of its library");
		else if (put_library(import, library, exported->key, err))
			library->taken++;
		else
			return false;
	}
	return true;
}

static bool store_page(struct transfer *transfer, const struct digest *key, const struct page *page,
		       bool *is_there, struct error *err)
{
	AUTO(page) struct page own = { 0 };

	*is_there = true;
	if (cache_get(&(struct page_get){ (char *)key->hex }, &own) &&
	    own.fetched_at_ms >= page->fetched_at_ms) {
		transfer->known++;
	} else if (cache_put_or_fail(transfer->client->config, key, page, err)) {
		transfer->pages++;
	} else if (err->kind == ERROR_VALIDATION) {
		*is_there = false;
		transfer->refused++;
		transfer_warn(transfer, "%s: %s", page->url, err->message);
	} else {
		return false;
	}
	return true;
}

static bool take_page(struct import *import, struct exported_page *exported, struct error *err)
{
	struct page *page = &exported->page;
	struct digest key;
	bool is_there;

	import->page_lines++;
	if (!is_plain_url(page->url) || !are_sound(&page->hops) || !are_sound(&page->sources))
		return pass_over(import, "the page has a URL or an address that is not valid");
	if (!fits_its_url(exported, &key))
		return pass_over(import, "the page's key is not that of its URL");
	withhold_trust(page);
	return !transfer_admits(import->transfer, page) ||
	       (store_page(import->transfer, &key, page, &is_there, err) &&
		(!is_there || join_libraries(import, exported, err)));
}

static bool take_library(struct import *import, struct library_entry *entry)
{
	AUTO(error) struct error problem = { 0 };

	if (!library_check_name(entry->name, &problem))
		return pass_over(import, problem.message);
	if (!is_plain_url(entry->root) || !is_plain_url(entry->seed))
		return pass_over(import, "the library has a URL that is not valid");
	if (import->library_count == LIBRARIES_MAX)
		return pass_over(import, "the export passes the limit of 1,000 libraries");
	import->libraries = xgrow(import->libraries, &import->library_capacity,
				  import->library_count, sizeof(*import->libraries));

	char *host = host_of(entry->root);

	import->libraries[import->library_count++] = (struct library){ TAKE(*entry), host };
	return true;
}

/* A library is complete only once all of its pages have come. */
static bool take_end(struct import *import, int64_t page_count, struct error *err)
{
	import->is_within = false;
	import->cut_exports += import->page_lines < page_count;
	for (size_t i = 0; i < import->library_count; i++) {
		struct library *library = &import->libraries[i];

		if (library->host && library->taken && !put_library(import, library, NULL, err))
			return false;
	}
	return true;
}

static bool take_head(struct import *import, int64_t format, struct error *err)
{
	import->cut_exports += import->is_within;
	import->has_begun = import->is_within = true;
	import->page_lines = 0;
	forget_libraries(import);
	return format == EXPORT_FORMAT ||
	       fail(err, ERROR_VALIDATION, "a newer ketch wrote it (format %" PRId64 "); upgrade",
		    format);
}

static bool fail_as_foreign(struct error *err)
{
	return fail(
		err, ERROR_VALIDATION,
		"it is not an export of a cache, which is lines of JSON in UTF-8; unpack it or save it as UTF-8, or make one with: ketch cache export");
}

static bool take_line(struct import *import, struct export_line *line, struct error *err)
{
	import->line_number++;
	if (line->format)
		return take_head(import, line->format, err);
	if (!line->problem && !line->is_end && !line->page.count && !line->library.count)
		return true;
	if (!import->has_begun)
		return fail_as_foreign(err);
	if (line->problem || !import->is_within)
		return pass_over(import, line->problem ?: "it follows the end of the export");
	if (line->is_end)
		return take_end(import, line->page_count, err);
	return line->page.count ? take_page(import, line->page.items, err)
				: take_library(import, line->library.items);
}

static bool take_lines(struct import *import, struct span text, struct error *err)
{
	AUTO(export_read) struct export_read request = { 0 };
	AUTO(export_lines) struct export_lines read = { 0 };

	buf_add_span(&request.text, text);
	if (!parser_call(&extract_parser,
			 &(struct request){ &export_read_type, &request, &export_lines_type },
			 &read, err))
		return fail_within(err, "from line %" PRId64, import->line_number + 1);
	for (size_t i = 0; i < read.lines.count; i++)
		if (!take_line(import, (struct export_line *)read.lines.items + i, err))
			return false;
	return true;
}

/* The first whole lines, as many as go together. */
static struct span next_batch(struct span text)
{
	size_t len = 0;

	for (int count = 0; count < EXPORT_LINES_AT_ONCE; count++) {
		const char *end = memchr(text.data + len, '\n', text.len - len);

		if (!end || (len && end - text.data > BATCH_BYTES))
			break;
		len = (size_t)(end + 1 - text.data);
	}
	return span_first(text, len);
}

static bool take_all(struct import *import, int fd, struct error *err)
{
	AUTO(buf) struct buf text = { 0 };

	for (bool has_more = true; has_more;) {
		size_t old_len = text.len;

		if (!io_read_past(fd, (int64_t)old_len + BATCH_BYTES, &text, err))
			return false;
		has_more = text.len > old_len + BATCH_BYTES;
		if (text.len >= BODY_MAX_BYTES)
			return fail(err, ERROR_VALIDATION,
				    "line %" PRId64 " passes the limit of 256 MiB",
				    import->line_number + 1);
		if (!has_more && text.len && text.data[text.len - 1] != '\n')
			buf_add_char(&text, '\n');
		if (!span_find(span_after(buf_span(&text), old_len), "\n"))
			continue;

		struct span rest = buf_span(&text);

		for (struct span batch; (batch = next_batch(rest)).len;
		     rest = span_after(rest, batch.len))
			if (!take_lines(import, batch, err))
				return false;
		memmove(text.data, rest.data, rest.len);
		buf_set_len(&text, rest.len);
	}
	return true;
}

bool transfer_import(struct transfer *transfer, int fd, struct error *err)
{
	AUTO(import) struct import import = { transfer };
	int64_t unsound_before = transfer->unsound;

	if (!take_all(&import, fd, err))
		return false;
	if (!import.has_begun)
		return fail_as_foreign(err);
	if (transfer->unsound > unsound_before)
		return fail(err, ERROR_VALIDATION,
			    "%" PRId64 " line(s) could not be used, and the rest were imported",
			    transfer->unsound - unsound_before);
	return !(import.is_within || import.cut_exports) ||
	       fail(err, ERROR_VALIDATION,
		    "it is cut short, and what was there was imported; export it again");
}
