#include "extract/ole.h"

#define SIGNATURE "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
/* Each entry of the file's directory has this size and alignment, and starts with its name. */
#define ENTRY_BYTES 128

static const struct {
	const char *stream, *message;
} kinds[] = {
	{ "EncryptedPackage",
	  "this Office file is encrypted with a password; save a copy without one" },
	{ "WordDocument",
	  "this is an old binary Word file (.doc); save it as DOCX, as with soffice --convert-to docx" },
	{ "Workbook",
	  "this is an old binary Excel file (.xls); save it as XLSX, as with soffice --convert-to xlsx" },
	{ "Book",
	  "this is an old binary Excel file (.xls); save it as XLSX, as with soffice --convert-to xlsx" },
	{ "PowerPoint Document",
	  "this is an old binary PowerPoint file (.ppt); save it as PPTX, as with soffice --convert-to pptx" },
	{ "__properties_version1.0",
	  "this is a message in Outlook's binary format (.msg); save it as EML" },
};

/* Names are in UTF-16. */
static bool is_named(const char *entry, const char *name)
{
	for (size_t i = 0; i <= strlen(name); i++)
		if (entry[2 * i] != name[i] || entry[2 * i + 1])
			return false;
	return true;
}

bool ole_rule_out(struct span body, struct error *err)
{
	if (!span_starts(body, SIGNATURE))
		return true;
	for (size_t at = 0; at + ENTRY_BYTES <= body.len; at += ENTRY_BYTES)
		FOR_EACH(kind, kinds)
			if (is_named(body.data + at, kind->stream))
				return fail(err, ERROR_VALIDATION, "%s", kind->message);
	return fail(
		err, ERROR_VALIDATION,
		"unsupported content type application/x-ole-storage: this may be an old binary Office file; save it in a newer format");
}
