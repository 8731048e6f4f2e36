/* The words with which publishers, in the commonest languages, introduce what is not their text. */
#pragma once

#include "base/span.h"

/* Ordered so that one threshold parts like from unlike. */
enum phrase {
	PHRASE_NONE,
	PHRASE_REFERENCE, /* "See also", which announces links that belong to the text */
	PHRASE_CREDIT,	  /* "Photo:" */
	PHRASE_APPEAL,	  /* "Follow us" */
	PHRASE_COMMENTS,  /* "Comments" */
	PHRASE_ONWARD,	  /* "Read more" */
	PHRASE_WIDGET,	  /* "Related posts" */
	PHRASE_ADVERT,	  /* "Advertisement" */
};

static inline bool phrase_leads_away(enum phrase phrase)
{
	return phrase == PHRASE_ONWARD || phrase == PHRASE_WIDGET;
}

/* Builds the table behind phrase_opening(). Later calls do nothing. */
void phrases_init(void);

/* The kind of phrase that the text begins with. *rest is what follows it. */
enum phrase phrase_opening(struct span text, struct span *rest);
