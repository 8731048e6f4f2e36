/* What Exa's search shares with its extractor. */
#pragma once

#include "ketch/providers/provider.h"

/* The second table of each reply of its MCP server, for exa_judge(). */
#define EXA_MARKS_TABLE                                                                            \
	{                                                                                          \
		"/result/_meta/=/*",                                                               \
		{                                                                                  \
			"/0", "/1"                                                                 \
		}                                                                                  \
	}

/* In a pattern: the rest of a title or an author, whose line breaks Exa passes on as they are. */
#define EXA_LINES "[^\\n]*+(?:\\n(?!---\\n\\nTitle: )[^\\n]*+){0,20}?"

int exa_judge(struct exchange *exchange);
