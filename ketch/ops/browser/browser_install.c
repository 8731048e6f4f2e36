#include "ketch/ops/browser/browser_install.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/folder.h"
#include "ipc/tables.h"
#include "ipc/unzip.h"
#include "ketch/common/paths.h"
#include "ketch/ops/net/web.h"
#include "ketch/supervisor/parser.h"

#ifdef __aarch64__
#define PLATFORM "linux-arm64"
#else
#define PLATFORM "linux64"
#endif
#define PRODUCT "chrome-headless-shell"
#define FOLDER PRODUCT "-" PLATFORM
#define INDEX_PATH "/chrome-for-testing/last-known-good-versions-with-downloads.json"
#define UNZIP_TIMEOUT_MS (5 * MINUTE_MS)

enum { VERSION_TABLE, DOWNLOAD_TABLE };

void edition_release(struct edition *edition)
{
	free(edition->version);
	url_release(&edition->archive);
}

/* No checksum is published, so TLS alone vouches for the program. */
static bool check_encrypted(void *unused, const struct url *url, struct error *err)
{
	return url->secure ||
	       fail(err, ERROR_PRECONDITION,
		    "refused to get the browser from %s, which is not encrypted; config chrome_for_testing_url must lead to https",
		    url->text);
}

static bool download(struct client *client, const struct url *url, struct buf *body,
		     struct error *err)
{
	struct web_request request = { PURPOSE_DOWNLOAD, url, "*/*", .guard = { check_encrypted } };
	AUTO(web_response) struct web_response response = { 0 };

	if (!check_encrypted(NULL, url, err) || !web_get(client, &request, &response, err))
		return false;
	*body = TAKE(response.reply.body);
	return response.reply.status == 200 ||
	       fail(err, ERROR_UPSTREAM, "HTTP %d for %s; try again later",
		    (int)response.reply.status, url->text);
}

static void add_table(struct tables_request *request, const char *rows, const char *columns)
{
	struct table_spec *spec = records_add(&request->tables, sizeof(*spec));

	spec->rows = xstrdup(rows);
	strlist_add_split(&spec->columns, span_of(columns), ' ');
}

static bool read_index(struct client *client, struct tables_reply *index, struct error *err)
{
	AUTO(tables_request) struct tables_request request = { REPLY_JSON };
	struct span base = span_of(config_string(client->config, "chrome_for_testing_url"));
	AUTO_FREE char *address =
		xasprintf("%.*s" INDEX_PATH, SPAN_ARGS(span_without_suffix(base, "/")));
	AUTO(url) struct url url = { 0 };

	add_table(&request, "/channels/Stable", "/version");
	add_table(&request, "/channels/Stable/downloads/" PRODUCT "/*", "/platform /url");
	return config_check(client->config, "chrome_for_testing_url", err) &&
	       url_parse(&url, address, err) && download(client, &url, &request.body, err) &&
	       (parser_call(&extract_parser,
			    &(struct request){ &tables_request_type, &request, &tables_reply_type },
			    index, err) ||
		fail_within(err, "%s", url.text));
}

bool browser_find_edition(struct client *client, struct edition *edition, struct error *err)
{
	AUTO(tables_reply) struct tables_reply index = { 0 };
	const char *version = "", *archive = NULL;

	if (!read_index(client, &index, err))
		return false;
	for (size_t i = 0; i < index.rows.count; i++) {
		const struct row *row = (const struct row *)index.rows.items + i;

		if (row->table == VERSION_TABLE)
			version = row_cell(row, 0);
		else if (strcmp(row_cell(row, 0), PLATFORM) == 0)
			archive = row_cell(row, 1);
	}
	edition->version = xstrndup(version, strspn(version, "0123456789."));
	return (archive && url_parse(&edition->archive, archive, err)) ||
	       fail(err, ERROR_UPSTREAM,
		    "Chrome for Testing offers no headless shell for " PLATFORM
		    "; install your distribution's Chromium, and name it in config browser");
}

static bool unzip(const struct unzip_request *archive, const char *folder, struct error *err)
{
	static const struct record_type *const replies[] = { &done_type, &failure_type, NULL };
	static struct service unzipper = { "ketch-unzip", replies };

	service_set_argument(&unzipper, folder);
	return service_call(
		&unzipper,
		&(struct request){ &unzip_request_type, archive, &done_type, UNZIP_TIMEOUT_MS },
		NULL, err);
}

static bool move_into_place(const char *staging, const char *home, struct error *err)
{
	AUTO_FREE char *unpacked = xasprintf("%s/" FOLDER, staging);
	AUTO_FREE char *program = xasprintf("%s/" PRODUCT, unpacked);
	AUTO_FREE char *installed = xasprintf("%s/" FOLDER, home);
	AUTO_FREE char *replaced = xasprintf("%s/replaced", staging);
	struct stat status;

	if (lstat(program, &status) < 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
		return fail(err, ERROR_UPSTREAM,
			    "the archive holds no program " FOLDER "/" PRODUCT);
	folder_remove(replaced);
	return ((rename(installed, replaced) == 0 || errno == ENOENT) &&
		rename(unpacked, installed) == 0) ||
	       fail(err, ERROR_INTERNAL, "cannot replace %s: %m", installed);
}

static bool install_in(const char *home, struct client *client, const struct edition *edition,
		       struct error *err)
{
	AUTO(unzip_request) struct unzip_request archive = { 0 };
	AUTO_FREE char *staging = xasprintf("%s/unpacking", home);
	AUTO_CLOSE int lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (flock(lock, LOCK_EX | LOCK_NB) < 0)
		return fail(err, ERROR_PRECONDITION,
			    "cannot lock %s: %m; let any other ketch browser install finish", home);
	folder_remove(staging);

	bool installed = download(client, &edition->archive, &archive.body, err) &&
			 path_make_folder(staging, err) && unzip(&archive, staging, err) &&
			 move_into_place(staging, home, err);

	folder_remove(staging);
	return installed;
}

char *browser_install(struct client *client, const struct edition *edition, struct error *err)
{
	AUTO_FREE char *given = path_of_browser(), *home = given ? path_absolute(given) : NULL;

	if (!home)
		error_set(err, ERROR_PRECONDITION,
			  "there is no folder for the browser; set HOME or KETCH_CACHE_DIR");
	else if (path_make_folder(home, err) && install_in(home, client, edition, err))
		return xasprintf("%s/" FOLDER "/" PRODUCT, home);
	return NULL;
}
