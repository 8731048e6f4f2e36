/* A keeper is the parent of a program that is not ours. It only watches, kills and cleans up. */
#pragma once

#include "base/error.h"

/* Comes once its children have started, and before it reads anything that they wrote. */
MUST_CHECK bool keeper_confine(const char *scratch, struct error *err);
