/* The subcommands of tag that have a file of their own. */
#pragma once

#include "ketch/cli/command.h"

extern const struct command tag_show_command, tag_list_command;
