/*
 * Forms by elicitation. After a handshake a form is a request of the server's own, which is here.
 * Without one it is a result that asks for the call to be repeated, and calls.c sets the call
 * aside.
 */
#pragma once

#include "ketch/mcp/protocol.h"
#include "ketch/mcp/wire.h"

/* All zeros is a client that has not declared that it takes forms. */
struct forms {
	bool are_taken;
	bool lacks_string_defaults;
	json_object *open_id; /* of the one form that is open, or NULL; also the topic */
	bool is_answered;
	json_object *answer;
};

void forms_note_handshake(struct forms *forms, const struct rpc_request *initialize);

/* Whether the client that made this call can be asked. */
bool forms_are_taken(const struct forms *forms, const struct rpc_request *call);

/* As send_form of struct asker. */
MUST_CHECK bool forms_send(struct forms *forms, struct wire *wire, json_object *form,
			   int64_t timeout_ms, json_object **answer, struct error *err);

/* Takes any message, and passes over all but the first response to the open form. */
void forms_take_response(struct forms *forms, json_object *message);

/* The result that asks for the form to be filled in, and the answer that a repeated call holds. */
json_object *forms_input_required(json_object *form, const char *state);
json_object *forms_answer_in(const struct rpc_request *call);
