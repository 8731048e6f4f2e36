/* What a reply's status and headers say of its body. */
#pragma once

#include "ipc/fetch.h"

/* Whether the body is what was asked for, and all of it. */
bool reply_is_success(const struct fetch_reply *reply);

/* By a header of a bot check's vendor. */
bool reply_declares_challenge(const struct fetch_reply *reply);

/* Whether the status speaks of the server's state, and so says nothing of what was asked for. */
bool reply_is_trouble(const struct fetch_reply *reply);
