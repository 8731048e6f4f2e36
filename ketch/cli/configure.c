#include "ketch/cli/configure.h"

#include "ketch/cli/flags.h"
#include "ketch/log/audit.h"
#include "ketch/ops/activate.h"

static bool apply_flag(const struct invocation *invocation, const struct flag *flag,
		       struct config *config, struct error *err)
{
	AUTO(strlist) struct strlist values = flag_values(invocation, flag);
	AUTO_FREE char *all = strlist_join(&values, ",");

	if (!flag->setting || (flag->sets_to && !flag_is_on(invocation, flag)))
		return true;
	return config_override(config, flag->setting, flag->accumulates ? all : flag->sets_to ?: flag_text(invocation, flag), err) ||
	       fail(err, err->kind, "--%s %s", flag->name, err->message);
}

bool invocation_load_config(const struct invocation *invocation, struct config *config,
			    struct error *err)
{
	AUTO_FREE char *path = strlist_join(&invocation->path, " ");

	audit_set_command(path + (span_starts(span_of(path), "ketch ") ? strlen("ketch ") : 0),
			  flag_is_on(invocation, &flag_verbose));
	if (!config_load(config, err))
		return false;
	for (size_t i = 0; i < invocation->given_count; i++)
		if (!apply_flag(invocation, invocation->given[i].flag, config, err))
			return false;
	return true;
}

bool invocation_configure(struct invocation *invocation, struct error *err)
{
	if (!invocation_load_config(invocation, &invocation->config, err))
		return false;
	settings_activate(&invocation->config);
	return true;
}
