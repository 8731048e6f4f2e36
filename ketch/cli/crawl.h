/* What `crawl` shares with the subcommands that manage background crawls. */
#pragma once

#include "ketch/cli/command.h"
#include "ketch/crawl/job.h"

/* Runs a crawl command line: in the foreground given NULL, or as a job that was reopened. */
MUST_CHECK bool crawl_start(const struct invocation *invocation, struct job *resumed,
			    struct error *err);

extern const struct command crawl_status_command, crawl_stop_command, crawl_wait_command,
	crawl_resume_command, crawl_remove_command;
