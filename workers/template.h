/*
 * A parser template. It never reads a document. For each one it forks a child, which gives up
 * the template's descriptors and calls, answers one request on pipes of its own, and exits.
 */
#pragma once

#include "workers/worker.h"

_Noreturn void template_serve(const struct sandbox_policy *template_policy,
			      const struct sandbox_policy *child_policy,
			      const struct handler *handlers);
