/* An input is a line with a query, and then an llms.txt, whose links are ranked for it. */
#include "base/packed.h"
#include "ipc/site.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct span input)
{
	if (!utf8_is_valid(input))
		return;

	AUTO(url_rank_request) struct url_rank_request urls = { take_line(&input) };
	struct llms_txt_request file = { (char *)"https://example.com/docs/llms.txt",
					 { (char *)input.data, input.len } };
	AUTO(llms_txt_reply) struct llms_txt_reply listed = { 0 };
	AUTO(url_ranking) struct url_ranking ranking = { 0 };
	AUTO(error) struct error err = { 0 };
	bool is_read = ask_extract(&llms_txt_request_type, &file, &listed, &err);
	int64_t cells = 0, place;
	const char *cell;

	for (struct span rest = buf_span(&listed.rows); packed_next(&rest, &cell);)
		cells++;
	assert(is_read && cells % 2 == 0);
	urls.rows = TAKE(listed.rows);
	if (!ask_extract(&url_rank_request_type, &urls, &ranking, &err))
		return;
	for (struct span rest = buf_span(&ranking.order); packed_next_number(&rest, &place);)
		assert(place < cells / 2);
}
