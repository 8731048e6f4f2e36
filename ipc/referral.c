#include "ipc/referral.h"

const struct record_type needs_xml_type = { .name = "needs_xml" };
