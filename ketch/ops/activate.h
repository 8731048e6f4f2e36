/* Puts in force the settings that hold for the whole process: the sandbox and the audit log. */
#pragma once

#include "ketch/config/config.h"

void settings_activate(const struct config *config);
