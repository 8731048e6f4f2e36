/* Attributes, scope-bound cleanup and the calls that must not compile. */
#pragma once

#include <assert.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Its macros name the calls that are banned below. */
#include <uriparser/Uri.h>

#include "base/old_libc.h"

/* An array that has never grown is NULL, which qsort must not be given. */
static inline void sort_array(void *array, size_t count, size_t size,
			      int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

#undef qsort
#define qsort(...) qsort_is_banned
#undef strcpy
#define strcpy(...) strcpy_is_banned
#undef strcat
#define strcat(...) strcat_is_banned
#undef strncpy
#define strncpy(...) strncpy_is_banned
#undef strncat
#define strncat(...) strncat_is_banned
#undef sprintf
#define sprintf(...) sprintf_is_banned
#undef vsprintf
#define vsprintf(...) vsprintf_is_banned
#undef strtok
#define strtok(...) strtok_is_banned
#undef atoi
#define atoi(...) atoi_is_banned

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define FOR_EACH(item, array)                                                                      \
	for (__typeof__ (&(array)[0])(item) = (array); (item) < (array) + LENGTH(array); (item)++)

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)
#define GIB ((int64_t)1 << 30)

/*
 * AUTO(name) ends a variable's life with its scope. Initialise such a variable where it is
 * declared, and use no goto in its function.
 */
#define AUTO(name) __attribute__((cleanup(name##_cleanup)))
#define AUTO_FREE AUTO(memory)
#define AUTO_CLOSE AUTO(descriptor)

/* Enables AUTO(name) for a struct held by value, which name_release() empties. */
#define DEFINE_AUTO_RELEASE(name)                                                                  \
	static inline void name##_cleanup(struct name *value)                                      \
	{                                                                                          \
		int saved = errno;                                                                 \
		name##_release(value);                                                             \
		errno = saved;                                                                     \
	}

/* Enables AUTO(name) for a pointer that free_function() disposes of. */
#define DEFINE_AUTO_FREE(name, pointer_type, free_function)                                        \
	static inline void name##_cleanup(__typeof__(pointer_type) *pointer)                       \
	{                                                                                          \
		int saved = errno;                                                                 \
		if (*pointer)                                                                      \
			free_function(*pointer);                                                   \
		errno = saved;                                                                     \
	}

/* Hands over a pointer or struct, and leaves zeros for its old owner to clean up. */
#define TAKE(owner)                                                                                \
	({                                                                                         \
		__typeof__(owner) taken_ = (owner);                                                \
		memset(&(owner), 0, sizeof(taken_));                                               \
		taken_;                                                                            \
	})

static inline int take_fd(int *owner)
{
	int fd = *owner;

	*owner = -1;
	return fd;
}

static inline void memory_cleanup(void *pointer)
{
	free(*(void **)pointer);
}

static inline void descriptor_cleanup(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(take_fd(fd));
	errno = saved;
}
