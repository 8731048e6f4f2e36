/* A tool's result as it is sent: fenced JSON, or Markdown under one fence. */
#pragma once

#include "ketch/mcp/tool.h"

bool style_is_text(const struct config *config);

/* The key of the text in a page or hit, or NULL. */
const char *entry_text_key(json_object *entry);

/* Whether a model can do without this member of a page or hit. */
bool entry_member_is_spare(json_object *entry, const char *key);

/* Each returns the result of tools/call, and borrows what it is given. */
json_object *style_reply(const struct tool_call *call, json_object *result);
json_object *reply_new(struct span text, json_object *structured);

struct span reply_text(json_object *reply);
