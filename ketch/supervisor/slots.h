/*
 * How many children of a parser run at once. Nobody can tell beforehand which documents are slow,
 * so each starts in a slot for quick ones, which it may hold for QUICK_MS. After that it moves to a
 * slot for slow ones. If those are taken and others wait, it must stop, and start again when one is
 * free.
 */
#pragma once

#include "base/clock.h"
#include "base/error.h"

#define QUICK_MS SECOND_MS

enum lane { LANE_QUICK, LANE_SLOW, LANE_COUNT };

struct slots {
	int taken[LANE_COUNT], waiting[LANE_COUNT];
};

MUST_CHECK bool slot_take(struct slots *slots, enum lane lane, struct error *err);
void slot_give_back(struct slots *slots, enum lane lane);

/* For a child whose QUICK_MS are over. May change its lane. False if it must stop. */
MUST_CHECK bool slot_extend(struct slots *slots, enum lane *lane);

/* Of any parser. */
bool slots_are_in_use(void);
