#include "ketch/doctor/doctor.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "ketch/cli/commands.h"
#include "ketch/cli/frontmatter.h"
#include "ketch/cli/output.h"
#include "ketch/ops/egress/upkeep.h"

static json_object *checks_json(const struct checkup *checkup)
{
	json_object *rows = json_new_array();

	for (const struct check *check = checkup->checks; check < checkup->checks + checkup->count;
	     check++) {
		json_object *row = json_new_object();

		json_put_string(row, "surface", check->surface);
		json_put_string(row, "backend", check->backend);
		json_put_string(row, "status", health_names[check->health]);
		json_put_optional(row, "detail", check->detail);
		json_put_int(row, "latency_ms", check->latency_ms);
		json_put_optional(row, "fix", check->fix);
		json_append(rows, row);
	}
	return rows;
}

/* Each check is of one of these kinds. */
struct counts {
	size_t ok, skipped, unused, problems;
};

static struct counts count_checks(const struct checkup *checkup)
{
	struct counts counts = { 0 };

	for (size_t i = 0; i < checkup->count; i++) {
		const struct check *check = &checkup->checks[i];

		counts.ok += check->health == HEALTH_OK;
		counts.skipped += check->health == HEALTH_SKIPPED;
		counts.unused += check_is_problem(check) && check->is_spare;
		counts.problems += check_needs_action(check);
	}
	return counts;
}

static void add_counts(struct buf *out, const struct checkup *checkup)
{
	struct counts counts = count_checks(checkup);

	buf_addf(out, FRONTMATTER_RULE "checks: %zu\nok: %zu\n", checkup->count, counts.ok);
	if (counts.skipped)
		buf_addf(out, "skipped: %zu\n", counts.skipped);
	if (counts.unused)
		buf_addf(out, "not_needed: %zu\n", counts.unused);
	if (counts.problems)
		buf_addf(out, "problems: %zu (%zu blocking)\n", counts.problems,
			 checkup_count_blocking(checkup));
	buf_add_string(out, FRONTMATTER_RULE);
}

static void add_row(struct buf *out, const struct check *check)
{
	AUTO_FREE char *backend =
		xasprintf("%s%s", check->backend, check->is_selected ? " (default)" : "");
	AUTO_FREE char *row =
		xasprintf("%-8s %-22s %-14s %6" PRId64 "ms%s%s%s%s", check->surface, backend,
			  health_names[check->health], check->latency_ms, check->detail ? "  " : "",
			  check->detail ?: "", check->fix ? "; fix: " : "", check->fix ?: "");

	utf8_add_safe_line(out, span_of(row));
	buf_add_char(out, '\n');
}

static void add_problems(struct buf *out, const struct checkup *checkup, bool blocking)
{
	for (const struct check *check = checkup->checks; check < checkup->checks + checkup->count;
	     check++) {
		if (!check_needs_action(check) || check->is_required != blocking)
			continue;
		buf_addf(out, "\n%s ", check->surface);
		utf8_add_safe_line(out, span_of(check->backend));
		buf_addf(out, ": %s%s\n  ", health_names[check->health],
			 blocking ? ", blocking" : "");
		utf8_add_safe_line(out, span_of(check->detail));
		buf_add_string(out, "\n  fix: ");
		utf8_add_safe_line(out, span_of(check->fix));
		buf_add_char(out, '\n');
	}
}

/* For a person: the verdict, what needs doing, and the rest as one line. */
static void add_brief(struct buf *out, const struct checkup *checkup)
{
	struct counts counts = count_checks(checkup);

	buf_addf(out, "ketch is %s", checkup_verdict(checkup));
	if (counts.problems)
		buf_addf(out, ": %zu %s action", counts.problems,
			 counts.problems == 1 ? "check needs" : "checks need");
	buf_add_string(out, ".\n");
	add_problems(out, checkup, true);
	add_problems(out, checkup, false);
	buf_addf(out,
		 "\n%zu ok, %zu skipped, %zu unusable but not needed; --all lists every check.\n",
		 counts.ok, counts.skipped, counts.unused);
}

static bool print_report(const struct invocation *invocation, const struct checkup *checkup,
			 struct error *err)
{
	AUTO(buf) struct buf out = { 0 };

	if (invocation->json)
		return output_json_indented(checks_json(checkup), err);
	if (isatty(STDOUT_FILENO) && !given_is_on(&invocation->given, "all")) {
		add_brief(&out, checkup);
	} else {
		add_counts(&out, checkup);
		for (size_t i = 0; i < checkup->count; i++)
			add_row(&out, &checkup->checks[i]);
	}
	return output_write(buf_span(&out), err);
}

static bool print_summary(const struct checkup *checkup, struct error *err)
{
	json_object *summary = checkup_summary(checkup);

	json_put(summary, "doctor", checks_json(checkup));
	return output_json(summary, err);
}

static bool run(struct invocation *invocation, struct error *err)
{
	AUTO(checkup)
	struct checkup checkup = { &invocation->config, given_is_on(&invocation->given, "quick") };
	bool is_init = invocation->command == &init_command;
	bool starts = is_init && !checkup.is_quick && !given_is_on(&invocation->given, "no-start");

	if ((starts && !daemons_resume(checkup.config, err)) || !checkup_run(&checkup, err) ||
	    !(is_init ? print_summary(&checkup, err) : print_report(invocation, &checkup, err)))
		return false;
	invocation->error_is_printed = true;
	for (const struct check *check = checkup.checks; check < checkup.checks + checkup.count;
	     check++)
		if (check->is_required && check_is_problem(check))
			return fail(err, ERROR_PRECONDITION,
				    "%zu blocking; the first is %s %s (%s); fix: %s",
				    checkup_count_blocking(&checkup), check->surface,
				    check->backend, health_names[check->health], check->fix);
	return true;
}

static const struct option options[] = { { "quick", .help = "Send nothing over the network" },
					 { 0 } };

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check the providers, the route, the cache, the cookies and the sandbox",
	.details =
		"Exits 5 if something that you chose, or that ketch cannot do without, has a problem.\n",
	.examples = EXAMPLES("ketch doctor", "ketch doctor --quick --json"),
	.options = OPTIONS({ .rows = options },
			   { "all", .help = "List every check, even on a terminal" }),
	.run = run,
};

const struct command init_command = {
	.name = "init",
	.summary = "Sum up doctor's checks for an agent, as JSON",
	.details =
		"First starts Tor and SearXNG, if they are turned on and do not run. Prints {ready, state,\n"
		"capabilities, next_actions, states, locked, doctor}. The state is ready, degraded or\n"
		"broken, and the last exits 5.\n",
	.examples = EXAMPLES("ketch init"),
	.options =
		OPTIONS({ .rows = options }, { "no-start", .help = "Do not start Tor or SearXNG" }),
	.run = run,
};
