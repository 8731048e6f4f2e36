#include "ketch/supervisor/service.h"

#include "base/alloc.h"
#include "ketch/loop/task.h"
#include "ketch/supervisor/worker.h"

#define SHORTAGE_MS (2 * SECOND_MS)
#define PROCESS_PATIENCE_MS (3 * SECOND_MS)
#define PROCESS_PAUSE_MS 10

static enum sandbox_mode sandbox_mode;
static int64_t short_until_ms;

void services_set_sandbox(enum sandbox_mode mode)
{
	if (mode != sandbox_mode)
		workers_retire_all();
	sandbox_mode = mode;
}

void services_stop(void)
{
	workers_stop_all();
}

void service_set_argument(struct service *service, const char *argument)
{
	if (span_equals(span_of(service->argument), argument ?: ""))
		return;
	service_retire(service);
	free(service->argument);
	service->argument = xstrdup_optional(argument);
}

void service_warm(struct service *service)
{
	/* If this fails, so will the first call, which has someone to tell. */
	AUTO(error) struct error ignored = { 0 };

	if (!service->worker && monotonic_ms() >= service->restart_at_ms)
		service->worker = worker_start(service, sandbox_mode, &ignored);
}

void service_retire(struct service *service)
{
	if (service->worker)
		worker_retire(service->worker);
}

void services_note_shortage(void)
{
	short_until_ms = monotonic_ms() + SHORTAGE_MS;
}

int64_t services_short_until_ms(void)
{
	return short_until_ms;
}

bool services_await_process(int64_t *first_ms, struct error *err)
{
	*first_ms = *first_ms ?: monotonic_ms();
	if (monotonic_ms() >= *first_ms + PROCESS_PATIENCE_MS ||
	    !task_sleep_until(monotonic_ms() + PROCESS_PAUSE_MS, err))
		return false;
	error_release(err);
	return true;
}

struct call *service_send(struct service *service, const struct request *request, struct error *err)
{
	int64_t first_ms = 0;

	if (!task_check(err) || !task_sleep_until(service->restart_at_ms, err))
		return NULL;
	while (!service->worker && !(service->worker = worker_start(service, sandbox_mode, err))) {
		bool lacks_process = errno == EAGAIN;

		if (err->trouble != TROUBLE_LOCAL)
			return NULL;
		services_note_shortage();
		workers_retire_idle(NULL);
		if (!lacks_process || !services_await_process(&first_ms, err))
			return NULL;
	}
	return worker_send(service->worker, request);
}

bool service_call(struct service *service, const struct request *request, void *reply,
		  struct error *err)
{
	AUTO(call) struct call *call = service_send(service, request, err);

	return call && call_wait(call, reply, err);
}
