#include <fcntl.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "sandbox/policies.h"

#define SOCKET_KIND_MASK 0xf
#define ADVICE_GUARD_INSTALL 102 /* newer than Debian 12's headers */
#define SIGNAL_SETXID 33	 /* glibc's own */
#define THREAD_FLAGS                                                                               \
	(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |        \
	 CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)

#define ALLOW_IP_SOCKET(family, kind, protocol)                                                    \
	ALLOW(socket, "HTTP and DNS", ARG_IS(0, family), ARG_BITS(1, SOCKET_KIND_MASK, kind),      \
	      ARG_IS(2, protocol))
#define ALLOW_TCP_AND_UDP(family)                                                                  \
	ALLOW_IP_SOCKET(family, SOCK_STREAM, 0),                                                   \
		ALLOW_IP_SOCKET(family, SOCK_STREAM, IPPROTO_TCP),                                 \
		ALLOW_IP_SOCKET(family, SOCK_DGRAM, 0)

static const struct syscall_rule fetch_calls[] = {
	INCLUDE(basic_calls),
	INCLUDE(file_reading_calls),

	ALLOW_TCP_AND_UDP(AF_INET),
	ALLOW_TCP_AND_UDP(AF_INET6),
	REFUSE(socket, EACCES, "glibc tries nscd", ARG_IS(0, AF_UNIX)),
	REFUSE(socket, EACCES, "glibc asks which addresses we have", ARG_IS(0, AF_NETLINK)),
	/* A datagram pair could send to any socket that has a path; a stream pair cannot. */
	ALLOW(socketpair, "libcurl wakes itself", ARG_IS(0, AF_UNIX),
	      ARG_BITS(1, SOCKET_KIND_MASK, SOCK_STREAM)),
	ALLOW(pipe2, "likewise, from libcurl 8.5"),
	ALLOW(pipe, "likewise, as older C libraries spell it"),
	ALLOW(eventfd2, "likewise, from libcurl 8.9"),
	ALLOW(connect, "servers and resolvers"),
	ALLOW(sendto, "requests"),
	ALLOW(sendmmsg, "A and AAAA queries together"),
	ALLOW(recvfrom, "replies"),
	ALLOW(shutdown, "the end of a connection"),
	ALLOW(getsockname, "our own address"),
	ALLOW(getpeername, "the server's address"),
	ALLOW(getsockopt, "whether connect worked"),
	ALLOW(setsockopt, "no delay", ARG_IS(1, IPPROTO_TCP), ARG_IS(2, TCP_NODELAY)),
	ALLOW(setsockopt, "the resolver wants ICMP errors", ARG_IS(1, IPPROTO_IP),
	      ARG_IS(2, IP_RECVERR)),
	ALLOW(setsockopt, "likewise", ARG_IS(1, IPPROTO_IPV6), ARG_IS(2, IPV6_RECVERR)),
	ALLOW(ioctl, "the size of a DNS answer", ARG_IS(1, FIONREAD)),
	ALLOW(ioctl, "the interface in nameserver fe80::1%wlan0", ARG_IS(1, SIOCGIFINDEX)),
	ALLOW(fcntl, "non-blocking sockets", ARG_IS(1, F_GETFL)),
	ALLOW(fcntl, "likewise", ARG_IS(1, F_SETFL)),
	ALLOW(fcntl, "close on exec", ARG_IS(1, F_SETFD)),
	ALLOW(poll, "the loop"),
	ALLOW(ppoll, "likewise, on arm64"),

	ALLOW(clone, "a resolver thread, never a process", ARG_IS(0, THREAD_FLAGS)),
	REFUSE(clone3, ENOSYS, "its flags cannot be filtered; glibc falls back to clone"),
	ALLOW(exit, "a thread ends"),
	ALLOW(futex, "joining a thread", ARG_BITS(1, FUTEX_PRIVATE_FLAG, 0)),
	ALLOW(mprotect, "a thread's stack and heap", ARG_BITS(2, PROT_EXEC, 0)),
	REFUSE(madvise, EINVAL, "a stack's guard, from glibc 2.42, which falls back to mprotect",
	       ARG_IS(2, ADVICE_GUARD_INSTALL)),
	ALLOW(sched_getaffinity, "malloc counts cores at the ninth thread", ARG_IS(0, 0)),
	ALLOW(set_robust_list, "a thread starts"),
	ALLOW(rseq, "likewise"),
	ALLOW(rt_sigaction, "likewise", ARG_IS(0, SIGNAL_SETXID)),
	ALLOW(rt_sigaction, "libcurl ignores it, and then restores it", ARG_IS(0, SIGPIPE)),
	REFUSE(mmap, EPERM, "NSS plug-ins, where Landlock does not hide them",
	       ARG_BITS(2, PROT_EXEC, PROT_EXEC)),

	ALLOW(getuid, "OpenSSL asks whether to trust the environment"),
	ALLOW(geteuid, "likewise"),
	ALLOW(getgid, "likewise"),
	ALLOW(getegid, "likewise"),
	REFUSE_READLINK(ENOENT, "NSS, under some builds of libcurl, looks for its own files"),
	ALLOW(uname, "the resolver's search domain"),
	{ 0 },
};

static const struct path_rule fetch_paths[] = {
	{ "/etc/resolv.conf", PATH_READ },
	{ "/etc/hosts", PATH_READ },
	{ "/etc/nsswitch.conf", PATH_READ },
	{ "/etc/host.conf", PATH_READ },
	{ "/etc/gai.conf", PATH_READ },
	/* Where the links in the folder of certificates lead. */
	{ "/usr/share/ca-certificates", PATH_READ },
	{ "/usr/local/share/ca-certificates", PATH_READ },
	{ "/etc/ca-certificates/extracted", PATH_READ },
	{ "/etc/pki/ca-trust/extracted", PATH_READ },
	{ 0 },
};

const struct sandbox_policy fetch_policy = {
	.calls = fetch_calls,
	.paths = fetch_paths,
	.connects = true,
};
