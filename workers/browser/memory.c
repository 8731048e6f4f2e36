#include "workers/browser/memory.h"

#include <signal.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "workers/footprint.h"

#define PROCESS_MAX_BYTES GIB
#define GROUP_MAX_BYTES (2 * GIB)

/* The driver could change this, so the keeper never acts on it. */
static volatile int64_t *kills;

void memory_share_count(void)
{
	kills = mmap(NULL, sizeof(*kills), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (kills == MAP_FAILED)
		out_of_memory();
}

void memory_enforce(pid_t group)
{
	static int64_t count;
	struct group_memory memory = footprint_of_group(group);

	if (memory.largest_bytes <= PROCESS_MAX_BYTES && memory.total_bytes <= GROUP_MAX_BYTES)
		return;
	*kills = ++count;
	kill(memory.largest, SIGKILL);
}

int64_t memory_kills(void)
{
	return *kills;
}
