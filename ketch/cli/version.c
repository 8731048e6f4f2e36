#include "ketch/cli/commands.h"
#include "ketch/cli/output.h"
#include "ketch/loop/io.h"
#include "ketch/supervisor/process.h"

/* The build writes it: COMMIT, COMMIT_DATE and LIBRARIES. */
#include "build_info.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#ifdef __aarch64__
#define ARCHITECTURE "arm64"
#else
#define ARCHITECTURE "amd64"
#endif

/* The front links few of these, so they are the versions that it was built against. */
static const struct {
	const char *name, *version;
} libraries[] = { LIBRARIES };

/* The self-contained release lists its packages, a name and a version on each line. */
static struct strlist bundled_packages(void)
{
	AUTO_FREE char *path = process_path("bundled.txt");
	AUTO(buf) struct buf text = { 0 };
	AUTO(error) struct error absent = { 0 };
	struct strlist lines = { 0 };

	if (path && io_read_file(path, MIB, &text, &absent))
		strlist_add_split(&lines, buf_span(&text), '\n');
	return lines;
}

static json_object *bundled_json(const struct strlist *bundled)
{
	json_object *versions = json_new_object();

	for (size_t i = 0; i < bundled->count; i++) {
		struct span version = span_of(bundled->items[i]);
		AUTO_FREE char *name = span_dup(span_cut(&version, ' '));

		json_put_string(versions, name, version.data);
	}
	return versions;
}

static json_object *version_json(const struct strlist *bundled)
{
	json_object *object = json_new_object(), *versions = json_new_object();

	FOR_EACH(library, libraries)
		json_put_string(versions, library->name, library->version);
	json_put_string(object, "arch", ARCHITECTURE);
	if (bundled->count)
		json_put(object, "bundled", bundled_json(bundled));
	json_put_string(object, "commit", COMMIT);
	json_put_string(object, "compiler", COMPILER);
	json_put_string(object, "date", COMMIT_DATE);
	json_put(object, "libraries", versions);
	json_put_string(object, "os", "linux");
	json_put_string(object, "version", KETCH_VERSION);
	return object;
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO(buf) struct buf out = { 0 };
	AUTO(strlist) struct strlist bundled = bundled_packages();

	if (invocation->json)
		return output_json(version_json(&bundled), err);
	buf_add_string(&out, "ketch " KETCH_VERSION "\n");
	if (*COMMIT)
		buf_add_string(&out, "  commit: " COMMIT "\n  built:  " COMMIT_DATE "\n");
	buf_add_string(&out, "  compiler: " COMPILER " linux/" ARCHITECTURE "\n  libraries:");
	FOR_EACH(library, libraries)
		buf_addf(&out, "%s %s %s", library == libraries ? "" : ",", library->name,
			 library->version);
	for (size_t i = 0; i < bundled.count; i++)
		buf_addf(&out, "%s %s", i ? "," : "\n  bundled:", bundled.items[i]);
	buf_add_char(&out, '\n');
	return output_write(buf_span(&out), err);
}

const struct command version_command = {
	.name = "version",
	.summary = "Show the version, the compiler and the libraries",
	.examples = EXAMPLES("ketch version --json"),
	.without_config = true,
	.run = run,
};
