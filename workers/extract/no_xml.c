/*
 * ketch-extract links this in place of extract/xml/reader.c and extract/html/detect.c, and so never
 * loads libxml2 or ICU's larger library. Whether a body needs them may show only once it is
 * unpacked and decoded, which the front must not do. So the process that finds out says so and
 * ends, and the front puts the same request to ketch-xml.
 */
#include "extract/html/detect.h"
#include "extract/xml/xml.h"
#include "ipc/referral.h"
#include "workers/worker.h"

static _Noreturn void refer(void)
{
	channel_send(&worker_channel, &needs_xml_type, 0, NULL);
	worker_exit(EXIT_SUCCESS);
}

void xml_parse(struct xml *xml, struct span text)
{
	refer();
}

const char *charset_detect(struct span body)
{
	refer();
}
