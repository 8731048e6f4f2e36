#include "extract/documents/documents.h"

#include "base/alloc.h"
#include "base/format.h"
#include "extract/documents/epub.h"
#include "extract/documents/odf/odf.h"
#include "extract/documents/ooxml/readers.h"
#include "extract/documents/rtf/rtf.h"
#include "extract/formats.h"
#include "extract/html/charset.h"
#include "extract/ole.h"

void documents_init(void)
{
	extract_init();
	xml_init();
	package_init();
}

static void fail_as_damaged(struct transcript *t)
{
	transcript_fail(
		t, ERROR_UPSTREAM,
		"the document is damaged or cut short, and cannot be read; get another copy");
}

/* A file that is cut short may have lost the relationships that name its main part. */
static char *main_part_of(const struct ooxml_part *root)
{
	static const char *const usual[] = { "word/document.xml", "xl/workbook.xml",
					     "ppt/presentation.xml" };
	char *name = ooxml_name_of_kind(root, "officeDocument");

	FOR_EACH(each, usual)
		if (!name && package_has(root->package, *each))
			name = xstrdup(*each);
	return name;
}

static void read_ooxml(struct package *package)
{
	struct transcript *t = package->t;
	AUTO(ooxml_part) struct ooxml_part root = { 0 }, part = { 0 };

	ooxml_part_locate(&root, package, xstrdup(""));
	ooxml_part_locate(&part, package, main_part_of(&root));
	part.top = package_parse(package, part.name, &part.xml);
	ooxml_read_facts(&root);
	if (xml_is(part.top, "w:document"))
		docx_read(&part);
	else if (xml_is(part.top, "x:workbook"))
		xlsx_read(&part);
	else if (xml_is(part.top, "p:presentation"))
		pptx_read(&part);
	else if (span_ends(span_of(part.name), ".bin"))
		transcript_fail(
			t, ERROR_VALIDATION,
			"this is a binary Excel workbook (.xlsb); save it as XLSX, as with soffice --convert-to xlsx");
	else if (part.top || (!part.name && !package->is_damaged))
		format_refuse(&t->failure, SPAN("application/zip"));
	else
		fail_as_damaged(t);
}

typedef void package_reader(struct package *package);

static package_reader *reader_of(const struct package *package)
{
	if (package_has(package, "META-INF/container.xml"))
		return epub_read;
	if (package_has(package, "mimetype") &&
	    (package_has(package, "content.xml") || package_has(package, "encrypted-package")))
		return odf_read;
	if (package_has(package, "[Content_Types].xml") || package_has(package, "_rels/.rels") ||
	    package_has(package, "word/document.xml"))
		return read_ooxml;
	return package_has(package, "content.xml") && package_has(package, "META-INF/manifest.xml")
		       ? odf_read
		       : NULL;
}

static void read_package(struct transcript *t, struct span zip, bool is_declared)
{
	AUTO(package) struct package package = { t };

	package_list(&package, zip);

	package_reader *read = reader_of(&package);

	if (!transcript_is_sound(t))
		return;
	if (package.is_encrypted) {
		transcript_fail(
			t, ERROR_VALIDATION,
			"this ZIP file is encrypted with a password; save a copy without one");
	} else if (read) {
		package_unpack(&package, zip);
		read(&package);
	} else if (package_has(&package, "Index/Document.iwa")) {
		transcript_fail(
			t, ERROR_VALIDATION,
			"this is a file of Pages, Numbers or Keynote; export it as DOCX, XLSX or PPTX");
	} else if (is_declared && (package.is_damaged || !package.count)) {
		fail_as_damaged(t);
	} else {
		format_refuse(&t->failure, SPAN("application/zip"));
	}
}

bool documents_read(struct span body, const char *format, const char *pages,
		    const struct extract_options *options, struct document *doc, struct error *err)
{
	AUTO(transcript)
	struct transcript t = transcript_start(doc, options->url, options->want_links);
	AUTO(buf) struct buf decoded = { 0 };

	t.pages = pages;
	if (!ole_rule_out(body, err))
		return false;
	if (strcmp(format, "rtf") == 0)
		rtf_read(&t, body);
	else
		read_package(&t, body, format_expected(options->content_type, options->url));
	if (options->want_source)
		buf_add_span(&doc->source, charset_decode(body, NULL, CHARSET_TEXT, &decoded));
	return transcript_finish(&t, err);
}
