#include "ketch/ops/net/authorities.h"

#include "base/alloc.h"
#include "ipc/fetch.h"
#include "ketch/common/paths.h"

#define FOLDERS_VARIABLE "SSL_CERT_DIR"

static const char *variable(const char *name)
{
	return getenv(name) ?: "";
}

static const char *file_variable(void)
{
	return *variable("CURL_CA_BUNDLE") ? "CURL_CA_BUNDLE" : "SSL_CERT_FILE";
}

/* NULL if none is set. */
static const char *variable_in_use(void)
{
	if (*variable(file_variable()))
		return file_variable();
	return *variable(FOLDERS_VARIABLE) ? FOLDERS_VARIABLE : NULL;
}

char *authorities_argument(const struct config *config)
{
	const char *ca_bundle = config_string(config, "ca_bundle");
	AUTO_FREE char *path = ca_bundle ? path_expand_home(ca_bundle) : NULL;

	if (path)
		return xasprintf(AUTHORITIES_ONLY "%s", path);
	if (!variable_in_use() || locks_file_of(&config->locks, "ca_bundle"))
		return NULL;
	return xasprintf(AUTHORITIES_AS_CURL "%s\n%s", variable(FOLDERS_VARIABLE),
			 variable(file_variable()));
}

bool authorities_check(const struct config *config, struct error *err)
{
	const char *policy = locks_file_of(&config->locks, "ca_bundle");

	return !policy || config_string(config, "ca_bundle") || !variable_in_use() ||
	       fail(err, ERROR_PRECONDITION,
		    "%s would set the certificate authorities, which the policy %s locks; unset it",
		    variable_in_use(), policy);
}

const char *authorities_file_source(const struct config *config)
{
	return config_string(config, "ca_bundle") ? "config ca_bundle" : file_variable();
}
