#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>

#include "sandbox/policies.h"

#define WRITING_FLAGS (O_ACCMODE | O_CREAT | O_TRUNC)

const struct syscall_rule basic_calls[] = {
	ALLOW(read, "requests"),
	ALLOW(writev, "replies"),
	ALLOW(write, "the last words of a failed assertion, to /dev/null"),
	ALLOW(close, "giving something up is harmless"),
	ALLOW(exit_group, "exit"),
	ALLOW(restart_syscall, "a wait resumes after SIGSTOP"),

	ALLOW(tgkill, "abort", ARG_IS(0, OWN_PID), ARG_IS(2, SIGABRT)),
	ALLOW(getpid, "abort; OpenSSL and SQLite look for a fork"),
	ALLOW(gettid, "abort"),
	ALLOW(rt_sigprocmask, "abort; glibc blocks signals while it forks or starts a thread"),

	ALLOW(brk, "malloc"),
	ALLOW(mmap, "malloc; never code", ARG_BITS(2, PROT_EXEC, 0)),
	ALLOW(mremap, "realloc"),
	ALLOW(munmap, "free"),
	ALLOW(madvise, "free", ARG_IS(2, MADV_DONTNEED)),
	ALLOW(futex, "locks within the process",
	      ARG_BITS(1, FUTEX_PRIVATE_FLAG, FUTEX_PRIVATE_FLAG)),

	ALLOW(clock_gettime, "where there is no vDSO"),
	ALLOW(gettimeofday, "likewise"),
	ALLOW(time, "likewise"),
	ALLOW(getrandom, "hash seeds and TLS"),
	REFUSE(sysinfo, ENOSYS, "glibc's qsort asks how much memory there is"),
	{ 0 },
};

const struct syscall_rule file_reading_calls[] = {
	ALLOW_OPEN("read only", WRITING_FLAGS, O_RDONLY),
	ALLOW_STAT("stdio, and looking for a file"),
	ALLOW(lseek, "stdio"),
	ALLOW(getdents64, "listing a folder"),
	{ 0 },
};
