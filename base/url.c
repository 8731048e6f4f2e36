#include "base/url.h"

#include <arpa/inet.h>
#include <idn2.h>

#include "base/alloc.h"
#include "base/limits.h"
#include "base/uri.h"

#define HOST_MAX_BYTES 253
#define QUOTED_MAX_BYTES 200

void url_release(struct url *url)
{
	free(url->host);
	free(url->path);
	free(url->query);
	free(url->fragment);
	free(url->credentials);
	free(url->origin);
	free(url->text);
	*url = (struct url){ 0 };
}

struct url url_copy(const struct url *url)
{
	return (struct url){
		.secure = url->secure,
		.host = xstrdup(url->host),
		.port = url->port,
		.path = xstrdup(url->path),
		.query = xstrdup_optional(url->query),
		.fragment = xstrdup_optional(url->fragment),
		.credentials = xstrdup_optional(url->credentials),
		.origin = xstrdup(url->origin),
		.text = xstrdup(url->text),
	};
}

static char *name_to_ascii(const char *name)
{
	char *ascii = NULL;

	for (const char *c = name; *c; c++)
		if (*c & 0x80) {
			int flags = IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL;

			return idn2_to_ascii_8z(name, &ascii, flags) == IDN2_OK ? ascii : NULL;
		}
	return span_dup_lower(span_of(name));
}

const char *host_without_www(const char *host)
{
	return span_without_prefix(span_of(host), "www.").data;
}

char *host_normalize(struct span host)
{
	if (span_starts(host, "[") && span_ends(host, "]"))
		host = (struct span){ host.data + 1, host.len - 2 };

	AUTO_FREE char *given = span_dup(host);
	AUTO_FREE char *name = strlen(given) == host.len ? name_to_ascii(given) : NULL;
	char text[ADDRESS_TEXT_BYTES];
	struct address address;
	struct in_addr ipv4;

	if (!name)
		return NULL;
	if (address_parse(&address, name)) {
		address_format(&address, text);
		return xstrdup(text);
	}

	size_t len = strlen(name);

	if (len && name[len - 1] == '.')
		name[--len] = '\0';
	if (len == 0 || len > HOST_MAX_BYTES || name[0] == '.' || name[len - 1] == '.' ||
	    strstr(name, "..") || strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != len)
		return NULL;
	/* Resolvers read 0x7f.1 and 2130706433 as 127.0.0.1, so we must too. */
	if (inet_aton(name, &ipv4))
		return xstrdup(inet_ntop(AF_INET, &ipv4, text, sizeof(text)));
	return TAKE(name);
}

char *domain_normalize(struct span text)
{
	static const char *const prefixes[] = { "https://", "http://", "*", "." };

	FOR_EACH(prefix, prefixes)
		text = span_after(text, span_starts_nocase(text, *prefix) ? strlen(*prefix) : 0);
	return host_normalize(span_without_suffix(text, "/"));
}

static bool has_bad_port(struct span authority)
{
	struct span host = span_cut(&authority, ':');
	int64_t port;

	return !span_starts(host, "[") && authority.len && !span_to_int(authority, &port);
}

char *url_without_password(const char *text)
{
	const char *slashes = strstr(text, "//");
	const char *authority = slashes ? slashes + 2 : text;
	size_t len = strcspn(authority, "/?#");
	const char *at = memrchr(authority, '@', len);

	/* What cannot be a port is the start of a password with an unescaped "/", "?" or "#". */
	if (!at && has_bad_port((struct span){ authority, len }))
		at = strrchr(authority, '@');

	const char *colon = at ? memchr(authority, ':', (size_t)(at - authority)) : NULL;

	if (colon && colon + 1 < at)
		return xasprintf("%.*s:xxxxx%s", (int)(colon - text), text, at);
	/* A name without a password is a token. */
	return at && slashes ? xasprintf("%.*sxxxxx%s", (int)(authority - text), text, at)
			     : xstrdup(text);
}

static struct span range_span(UriTextRangeA range)
{
	return range.first ? (struct span){ range.first, (size_t)(range.afterLast - range.first) }
			   : SPAN("");
}

static char *range_dup(UriTextRangeA range)
{
	return range.first ? span_dup(range_span(range)) : NULL;
}

static char *join_path(const UriUriA *parts)
{
	struct buf path = { 0 };

	for (const UriPathSegmentA *segment = parts->pathHead; segment; segment = segment->next) {
		buf_add_char(&path, '/');
		buf_add_span(&path, range_span(segment->text));
	}
	return path.len ? buf_detach(&path) : xstrdup("/");
}

/* Returns what is wrong with the parts, or NULL. */
static const char *fill(struct url *url, const UriUriA *parts)
{
	struct span scheme = range_span(parts->scheme), port_text = range_span(parts->portText);
	AUTO(buf) struct buf host = { 0 };

	url->secure = span_equals_nocase(scheme, "https");
	if (!url->secure && !span_equals_nocase(scheme, "http"))
		return "only http:// and https:// URLs can be fetched";

	int64_t usual_port = url->secure ? 443 : 80, port = usual_port;

	if ((port_text.len && !span_to_int(port_text, &port)) || port < 1 || port > UINT16_MAX)
		return "the port must be between 1 and 65535";
	uri_add_unescaped(&host, range_span(parts->hostText));
	url->host = host_normalize(buf_span(&host));
	if (!url->host)
		return "it needs a valid host name after the //";
	url->port = (int)port;
	url->path = join_path(parts);
	url->query = range_dup(parts->query);
	url->fragment = range_dup(parts->fragment);
	url->credentials = range_dup(parts->userInfo);

	struct buf origin = { 0 };

	buf_add_string(&origin, url->secure ? "https://" : "http://");
	buf_addf(&origin, strchr(url->host, ':') ? "[%s]" : "%s", url->host);
	if (port != usual_port)
		buf_addf(&origin, ":%d", url->port);
	url->origin = buf_detach(&origin);
	url->text = xasprintf("%s%s%s%s", url->origin, url->path, url->query ? "?" : "",
			      url->query ? url->query : "");
	return NULL;
}

static const char *parse(struct url *url, const struct url *base, const char *text)
{
	static const char too_long[] = "it is longer than the limit of 8 KiB";
	AUTO(uri) struct uri against = { 0 }, uri = { 0 };

	if (strlen(text) > URL_MAX_BYTES)
		return too_long;

	bool has_base = base && uri_parse(&against, span_of(base->text));
	AUTO_FREE char *absolute = uri_resolve(has_base ? &against : NULL, span_of(text));

	if (!absolute || !uri_parse(&uri, span_of(absolute)))
		return "it is malformed; write it as https://host/path";

	const char *problem = fill(url, &uri.parts);

	return !problem && strlen(url->text) > URL_MAX_BYTES ? too_long : problem;
}

/* A long URL is cut after its host, since a secret that was cut in two could not be redacted. */
static int quoted_len(const char *text)
{
	const char *slashes = strstr(text, "//"), *authority = slashes ? slashes + 2 : text;
	size_t len = (size_t)(authority - text) + strcspn(authority, "/?#");

	if (strlen(text) <= QUOTED_MAX_BYTES)
		return (int)strlen(text);
	return len <= QUOTED_MAX_BYTES ? (int)len + 1 : 0;
}

bool url_resolve(struct url *url, const struct url *base, const char *reference, struct error *err)
{
	AUTO(url) struct url parsed = { 0 };
	const char *problem = parse(&parsed, base, reference);

	if (!problem) {
		*url = TAKE(parsed);
		return true;
	}

	AUTO_FREE char *shown = url_without_password(reference);
	AUTO_FREE char *guess = xasprintf("https://%s", shown);

	url_release(&parsed);
	if (!base && !strstr(reference, "//") && reference[0] != '/' &&
	    !parse(&parsed, NULL, guess))
		return fail(err, ERROR_VALIDATION, "invalid URL \"%s\": it has no scheme; try %s",
			    shown, guess);
	return fail(err, ERROR_VALIDATION, "invalid URL \"%.*s%s\": %s", quoted_len(shown), shown,
		    shown[quoted_len(shown)] ? "..." : "", problem);
}

bool url_parse(struct url *url, const char *text, struct error *err)
{
	return url_resolve(url, NULL, text, err);
}

bool starts_as_url(struct span text)
{
	return span_starts_nocase(text, "https://") || span_starts_nocase(text, "http://");
}
