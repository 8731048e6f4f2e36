#include "ketch/cli/configure.h"

#include "ketch/console.h"
#include "ketch/supervisor/service.h"

bool invocation_configure(struct invocation *invocation, struct error *err)
{
	if (!config_load(&invocation->config, err))
		return false;
	for (size_t i = 0; i < invocation->given_count; i++) {
		const struct flag *flag = invocation->given[i].flag;

		if (!flag->setting || (flag->sets_to && !flag_is_on(invocation, flag)))
			continue;
		if (!config_override(&invocation->config, flag->setting,
				     flag->sets_to ?: flag_text(invocation, flag), err))
			return fail(err, ERROR_VALIDATION, "--%s %s", flag->name, err->message);
	}

	enum sandbox_mode mode = (enum sandbox_mode)config_choice(&invocation->config, "sandbox");

	services_set_sandbox(mode);
	if (mode == SANDBOX_OFF)
		console_warn(
			"the sandbox is off, so a hostile page could reach your files and keys; unset config sandbox and KETCH_SANDBOX to turn it on");
	return true;
}
