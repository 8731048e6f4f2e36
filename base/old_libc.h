/* What ketch uses of glibc 2.32 to 2.36, for systems back to 2.31. */
#pragma once

#include <spawn.h>
#include <stdint.h>

#if !__GLIBC_PREREQ(2, 32)
const char *sigabbrev_np(int number);
#endif

#if !__GLIBC_PREREQ(2, 34)
void closefrom(int lowest);
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int lowest);
#endif

#if !__GLIBC_PREREQ(2, 36)
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t bound);
#endif
