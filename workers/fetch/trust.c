/*
 * curl trusts a folder and a bundle together. Given both, libcurl parses the whole bundle for each
 * connection, which takes longer than most fetches. So it gets only the folder, where OpenSSL looks
 * up one authority at a time, and the bundle is read once, when the folder first lacks one.
 */
#include "workers/fetch/trust.h"

#include <fcntl.h>
#include <glob.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/stat.h>

#include "base/alloc.h"

/* Two of OpenSSL's results carry our findings through libcurl. */
#define RESULT_NO_INTERMEDIATE X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE
#define RESULT_BAD_BUNDLE X509_V_ERR_STORE_LOOKUP

static const char *only_bundle; /* config ca_bundle, which libcurl loads and keeps */
static const char *folders;	/* parted by colons */
static const char *spare_bundle;
static bool spare_was_named;
static struct records readable; /* of struct path_rule */

/* Without capabilities, root may be unable to walk the path itself. */
static char *by_descriptor(const char *path)
{
	return xasprintf("/proc/self/fd/%d", open(path, O_PATH));
}

static void admit(const char *path)
{
	struct path_rule *rule = records_add(&readable, sizeof(*rule));

	*rule = (struct path_rule){ xstrdup_optional(path), PATH_READ };
}

/* A variable that names a folder by mistake must not open all of that to the fetcher. */
static const char *admit_file(const char *path)
{
	struct stat status;

	if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
		admit(path);
	return path;
}

/* Only the files that OpenSSL would open, wherever their links lead: keys may lie beside them. */
static char *admit_folders(struct span list)
{
	AUTO(strlist) struct strlist named = { 0 }, reachable = { 0 };

	strlist_add_split(&named, list, ':');
	for (size_t i = 0; i < named.count; i++) {
		char *folder = by_descriptor(named.items[i]);
		AUTO_FREE char *hashed = xasprintf("%s/????????.[0-9]*", folder);
		glob_t found = { 0 };

		strlist_add_owned(&reachable, folder);
		glob(hashed, GLOB_NOSORT, NULL, &found);
		for (size_t j = 0; j < found.gl_pathc; j++)
			admit_file(found.gl_pathv[j]);
		globfree(&found);
	}
	return strlist_join(&reachable, ":");
}

struct authorities {
	const char *bundle, *folder;
};

/* A distribution's libcurl knows where they are. That of the self-contained release does not. */
static struct authorities system_authorities(void)
{
	static const struct authorities places[] = {
		{ "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem" }, /* Fedora, RHEL */
		{ "/etc/ssl/certs/ca-certificates.crt",
		  "/etc/ssl/certs" },	      /* Debian, Alpine, Arch, NixOS */
		{ "/etc/ssl/ca-bundle.pem" }, /* SUSE */
		{ "/etc/pki/tls/certs/ca-bundle.crt" },
		{ "/etc/ssl/cert.pem" },
	};
	const curl_version_info_data *built_in = curl_version_info(CURLVERSION_NOW);

	if (!built_in->cainfo && !built_in->capath)
		FOR_EACH(place, places)
			if (access(place->bundle, F_OK) == 0)
				return *place;
	return (struct authorities){ built_in->cainfo, built_in->capath };
}

static void prepare_as_curl(struct span named)
{
	struct authorities system = system_authorities();
	struct span named_folders = span_cut(&named, '\n');
	const char *bundle = named.len ? named.data : system.bundle;

	folders = named_folders.len ? admit_folders(named_folders) : system.folder;
	if (folders && !named_folders.len)
		admit(folders);
	spare_bundle = bundle ? admit_file(by_descriptor(bundle)) : NULL;
	spare_was_named = named.len > 0;
}

const struct path_rule *trust_prepare(const char *argument)
{
	if (span_starts(span_of(argument), AUTHORITIES_ONLY))
		only_bundle = admit_file(by_descriptor(argument + strlen(AUTHORITIES_ONLY)));
	else
		prepare_as_curl(span_after(span_of(argument), strlen(AUTHORITIES_AS_CURL)));
	admit(NULL);
	return readable.items;
}

static bool knows_an_issuer(X509_STORE_CTX *check)
{
	STACK_OF(X509) *presented = X509_STORE_CTX_get0_untrusted(check);

	for (int i = sk_X509_num(presented) - 1; i >= 0; i--) {
		X509 *issuer = NULL;

		if (X509_STORE_CTX_get1_issuer(&issuer, check, sk_X509_value(presented, i)) > 0) {
			X509_free(issuer);
			return true;
		}
	}
	return false;
}

/* False if it holds no certificate. */
static bool add_spare_bundle(X509_STORE *store)
{
	static STACK_OF(X509_INFO) * entries;
	BIO *file = entries ? NULL : BIO_new_file(spare_bundle, "r");
	bool has_any = false;

	if (file)
		entries = PEM_X509_INFO_read_bio(file, NULL, NULL, (char[]){ "" });
	BIO_free(file);
	for (int i = 0; i < sk_X509_INFO_num(entries); i++) {
		X509 *authority = sk_X509_INFO_value(entries, i)->x509;

		has_any |= authority && X509_STORE_add_cert(store, authority);
	}
	return has_any;
}

/* OpenSSL alone accepts a certificate. This only adds to its store, and words its refusals. */
static int verify(X509_STORE_CTX *check, void *arg)
{
	ERR_set_mark();

	bool lacks_bundle = spare_bundle && !knows_an_issuer(check) &&
			    !add_spare_bundle(X509_STORE_CTX_get0_store(check));

	ERR_pop_to_mark();
	if (X509_verify_cert(check) > 0)
		return 1;
	if (lacks_bundle && spare_was_named)
		X509_STORE_CTX_set_error(check, RESULT_BAD_BUNDLE);
	else if (X509_STORE_CTX_get_error(check) == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY &&
		 X509_STORE_CTX_get_error_depth(check) == 0)
		X509_STORE_CTX_set_error(check, RESULT_NO_INTERMEDIATE);
	return 0;
}

static CURLcode on_tls_context(CURL *handle, void *context, void *arg)
{
	SSL_CTX_set_cert_verify_callback(context, verify, NULL);
	return CURLE_OK;
}

bool trust_apply(CURL *handle)
{
	/* Under another TLS library the context would be of another type. */
	return span_starts(span_of(curl_version_info(CURLVERSION_NOW)->ssl_version), "OpenSSL/") &&
	       !curl_easy_setopt(handle, CURLOPT_CAINFO, only_bundle) &&
	       !curl_easy_setopt(handle, CURLOPT_CAPATH, folders) &&
	       !curl_easy_setopt(handle, CURLOPT_PROXY_CAINFO, only_bundle) &&
	       !curl_easy_setopt(handle, CURLOPT_PROXY_CAPATH, folders) &&
	       !curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, on_tls_context);
}

enum fetch_outcome trust_outcome(CURL *handle)
{
	long server = X509_V_OK, proxy = X509_V_OK;

	curl_easy_getinfo(handle, CURLINFO_SSL_VERIFYRESULT, &server);
	curl_easy_getinfo(handle, CURLINFO_PROXY_SSL_VERIFYRESULT, &proxy);
	if (server == RESULT_BAD_BUNDLE || proxy == RESULT_BAD_BUNDLE)
		return FETCH_BAD_AUTHORITIES;
	return server == RESULT_NO_INTERMEDIATE ? FETCH_NO_INTERMEDIATE : FETCH_BAD_CERTIFICATE;
}
