/* Former names of what base/format.h has. */
#pragma once

#include "base/format.h"

#define input_type_names format_names
#define input_type_of_path format_type_of_path
