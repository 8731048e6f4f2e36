/* Some engines take a word such as !w as an order to redirect the query to another site. */
#pragma once

/* Puts quotes around each word that begins with the mark and a letter or digit. */
char *bangs_quote(const char *query, const char *mark);
