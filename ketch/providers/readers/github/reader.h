/* What the rest of the front must know of the GitHub reader, to keep its pages apart in the cache.
 */
#pragma once

#include "ketch/providers/provider.h"

extern const struct provider github_reader;

struct line_range {
	int64_t first, last; /* both 0 for the whole file */
};

/* What a fragment such as #L10-L20 chooses of a file. */
struct line_range github_line_range(const struct url *url);
