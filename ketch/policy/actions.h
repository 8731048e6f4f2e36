/* Recognises URLs that may do something in a signed-in user's name, such as sign out or delete. */
#pragma once

#include "base/url.h"

bool url_may_act(const struct url *url);
