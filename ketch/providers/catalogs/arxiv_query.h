/* arXiv's query language. Left alone, it would want any of the words, in any field. */
#pragma once

/* Asks for every word, in the field unless the word names its own. The field may be NULL. */
char *arxiv_query(const char *text, const char *field);
