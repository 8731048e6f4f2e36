#include "ketch/mcp/forms.h"

#include "base/clock.h"
#include "ketch/common/random.h"
#include "ketch/ops/person/question.h"

#define METHOD "elicitation/create"
#define FIRST_REVISION "2025-06-18"
#define INPUT_NAME "ask"

static bool declares_forms(json_object *capabilities)
{
	json_object *elicitation = json_member(capabilities, "elicitation");

	return json_object_is_type(elicitation, json_type_object) &&
	       (json_object_object_length(elicitation) == 0 || json_member(elicitation, "form"));
}

void forms_note_handshake(struct forms *forms, const struct rpc_request *initialize)
{
	int order = strcmp(rpc_agreed_version(initialize), FIRST_REVISION);

	forms->are_taken =
		order >= 0 && declares_forms(json_member(initialize->params, "capabilities"));
	forms->lacks_string_defaults = order == 0;
}

bool forms_are_taken(const struct forms *forms, const struct rpc_request *call)
{
	return call->is_stateless ? declares_forms(rpc_stateless_capabilities(call))
				  : forms->are_taken;
}

static void drop_string_defaults(json_object *form)
{
	json_object *fields = json_member(json_member(form, "requestedSchema"), "properties");

	json_object_object_foreach(fields, name, field) {
		(void)name;
		if (strcmp(json_text(field, "type"), "string") == 0)
			json_object_object_del(field, "default");
	}
}

static void withdraw(const struct forms *forms, struct wire *wire)
{
	json_object *params = json_new_object();

	json_put(params, "requestId", json_object_get(forms->open_id));
	wire_send(wire, rpc_notification("notifications/cancelled", params));
}

bool forms_send(struct forms *forms, struct wire *wire, json_object *form, int64_t timeout_ms,
		json_object **answer, struct error *err)
{
	while (forms->open_id)
		if (!asker_wait((struct wait){ .topic = forms }, err))
			return false;

	/* No answer can be sent ahead of a form whose id cannot be guessed. */
	AUTO_FREE char *id = random_hex(32);
	json_object *request = rpc_notification(METHOD, json_object_get(form));
	struct wait wait = { forms, .deadline_ms = monotonic_ms() + timeout_ms };

	if (forms->lacks_string_defaults)
		drop_string_defaults(form);
	forms->open_id = json_new_text(span_of(id));
	json_put(request, "id", json_object_get(forms->open_id));
	wire_send(wire, request);
	while (!forms->is_answered && monotonic_ms() < wait.deadline_ms && asker_wait(wait, err))
		;
	if (!TAKE(forms->is_answered))
		withdraw(forms, wire);
	*answer = TAKE(forms->answer);
	json_object_put(TAKE(forms->open_id));
	task_announce(forms);
	return task_check(err);
}

void forms_take_response(struct forms *forms, json_object *message)
{
	if (!forms->open_id || forms->is_answered || json_member(message, "method") ||
	    !json_object_equal(json_member(message, "id"), forms->open_id))
		return;
	forms->is_answered = true;
	if (!json_member(message, "error"))
		forms->answer = json_object_get(json_member(message, "result"));
	task_announce(forms);
}

json_object *forms_input_required(json_object *form, const char *state)
{
	json_object *result = json_new_object();

	json_put_string(result, "resultType", "input_required");

	json_object *request =
		json_put_object(json_put_object(result, "inputRequests"), INPUT_NAME);

	json_put_string(request, "method", METHOD);
	json_put(request, "params", json_object_get(form));
	json_put_string(result, "requestState", state);
	return result;
}

json_object *forms_answer_in(const struct rpc_request *call)
{
	return json_member(json_member(call->params, "inputResponses"), INPUT_NAME);
}
