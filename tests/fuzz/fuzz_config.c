/* An input is a line with a config file, and then a policy file if there is more. */
#include "ketch/config/summary.h"
#include "ketch/loop/task.h"
#include "tests/fuzz/fuzz.h"

static void name_file(const char *variable, int fd)
{
	AUTO_FREE char *path = xasprintf("/proc/self/fd/%d", fd);

	setenv(variable, fd < 0 ? "" : path, true);
}

static void load(void *unused)
{
	AUTO(config) struct config config = { 0 };
	AUTO(error) struct error err = { 0 };

	if (!config_load(&config, &err)) {
		assert(err.kind == ERROR_VALIDATION || err.kind == ERROR_PRECONDITION);
		return;
	}

	AUTO(json) json_object *summary = config_summary(&config);

	check_json(summary);
	for (const struct setting *setting = settings_all(); setting->name; setting++) {
		assert(!locks_forbid(&config.locks, setting, config_value(&config, setting->name)));
		if (setting->checked_at_use && !config_check(&config, setting->name, &err))
			assert(err.kind == ERROR_PRECONDITION);
	}
}

void fuzz(struct span input)
{
	AUTO_CLOSE int config = file_of(span_cut(&input, '\n'));
	AUTO_CLOSE int policy = input.len ? file_of(input) : -1;

	name_file("KETCH_CONFIG", config);
	name_file("KETCH_POLICY", policy);
	loop_run(load, NULL);
}
