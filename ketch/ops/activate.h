/* Puts in force the settings that hold for the whole process, such as the sandbox. */
#pragma once

#include "ketch/config/config.h"

void settings_activate(const struct config *config);
