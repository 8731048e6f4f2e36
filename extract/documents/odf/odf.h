/* OpenDocument's texts, spreadsheets and presentations. */
#pragma once

#include "extract/documents/common/package.h"

void odf_read(struct package *package);
