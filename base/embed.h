/* Files of the source tree, compiled in. */
#pragma once

/* Defines `name` as a file's text. The makefile must say that the object depends on the file. */
#define EMBED(name, path)                                                                          \
	__asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n.incbin \"" path             \
		"\"\n.byte 0\n.popsection");                                                       \
	extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
