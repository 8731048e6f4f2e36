#include "ketch/cli/configure.h"

#include "ketch/cli/flags.h"
#include "ketch/console.h"
#include "ketch/policy/audit.h"
#include "ketch/supervisor/service.h"

static bool apply_flag(struct invocation *invocation, const struct flag *flag, struct error *err)
{
	AUTO(strlist) struct strlist values = flag_values(invocation, flag);
	AUTO_FREE char *all = strlist_join(&values, ",");

	if (!flag->setting || (flag->sets_to && !flag_is_on(invocation, flag)))
		return true;
	return config_override(&invocation->config, flag->setting, flag->accumulates ? all : flag->sets_to ?: flag_text(invocation, flag), err) ||
	       fail(err, err->kind, "--%s %s", flag->name, err->message);
}

bool invocation_configure(struct invocation *invocation, struct error *err)
{
	AUTO_FREE char *path = strlist_join(&invocation->path, " ");

	if (!config_load(&invocation->config, err))
		return false;
	for (size_t i = 0; i < invocation->given_count; i++)
		if (!apply_flag(invocation, invocation->given[i].flag, err))
			return false;
	audit_set_log(config_string(&invocation->config, "audit_log"));
	audit_set_command(path + (span_starts(span_of(path), "ketch ") ? strlen("ketch ") : 0),
			  flag_is_on(invocation, &flag_verbose));

	enum sandbox_mode mode = (enum sandbox_mode)config_choice(&invocation->config, "sandbox");

	services_set_sandbox(mode);
	if (mode == SANDBOX_OFF)
		console_warn(
			"the sandbox is off, so a hostile page could reach your files and keys; unset config sandbox and KETCH_SANDBOX to turn it on");
	return true;
}
