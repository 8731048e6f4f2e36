/* How ketch-extract answers a request that turns out to need ketch-xml. It has no fields. */
#pragma once

#include "ipc/record.h"

extern const struct record_type needs_xml_type;
