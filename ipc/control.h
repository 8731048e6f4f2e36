/*
 * Messages that every worker knows. A worker's first is a hello, or a failure if it cannot lock
 * itself down. After that it answers each request exactly once, with its reply or a failure.
 */
#pragma once

#include "ipc/record.h"

#define PROTOCOL_VERSION 1

/* How a worker tells its supervisor that the program which it drives has ended or hung. */
#define EXIT_PROGRAM_LOST 72

/* Config `sandbox`, which a worker gets as its first argument. */
enum sandbox_mode { SANDBOX_ON, SANDBOX_STRICT, SANDBOX_OFF };
extern const char *const sandbox_mode_names[];

struct hello {
	int64_t protocol;
	bool seccomp;
	int64_t landlock_abi; /* 0 where Landlock is not in force */
};
DECLARE_RECORD(hello)

#define FAILURE_MAX_BYTES (16 * KIB)

struct failure {
	int64_t kind; /* enum error_kind */
	char *message;
	bool is_local; /* TROUBLE_LOCAL */
};
DECLARE_RECORD(failure)

/* The last words of a worker whose filter has stopped a system call. */
struct violation {
	int64_t call;
};
DECLARE_RECORD(violation)

/* These have no fields. A cancel asks for an early answer to the request of its id. */
extern const struct record_type cancel_type;
extern const struct record_type done_type;

/* Asks a worker to make a call that no policy allows. If it lives, it answers with done. */
extern const struct record_type trespass_type;
