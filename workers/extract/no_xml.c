/*
 * ketch-extract links this in place of extract/xml/reader.c, and so never loads libxml2. Whether
 * a body is XML may show only once it is unpacked and decoded, which the front must not do. So the
 * process that finds out says so and ends, and the front puts the same request to ketch-xml.
 */
#include "extract/xml/xml.h"
#include "ipc/referral.h"
#include "workers/worker.h"

void xml_parse(struct xml *xml, struct span text)
{
	channel_send(&worker_channel, &needs_xml_type, 0, NULL);
	worker_exit(EXIT_SUCCESS);
}
