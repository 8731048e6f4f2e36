#include "base/document.h"

const char *const extract_mode_names[] = { "clean", "complete", "full", NULL };

void document_release(struct document *doc)
{
	free(doc->title);
	free(doc->author);
	free(doc->published);
	free(doc->updated);
	free(doc->description);
	free(doc->language);
	free(doc->canonical_url);
	free(doc->lead);
	free(doc->anchors);
	strlist_release(&doc->warnings);
	buf_release(&doc->markdown);
	buf_release(&doc->source);
	buf_release(&doc->links);
	*doc = (struct document){ 0 };
}
