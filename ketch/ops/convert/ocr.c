#include "ketch/ops/convert/ocr.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "ipc/converter.h"
#include "ipc/parse.h"
#include "ketch/common/program.h"
#include "ketch/loop/fanout.h"
#include "ketch/ops/convert/converter.h"

struct scan {
	const struct config *config;
	struct parser *parser;
	const struct buf *pdf;
	struct buf *recognised;
	struct scanned_page {
		int64_t number;
		struct buf words;
		struct error error;
	} pages[OCR_PAGES_MAX];
};

bool ocr_is_on(const struct config *config)
{
	return strcmp(config_string(config, "ocr"), "auto") == 0;
}

bool ocr_read_image(const struct config *config, const struct buf *image, int64_t dpi,
		    struct buf *recognised, struct error *err)
{
	static const char *const variables[] = { "LANG", "LC_ALL", "TESSDATA_PREFIX", NULL };
	AUTO(converter_request)
	struct converter_request job = { .title = xstrdup(OCR_PROGRAM),
					 .environment = program_environment(variables) };
	AUTO(buf) struct buf output = { 0 };
	char *path = program_find(OCR_PROGRAM);

	if (!path)
		return fail(err, ERROR_PRECONDITION,
			    "OCR needs " OCR_PROGRAM
			    ", which was not found; install it, as with apt install tesseract-ocr");
	strlist_add_owned(&job.argv, path);
	strlist_add_split(&job.argv,
			  SPAN(CONVERTER_INPUT_MARK
			       " stdout -c tessedit_create_tsv=1 -c tessedit_create_txt=0 -l"),
			  ' ');
	strlist_add(&job.argv, config_string(config, "ocr_languages"));
	strlist_add(&job.argv, "-c");
	strlist_addf(&job.argv, "user_defined_dpi=%" PRId64, dpi);
	/* Its threads mostly wait for one another, and several pages are read at once. */
	strlist_add(&job.environment, "OMP_THREAD_LIMIT=1");
	if (!converter_run_job(config, &job, image, &output, err))
		return false;
	buf_add_span(recognised, buf_span(&output));
	buf_add_char(recognised, '\n');
	return true;
}

/* The header is ours, so that a worker cannot hand tesseract anything but pixels. */
static bool recognise_page(const struct scan *scan, struct scanned_page *page)
{
	struct picture_request request = { page->number, *scan->pdf };
	AUTO(picture) struct picture picture = { 0 };
	AUTO(buf) struct buf image = { 0 };

	if (!parser_call(scan->parser,
			 &(struct request){ &picture_request_type, &request, &picture_type,
					    .reply_max_bytes = 2 * PICTURE_MAX_PIXELS },
			 &picture, &page->error))
		return false;
	buf_addf(&image, "P5\n%" PRId64 " %zu\n255\n", picture.width,
		 picture.pixels.len / (size_t)picture.width);
	buf_add_span(&image, buf_span(&picture.pixels));
	buf_release(&picture.pixels);
	buf_addf(&page->words, "page\t%" PRId64 "\t%" PRId64 "\n", page->number, picture.dpi);
	return ocr_read_image(scan->config, &image, picture.dpi, &page->words, &page->error);
}

static size_t run_page(void *arg, size_t index)
{
	struct scan *scan = arg;

	return recognise_page(scan, &scan->pages[index]) ? scan->pages[index].words.len : 0;
}

static bool deliver_page(void *arg, size_t index, struct error *err)
{
	struct scan *scan = arg;
	struct scanned_page *page = &scan->pages[index];

	if (page->error.kind)
		return fail(err, page->error.kind, "page %" PRId64 " cannot be read by OCR: %s",
			    page->number, page->error.message);
	buf_add_span(scan->recognised, buf_span(&page->words));
	return true;
}

bool ocr_read_pages(const struct config *config, struct parser *parser, const struct buf *pdf,
		    const char *pages, struct buf *recognised, struct error *err)
{
	AUTO_FREE struct scan *scan = xcalloc(1, sizeof(*scan));
	struct fanout fanout = { 0, MIN(sysconf(_SC_NPROCESSORS_ONLN), CONVERTERS_MAX), scan,
				 run_page, deliver_page };
	struct span rest = span_of(pages);

	*scan = (struct scan){ config, parser, pdf, recognised };
	for (int64_t number; fanout.count < OCR_PAGES_MAX &&
			     span_to_int(span_cut(&rest, ','), &number) && number > 0 &&
			     number <= INT32_MAX;)
		scan->pages[fanout.count++].number = number;

	bool done = fanout_run(&fanout, err);

	for (size_t i = 0; i < fanout.count; i++) {
		buf_release(&scan->pages[i].words);
		error_release(&scan->pages[i].error);
	}
	return done;
}
