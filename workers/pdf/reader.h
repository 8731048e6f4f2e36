/* poppler, for C. Its C binding would bring in GLib and cairo, and double the time to start. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct reader;

struct reader_word {
	const char *text;
	size_t len;
	double narrowest, widest; /* of its characters */
	double left, top, right, bottom;
	int quarter_turns; /* clockwise */
	bool space_follows;
};

/* Loads what poppler would otherwise load on first use. */
void reader_init(void (*out_of_memory)(void));

/* NULL if the bytes are no PDF that can be read. They must outlive the reader. */
struct reader *reader_open(const char *bytes, size_t len);
void reader_close(struct reader *reader);

/* A locked reader can only be closed. */
bool reader_is_locked(const struct reader *reader);
int reader_page_count(const struct reader *reader);

/* An entry of the Info dictionary in UTF-8, valid until the next call. */
const char *reader_info(struct reader *reader, const char *key);

/* Gives the words of a page, counted from 1. False if the page is damaged. */
bool reader_read_page(struct reader *reader, int page,
		      void (*take)(void *arg, const struct reader_word *word), void *arg);

#ifdef __cplusplus
}
#endif
