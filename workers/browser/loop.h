/* The loop of a driver, which stands between the front and a browser. */
#pragma once

#include "ipc/frame.h"

/* Takes the DevTools pipes, and locks the process down before anything is read from them. */
void loop_begin(int commands, int replies);
/* Waits, and hands over what has come from each side. False if the browser is gone. */
MUST_CHECK bool loop_turn(int timeout_ms, const struct record_type *const *accepted,
			  void (*take_from_front)(struct message *message),
			  void (*take_from_browser)(json_object *message));
