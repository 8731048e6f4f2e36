#include "base/error.h"

#include "base/alloc.h"

void error_release(struct error *err)
{
	free(err->message);
	free(err->site);
	*err = (struct error){ 0 };
}

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *message = xvasprintf(format, args);
	va_end(args);
	error_release(err);
	*err = (struct error){ kind, message };
}

void error_prefix(struct error *err, const char *format, ...)
{
	va_list args;

	if (err->kind == ERROR_CANCELLED)
		return;
	va_start(args, format);
	AUTO_FREE char *context = xvasprintf(format, args);
	va_end(args);
	AUTO_FREE char *cause = err->message;

	err->message = xasprintf("%s: %s", context, cause);
}

struct error error_copy(const struct error *err)
{
	struct error copy = *err;

	copy.message = xstrdup_optional(err->message);
	copy.site = xstrdup_optional(err->site);
	return copy;
}

void error_add_cause(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *cause = xvasprintf(format, args);
	va_end(args);

	AUTO_FREE char *first = TAKE(err->message);

	err->message = xasprintf("%s; %s", first, cause);
}

void error_spread(struct error *err, const char *origin)
{
	err->extent = MAX(err->extent, EXTENT_SITE);
	free(err->site);
	err->site = xstrdup(origin);
}

const char *error_kind_name(enum error_kind kind)
{
	static const char *const names[] = {
		[ERROR_NONE] = "none",
		[ERROR_INTERNAL] = "internal",
		[ERROR_VALIDATION] = "validation",
		[ERROR_NOT_FOUND] = "not_found",
		[ERROR_UPSTREAM] = "upstream",
		[ERROR_PRECONDITION] = "precondition",
		[ERROR_CANCELLED] = "cancelled",
	};

	return names[kind];
}
