/*
 * ketch-extract parses what strangers wrote: HTML, JSON and text. Each document gets a fresh
 * process that can compute, use its two pipes and exit. An attacker who owns that process gets the
 * document, and a say in the reply, which the front checks.
 */
#include <malloc.h>

#include "extract/extract.h"
#include "workers/extract/handlers.h"
#include "workers/template.h"

int main(int argc, char **argv)
{
	worker_begin(argc, argv);
	/* A child lives for one page, so memory that it gave back would only be faulted in again.
	 */
	mallopt(M_MMAP_THRESHOLD, 8 * MIB);
	mallopt(M_TRIM_THRESHOLD, 32 * MIB);
	mallopt(M_TOP_PAD, MIB);
	extract_init();
	template_serve(&extract_template_policy, &extract_policy, extract_handlers);
}
