#include <dirent.h>
#include <signal.h>
#include <sys/random.h>

#include "base/common.h"

#if !__GLIBC_PREREQ(2, 32)
const char *sigabbrev_np(int number)
{
#define NAME(name) [SIG##name] = #name
	static const char *const names[] = {
		NAME(HUP),  NAME(INT),	NAME(QUIT), NAME(ILL),	NAME(TRAP), NAME(ABRT),
		NAME(BUS),  NAME(FPE),	NAME(KILL), NAME(USR1), NAME(SEGV), NAME(USR2),
		NAME(PIPE), NAME(ALRM), NAME(TERM), NAME(XCPU), NAME(XFSZ), NAME(SYS),
	};

	return (size_t)number < LENGTH(names) ? names[number] : NULL;
}
#endif

#if !__GLIBC_PREREQ(2, 34)
/* The limit on descriptors can be a billion, so it serves only where /proc cannot be listed. */
static int highest_descriptor(void)
{
	DIR *folder = opendir("/proc/self/fd");
	long highest = 0;

	if (!folder)
		return getdtablesize() - 1;
	for (const struct dirent *entry; (entry = readdir(folder));)
		highest = MAX(highest, strtol(entry->d_name, NULL, 10));
	closedir(folder);
	return (int)highest;
}

void closefrom(int lowest)
{
	for (int fd = highest_descriptor(); fd >= lowest; fd--)
		close(fd);
}

int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int lowest)
{
	int status = 0;

	for (int fd = highest_descriptor(); status == 0 && fd >= lowest; fd--)
		status = posix_spawn_file_actions_addclose(actions, fd);
	return status;
}
#endif

#if !__GLIBC_PREREQ(2, 36)
uint32_t arc4random(void)
{
	uint32_t number;

	if (TEMP_FAILURE_RETRY(getrandom(&number, sizeof(number), 0)) != sizeof(number))
		abort();
	return number;
}

uint32_t arc4random_uniform(uint32_t bound)
{
	uint32_t number = 0;

	/* Without the lowest few numbers, each remainder is as likely as any other. */
	while (bound && (number = arc4random()) < -bound % bound)
		;
	return bound ? number % bound : 0;
}
#endif
