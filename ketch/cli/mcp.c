#include "ketch/cli/commands.h"
#include "ketch/cli/configure.h"
#include "ketch/cli/help.h"
#include "ketch/mcp/server.h"

static bool load(void *invocation, struct config *config, struct error *err)
{
	return invocation_load_config(invocation, config, err);
}

static bool serve(struct invocation *invocation, struct error *err)
{
	invocation->error_is_printed = true; /* stdout is the protocol's alone */
	return mcp_serve(&(struct config_source){ load, invocation }, err);
}

static const struct command serve_command = {
	.name = "serve",
	.summary = "Serve the tools over stdin and stdout, until stdin closes",
	.details =
		"Config mcp_tools chooses the tools. A changed config takes effect at the next call.\n",
	.examples = EXAMPLES("ketch mcp serve"),
	.without_config = true, /* the server loads it, again and again */
	.run = serve,
};

const struct command mcp_command = {
	.name = "mcp",
	.summary = "Offer ketch to an agent, by the Model Context Protocol",
	.examples = EXAMPLES("ketch mcp serve"),
	.subcommands = SUBCOMMANDS(&serve_command),
	.without_config = true,
	.run = help_print,
};
