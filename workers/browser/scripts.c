#include "workers/browser/scripts.h"

#define EMBED(name, path)                                                                          \
	__asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n.incbin \"" path             \
		"\"\n.byte 0\n.popsection")

EMBED(watch_js, "workers/browser/watch.js");
EMBED(capture_js, "workers/browser/capture.js");
