/*
 * g_mime_init() registers every kind of stream. ketch reads only from memory, and the kind for GIO
 * would add four libraries to the release. With this, the linker leaves it out.
 */
#include <stddef.h>

size_t g_mime_stream_gio_get_type(void);

size_t g_mime_stream_gio_get_type(void)
{
	return 0;
}
