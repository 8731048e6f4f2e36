#include "ketch/providers/cells.h"

#include <time.h>

#include "base/alloc.h"
#include "base/url.h"
#include "base/utf8.h"

char *cell_line(const char *cell)
{
	struct buf line = { 0 };

	utf8_add_collapsed(&line, span_of(cell));
	return buf_detach(&line);
}

char *cell_joined(const char *cell)
{
	AUTO(strlist) struct strlist lines = { 0 };

	strlist_add_split(&lines, span_of(cell), '\n');
	return strlist_join(&lines, ", ");
}

struct span cell_first_line(struct span cell)
{
	struct span rest = span_trim(cell);

	return span_trim(span_cut(&rest, '\n'));
}

int64_t cell_number(const char *cell)
{
	int64_t number;

	return span_to_int(span_trim(span_of(cell)), &number) ? number : 0;
}

char *cell_url(const char *cell)
{
	AUTO_FREE char *given = cell_line(cell);
	AUTO(error) struct error ignored = { 0 };
	AUTO(url) struct url url = { 0 };

	if (!url_parse(&url, given, &ignored))
		return NULL;
	/* Otherwise it is left as the provider wrote it, so that it can be compared. */
	return strpbrk(given, " \\") ? TAKE(url.text) : TAKE(given);
}

char *cell_date(const char *cell)
{
	static const char *const formats[] = { "%a, %d %b %Y", "%b %d, %Y", "%d %b %Y" };
	AUTO_FREE char *text = cell_line(cell);
	struct tm date = { 0 };
	char iso[32];

	if (strptime(text, "%Y-%m-%d", &date) && strspn(text, "0123456789-+:.TZ ") == strlen(text))
		return TAKE(text);
	FOR_EACH(format, formats)
		if (strptime(text, *format, &date) && date.tm_year > 0)
			return xstrndup(iso, strftime(iso, sizeof(iso), "%Y-%m-%d", &date));
	return NULL;
}
