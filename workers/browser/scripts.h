/* The scripts beside this file, compiled in. */
#pragma once

extern const char watch_js[], capture_js[];
