/* The names that GitHub's Linguist gives to languages, which grep.app wants letter for letter. */
#pragma once

char *linguist_name(const char *language);
