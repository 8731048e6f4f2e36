#include "workers/browser/scripts.h"

#include "base/embed.h"

EMBED(watch_js, "workers/browser/watch.js");
EMBED(capture_js, "workers/browser/capture.js");
