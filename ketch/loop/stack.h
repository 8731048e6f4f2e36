/* A stack to run on, and switching between it and the loop's own. */
#pragma once

#include <ucontext.h>

#include "base/common.h"

struct stack {
	ucontext_t context;
	void *memory;
	void (*entry)(void);
};

/* `entry` runs at the first stack_resume(), and its return is a last stack_yield(). */
void stack_init(struct stack *stack, void (*entry)(void));
void stack_release(struct stack *stack);

/* Called by the loop. Returns when the stack yields. */
void stack_resume(struct stack *stack);
void stack_yield(void);
