#include "ketch/config/checks.h"

#include <sys/stat.h>

#include "base/address.h"
#include "base/alloc.h"
#include "base/places.h"
#include "base/strset.h"
#include "base/url.h"
#include "base/utf8.h"
#include "ipc/converter.h"
#include "ketch/common/program.h"
#include "ketch/config/exits.h"
#include "ketch/config/proxy_url.h"
#include "ketch/config/rewrites.h"
#include "ketch/config/settings.h"
#include "ketch/cookies/cookies.h"
#include "ketch/providers/provider.h"

#define HEADER_VALUE_MAX_BYTES (8 * KIB)
#define TOOL_NAME_MAX_BYTES 128

bool check_backend(json_object *value, struct error *err)
{
	const char *id = json_object_get_string(value);

	return strcmp(id, "auto") == 0 || provider_require(PROVIDES_SEARCH, id, err);
}

bool check_code_backend(json_object *value, struct error *err)
{
	return provider_require(PROVIDES_CODE, json_object_get_string(value), err);
}

bool check_docs_backend(json_object *value, struct error *err)
{
	const char *id = json_object_get_string(value);

	return strcmp(id, LOCAL_BACKEND) == 0 || strcmp(id, SEARCH_DOCS_BACKEND) == 0 ||
	       provider_require(PROVIDES_DOCS, id, err);
}

bool check_endpoint(json_object *value, struct error *err)
{
	AUTO(url) struct url url = { 0 };

	if (!url_parse(&url, json_object_get_string(value), err))
		return false;
	return !(url.query || url.fragment) ||
	       fail(err, ERROR_VALIDATION,
		    "must be a URL without a query or fragment; config http_headers can carry a token");
}

/* tesseract makes the name of a file of each. */
bool check_ocr_languages(json_object *value, struct error *err)
{
	const char *languages = json_object_get_string(value);
	size_t len = 0;

	while (ascii_is_alpha(languages[len]) ||
	       (len && languages[len] && strchr("_+", languages[len])))
		len++;
	return (len && !languages[len]) ||
	       fail(err, ERROR_VALIDATION,
		    "must be tesseract's names of languages, joined as in deu+eng");
}

bool check_converter_command(json_object *value, struct error *err)
{
	AUTO(strlist) struct strlist words = { 0 };

	if (!command_split(json_object_get_string(value), &words, err))
		return false;

	AUTO_FREE char *joined = strlist_join(&words, " ");
	const char *input = strstr(joined, CONVERTER_INPUT_MARK);

	return (input && !strstr(input + 1, CONVERTER_INPUT_MARK)) ||
	       fail(err, ERROR_VALIDATION,
		    "must hold {input} exactly once, as in: pdftotext {input} -");
}

bool check_cookie_file(json_object *value, struct error *err)
{
	AUTO(cookie_jar) struct cookie_jar jar = { 0 };

	return cookie_jar_load(&jar, json_object_get_string(value), err) ||
	       fail(err, ERROR_VALIDATION, "%s", err->message);
}

bool check_header_value(json_object *value, struct error *err)
{
	const char *text = json_as_string(value);
	AUTO(buf) struct buf safe = { 0 };

	utf8_add_safe_line(&safe, span_of(text));
	return (text && safe.len <= HEADER_VALUE_MAX_BYTES && span_equals(buf_span(&safe), text)) ||
	       fail(err, ERROR_VALIDATION,
		    "must be one line of at most 8 KiB, in UTF-8 and without control characters");
}

bool check_hosts_and_ranges(json_object *value, struct error *err)
{
	struct address_range range;

	for (size_t i = 0; i < json_length(value); i++) {
		AUTO_FREE char *host = host_normalize(span_of(json_string_at(value, i)));

		if (!host && !address_range_parse(&range, json_string_at(value, i)))
			return fail(
				err, ERROR_VALIDATION,
				"entry %zu must be a host name, an address or a CIDR range, with no scheme or port",
				i + 1);
	}
	return true;
}

static bool is_header_name(const char *name)
{
	const char *c = name;

	while (*c && (ascii_is_alnum(*c) || strchr("!#$%&'*+-.^_`|~", *c)))
		c++;
	return c != name && !*c;
}

static bool check_headers(json_object *headers, struct error *err)
{
	AUTO(strset) struct strset names = { 0 };

	if (!json_object_is_type(headers, json_type_object))
		return fail(err, ERROR_VALIDATION,
			    "must map to an object of header names and values");
	json_object_object_foreach(headers, name, value) {
		AUTO_FREE char *lower = span_dup_lower(span_of(name));

		if (!is_header_name(name))
			return fail(err, ERROR_VALIDATION,
				    "has a header name that is not a valid one");
		if (!strset_add(&names, lower))
			return fail(err, ERROR_VALIDATION, "has the header %s twice; keep one",
				    name);
		if (!check_header_value(value, err))
			return fail_within(err, "the value of %s", name);
	}
	return true;
}

bool check_http_headers(json_object *value, struct error *err)
{
	AUTO(strset) struct strset origins = { 0 };

	json_object_object_foreach(value, origin, headers) {
		AUTO(url) struct url url = { 0 };

		if (!url_parse(&url, origin, err) || url.credentials || url.query || url.fragment ||
		    strcmp(url.path, "/") != 0)
			return fail(
				err, ERROR_VALIDATION,
				"each key must be an origin, http(s)://host[:port], with nothing more");
		if (!strset_add(&origins, url.origin))
			return fail(err, ERROR_VALIDATION, "has the origin %s twice; keep one",
				    url.origin);
		if (!check_headers(headers, err))
			return fail_within(err, "%s", url.origin);
	}
	return true;
}

bool check_page_header(const char *name, struct span value, struct error *err)
{
	/* With these a request could reach another site, or be read as two. */
	static const char framing[] =
		"accept-encoding connection content-length expect host keep-alive "
		"proxy-authorization proxy-connection range te trailer transfer-encoding upgrade";
	AUTO(json)
	json_object *text =
		allocated(json_object_new_string_len(value.data, (int)MIN(value.len, MIB)));

	if (!is_header_name(name))
		return fail(err, ERROR_VALIDATION, "has a header name that is not a valid one");
	if (span_is_among_nocase(span_of(name), framing))
		return fail(err, ERROR_VALIDATION,
			    "cannot set %s, which is ketch's to decide; leave it out", name);
	if (!value.len)
		return fail(err, ERROR_VALIDATION, "has no value for %s; give one, or leave it out",
			    name);
	return check_header_value(text, err) || fail_within(err, "the value of %s", name);
}

bool check_page_headers(json_object *value, struct error *err)
{
	if (!check_http_headers(value, err))
		return false;
	json_object_object_foreach(value, origin, headers) {
		json_object_object_foreach(headers, name, text)
			if (!check_page_header(name, span_trim(span_of(json_as_string(text))), err))
				return fail_within(err, "%s", origin);
	}
	return true;
}

bool check_no_blanks(json_object *value, struct error *err)
{
	for (size_t i = 0; i < json_length(value); i++)
		if (!*json_string_at(value, i))
			return fail(err, ERROR_VALIDATION, "entry %zu is blank; remove it", i + 1);
	return true;
}

bool check_readable_file(json_object *value, struct error *err)
{
	AUTO_FREE char *path = path_expand_home(json_object_get_string(value));
	struct stat status;

	if (access(path, R_OK) < 0 || stat(path, &status) < 0)
		return fail(err, ERROR_VALIDATION, "must name a readable file (%s: %m)", path);
	return S_ISREG(status.st_mode) ||
	       fail(err, ERROR_VALIDATION, "must name a regular file, which %s is not", path);
}

bool check_url_rewrites(json_object *value, struct error *err)
{
	AUTO(rewrites) struct rewrites rewrites = { 0 };

	return rewrites_load(&rewrites, value, err);
}

bool check_backends(json_object *value, struct error *err)
{
	for (size_t i = 0; i < json_length(value); i++) {
		const char *id = json_string_at(value, i);
		const struct provider *const *provider = providers;

		while (*provider && strcasecmp((*provider)->id, id) != 0)
			provider++;
		if (!*provider &&
		    !span_is_among_nocase(span_of(id), LOCAL_BACKEND " " SEARCH_DOCS_BACKEND))
			return fail(
				err, ERROR_VALIDATION,
				"must list only providers, and entry %zu is not one; ketch help names them",
				i + 1);
	}
	return true;
}

bool check_domains(json_object *value, struct error *err)
{
	for (size_t i = 0; i < json_length(value); i++) {
		AUTO_FREE char *domain = domain_normalize(span_of(json_string_at(value, i)));

		if (!domain)
			return fail(
				err, ERROR_VALIDATION,
				"must list domains such as example.com, with no port or path, and entry %zu is not one",
				i + 1);
	}
	return true;
}

/* Whether an exit of that name exists depends on another key, so that waits for its use. */
bool check_proxy(json_object *value, struct error *err)
{
	const char *text = json_as_string(value);

	return is_proxy_url(span_of(text)) || is_exit_name(text) ||
	       fail(err, ERROR_VALIDATION,
		    "must be an http, https, socks5 or socks5h URL, such as http://proxy:3128, the name of an exit, or " PROXY_DIRECT);
}

bool check_tor_socks(json_object *value, struct error *err)
{
	struct span text = span_of(json_as_string(value));

	return (span_starts_nocase(text, "socks5h://") && is_proxy_url(text)) ||
	       fail(err, ERROR_VALIDATION,
		    "must be a socks5h URL, such as socks5h://127.0.0.1:9150");
}

bool check_url(json_object *value, struct error *err)
{
	AUTO(url) struct url url = { 0 };

	return url_parse(&url, json_object_get_string(value), err);
}

bool check_command(json_object *value, struct error *err)
{
	AUTO(strlist) struct strlist words = { 0 };

	return check_header_value(value, err) &&
	       command_split(json_object_get_string(value), &words, err);
}

bool check_tool_descriptions(json_object *value, struct error *err)
{
	json_object_object_foreach(value, name, text) {
		const char *const *id = mcp_tool_ids;

		while (*id && strcasecmp(*id, name) != 0)
			id++;
		if (!*id || !span_trim(span_of(json_as_string(text))).len)
			return fail(
				err, ERROR_VALIDATION,
				"must map tools, such as \"search\", to texts that are not blank");
	}
	return true;
}

bool check_tool_names(json_object *value, struct error *err)
{
	AUTO(strset) struct strset names = { 0 };

	if (!check_tool_descriptions(value, err))
		return false;
	for (const char *const *id = mcp_tool_ids; *id; id++) {
		const char *name = json_as_string(json_member_nocase(value, *id)) ?: *id,
			   *end = name;

		while (*end && (ascii_is_alnum(*end) || strchr("_-.", *end)))
			end++;
		if (*end || end - name > TOOL_NAME_MAX_BYTES || !strset_add(&names, name))
			return fail(
				err, ERROR_VALIDATION,
				"must give %s a name of its own, of up to 128 letters, digits, _, - and .",
				*id);
	}
	return true;
}

static bool check_providers(json_object *value, enum provider_kind kind, struct error *err)
{
	AUTO(strlist) struct strlist names = provider_names(kind);
	AUTO_FREE char *valid = strlist_join(&names, ", ");
	AUTO(strset) struct strset seen = { 0 };

	for (size_t i = 0; i < json_length(value); i++) {
		AUTO_FREE char *id = span_dup_lower(span_of(json_string_at(value, i)));

		if (!strlist_contains(&names, id) || !strset_add(&seen, id))
			return fail(err, ERROR_VALIDATION, "must list only %s, each once", valid);
	}
	return true;
}

bool check_readers(json_object *value, struct error *err)
{
	return check_providers(value, PROVIDES_READING, err);
}

bool check_extractors(json_object *value, struct error *err)
{
	return check_providers(value, PROVIDES_EXTRACTION, err);
}
