#include "base/alloc.h"

int out_of_memory_status = EXIT_OUT_OF_MEMORY;

void out_of_memory(void)
{
	fputs("Error: out of memory\n", stderr);
	_exit(out_of_memory_status);
}

void *allocated(void *pointer)
{
	if (!pointer)
		out_of_memory();
	return pointer;
}

void *xmalloc(size_t size)
{
	return allocated(malloc(MAX(size, 1)));
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(MAX(count, 1), size));
}

void *xreallocarray(void *array, size_t count, size_t size)
{
	return allocated(reallocarray(array, MAX(count, 1), size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *xstrdup_optional(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

char *xstrndup(const char *text, size_t max_len)
{
	return allocated(strndup(max_len ? text : "", max_len));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		out_of_memory();
	return text;
}

char *xasprintf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void *xgrow(void *array, size_t *capacity, size_t count, size_t size)
{
	if (count < *capacity)
		return array;
	*capacity = MAX(count * 2, 8);
	return xreallocarray(array, *capacity, size);
}
