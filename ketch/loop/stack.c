#include "ketch/loop/stack.h"

#include <sys/mman.h>

#include "base/alloc.h"

/* Only the pages that are touched cost memory. */
#define STACK_BYTES (512 * KIB)
#define GUARD_BYTES (64 * KIB)

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define SWITCHING_TO(saved, bottom, size) __sanitizer_start_switch_fiber(saved, bottom, size)
#define SWITCHED(saved, old_bottom, old_size)                                                      \
	__sanitizer_finish_switch_fiber(saved, old_bottom, old_size)
#else
#define SWITCHING_TO(saved, bottom, size) ((void)(saved), (void)(bottom), (void)(size))
#define SWITCHED(saved, old_bottom, old_size) ((void)(saved), (void)(old_bottom), (void)(old_size))
#endif

static ucontext_t loop_context;
static const void *loop_bottom;
static size_t loop_size;
static struct stack *running;

static void enter(void)
{
	SWITCHED(NULL, &loop_bottom, &loop_size);
	running->entry();
	SWITCHING_TO(NULL, loop_bottom, loop_size);
}

/* Each page of a batch or a crawl has a task, and a new stack would cost it several faults. */
static struct {
	void *items[32];
	size_t count;
} spare;

static void *take_memory(void)
{
	if (spare.count)
		return spare.items[--spare.count];

	void *memory = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);

	if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE) < 0)
		out_of_memory();
	return memory;
}

void stack_init(struct stack *stack, void (*entry)(void))
{
	stack->entry = entry;
	stack->memory = take_memory();
	getcontext(&stack->context);
	stack->context.uc_stack = (stack_t){ .ss_sp = stack->memory, .ss_size = STACK_BYTES };
	stack->context.uc_link = &loop_context;
	makecontext(&stack->context, enter, 0);
}

void stack_release(struct stack *stack)
{
	if (spare.count < LENGTH(spare.items))
		spare.items[spare.count++] = TAKE(stack->memory);
	else
		munmap(TAKE(stack->memory), STACK_BYTES);
}

void stack_resume(struct stack *stack)
{
	void *saved = NULL;

	running = stack;
	SWITCHING_TO(&saved, stack->memory, STACK_BYTES);
	swapcontext(&loop_context, &stack->context);
	SWITCHED(saved, NULL, NULL);
}

void stack_yield(void)
{
	void *saved = NULL;

	SWITCHING_TO(&saved, loop_bottom, loop_size);
	swapcontext(&running->context, &loop_context);
	SWITCHED(saved, NULL, NULL);
}
