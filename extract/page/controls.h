/* Links that are controls: a request for one may end a session, or change something. */
#pragma once

#include "extract/html/tree.h"

/* Builds the table behind link_is_control(). Later calls do nothing. */
void controls_init(void);

bool link_is_control(const struct node *link);
