#include "extract/markdown/fences.h"

size_t run_length(struct span text, size_t at)
{
	size_t end = at;

	while (end < text.len && text.data[end] == text.data[at])
		end++;
	return end - at;
}

size_t line_prefix_length(struct span line)
{
	size_t at = 0;

	while (at < line.len) {
		size_t end = at;

		while (end < line.len && ascii_is_digit(line.data[end]))
			end++;
		if (line.data[at] == ' ' || line.data[at] == '\t' || line.data[at] == '>')
			at++;
		else if (end + 1 < line.len && line.data[end + 1] == ' ' &&
			 strchr(end > at ? ".)" : "-+*", line.data[end]))
			at = end + 2;
		else
			break;
	}
	return at;
}

struct span fence_of(struct span text)
{
	struct span fence = span_first(text, run_length(text, 0));

	if (span_starts(fence, "~~~") ||
	    (span_starts(fence, "```") && !span_find(span_after(text, fence.len), "`")))
		return fence;
	return SPAN("");
}

bool fences_take_line(struct fences *fences, struct span line)
{
	size_t start = line_prefix_length(line);
	struct span text = span_after(line, start), fence = fence_of(text);

	if (!fences->open.len) {
		*fences = (struct fences){ fence, start };
		return fence.len > 0;
	}
	if (fence.len >= fences->open.len && fence.data[0] == fences->open.data[0] &&
	    span_trim(text).len == fence.len && start < fences->indent + 4)
		fences->open.len = 0;
	return true;
}
