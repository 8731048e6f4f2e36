#include "ketch/cookies/cookies.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/places.h"
#include "base/uri.h"
#include "base/utf8.h"
#include "ketch/loop/io.h"
#include "ketch/secrets/secrets.h"

#define JAR_MAX_BYTES (64 * MIB)
#define LINE_MAX_BYTES MIB
/* Of the cookies that replies set. The oldest make room. */
#define SESSION_MAX_COOKIES 180
#define SESSION_MAX_BYTES (64 * KIB)
#define HTTP_ONLY_MARK "#HttpOnly_"

void cookie_release(struct cookie *cookie)
{
	free(cookie->domain);
	free(cookie->path);
	free(cookie->name);
	free(cookie->value);
}

void cookie_jar_release(struct cookie_jar *jar)
{
	for (size_t i = 0; i < jar->count; i++)
		cookie_release(&jar->cookies[i]);
	free(jar->cookies);
	*jar = (struct cookie_jar){ 0 };
}

static struct span next_field(struct span *line)
{
	return span_trim(span_cut(line, '\t'));
}

static bool next_flag(struct span *line, bool *flag)
{
	struct span word = next_field(line);

	*flag = span_equals_nocase(word, "TRUE");
	return *flag || span_equals_nocase(word, "FALSE");
}

/* Some exporters write fractions of a second, and a session cookie's may be blank or -1. */
static bool next_expiry(struct span *line, int64_t *expires)
{
	struct span field = next_field(line);

	if (field.len && !span_to_int(span_cut(&field, '.'), expires))
		return false;
	*expires = *expires == -1 ? 0 : *expires;
	return true;
}

static bool fits_in_header(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (((unsigned char)text.data[i] < ' ' && text.data[i] != '\t') ||
		    text.data[i] == 0x7f)
			return false;
	return utf8_is_valid(text);
}

static bool cookie_parse(struct cookie *cookie, struct span line)
{
	struct span domain = next_field(&line);

	cookie->domain = host_normalize(span_after(domain, span_starts(domain, ".")));
	if (!cookie->domain || !fits_in_header(line) || !next_flag(&line, &cookie->with_subdomains))
		return false;
	cookie->path = span_dup(next_field(&line));
	if (!next_flag(&line, &cookie->secure) || !next_expiry(&line, &cookie->expires))
		return false;
	cookie->name = span_dup(next_field(&line));
	cookie->value = span_dup(line);
	return cookie->path[0] == '/' && cookie->name[0] && !strpbrk(cookie->name, "=;");
}

static bool has_expired(const struct cookie *cookie, int64_t now_seconds)
{
	return cookie->expires != 0 && cookie->expires <= now_seconds;
}

static int compare_for_header(const void *a, const void *b)
{
	const struct cookie *first = a, *second = b;
	size_t first_len = strlen(first->path), second_len = strlen(second->path);

	if (first_len != second_len)
		return first_len > second_len ? -1 : 1;
	return first->position < second->position ? -1 : 1;
}

static struct digest jar_digest(const struct cookie_jar *jar)
{
	AUTO(buf) struct buf all = { 0 };

	for (size_t i = 0; i < jar->count; i++) {
		const struct cookie *cookie = &jar->cookies[i];

		buf_addf(&all, "%s\t%d\t%s\t%d\t%s\t%s\n", cookie->domain, cookie->with_subdomains,
			 cookie->path, cookie->secure, cookie->name, cookie->value);
	}
	return digest_of(buf_span(&all));
}

bool cookie_jar_parse(struct cookie_jar *jar, struct span text, int64_t now_seconds,
		      struct error *err)
{
	struct span line;

	for (size_t number = 1; span_next_line(&text, &line); number++) {
		AUTO(cookie) struct cookie cookie = { .is_secret = true, .position = number };

		if (line.len > LINE_MAX_BYTES)
			return fail(err, ERROR_PRECONDITION,
				    "line %zu is longer than the limit of 1 MiB", number);
		line = span_trim(line);
		if (span_starts_nocase(line, HTTP_ONLY_MARK))
			line = span_after(line, strlen(HTTP_ONLY_MARK));
		if (line.len == 0 || line.data[0] == '#')
			continue;
		if (!cookie_parse(&cookie, line)) {
			jar->malformed++;
			jar->first_malformed_line = jar->first_malformed_line ?: number;
		} else if (has_expired(&cookie, now_seconds)) {
			jar->expired++;
		} else {
			jar->cookies =
				xgrow(jar->cookies, &jar->capacity, jar->count, sizeof(cookie));
			jar->cookies[jar->count++] = TAKE(cookie);
		}
	}
	if (jar->count) {
		sort_array(jar->cookies, jar->count, sizeof(*jar->cookies), compare_for_header);
		jar->digest = jar_digest(jar);
	}
	return true;
}

bool cookie_jar_load(struct cookie_jar *jar, const char *path, struct error *err)
{
	AUTO_FREE char *expanded = path_expand_home(path);
	AUTO(buf) struct buf text = { 0 };
	struct stat status;

	if (!io_read_text(expanded, JAR_MAX_BYTES, &text, err) ||
	    !cookie_jar_parse(jar, buf_span(&text), wall_clock_ms() / SECOND_MS, err))
		return fail(
			err, ERROR_PRECONDITION,
			"cannot read the cookie file %s: %s; config cookie_file, or its flag, must name a cookies.txt",
			path, err->message);
	jar->readable_by_others = stat(expanded, &status) == 0 && S_ISREG(status.st_mode) &&
				  status.st_mode & (S_IRGRP | S_IROTH);
	return true;
}

static bool path_matches(const char *scope, const char *path)
{
	size_t len = strlen(scope);

	return strncmp(path, scope, len) == 0 &&
	       (path[len] == '\0' || path[len] == '/' || scope[len - 1] == '/');
}

static bool covers_host(const struct cookie *cookie, const char *host)
{
	return cookie->with_subdomains ? host_is_within(host, cookie->domain)
				       : strcmp(host, cookie->domain) == 0;
}

static bool applies(const struct cookie *cookie, const struct url *url, int64_t now_seconds)
{
	return covers_host(cookie, url->host) && path_matches(cookie->path, url->path) &&
	       (url->secure || !cookie->secure) && !has_expired(cookie, now_seconds);
}

const struct cookie *cookie_jar_find(const struct cookie_jar *jar, const struct cookie *like)
{
	for (const struct cookie *cookie = jar->cookies;
	     cookie && cookie < jar->cookies + jar->count; cookie++)
		if (strcmp(cookie->name, like->name) == 0 &&
		    strcmp(cookie->domain, like->domain) == 0 &&
		    strcmp(cookie->path, like->path) == 0)
			return cookie;
	return NULL;
}

static void remove_at(struct cookie_jar *jar, size_t index)
{
	cookie_release(&jar->cookies[index]);
	jar->cookies[index] = jar->cookies[--jar->count];
}

static bool remove_oldest_if_full(struct cookie_jar *jar)
{
	size_t oldest = 0, bytes = 0;

	for (size_t i = 0; i < jar->count; i++) {
		bytes += strlen(jar->cookies[i].name) + strlen(jar->cookies[i].value);
		oldest = jar->cookies[i].position < jar->cookies[oldest].position ? i : oldest;
	}
	if (jar->count <= SESSION_MAX_COOKIES && bytes <= SESSION_MAX_BYTES)
		return false;
	remove_at(jar, oldest);
	return true;
}

void cookie_jar_put(struct cookie_jar *jar, struct cookie *cookie, int64_t now_seconds)
{
	const struct cookie *old = cookie_jar_find(jar, cookie);

	cookie->position = old ? old->position : ++jar->last_position;
	if (old)
		remove_at(jar, (size_t)(old - jar->cookies));
	if (!has_expired(cookie, now_seconds) && fits_in_header(span_of(cookie->name)) &&
	    fits_in_header(span_of(cookie->value))) {
		jar->cookies = xgrow(jar->cookies, &jar->capacity, jar->count, sizeof(*cookie));
		jar->cookies[jar->count++] = TAKE(*cookie);
	}
	while (remove_oldest_if_full(jar))
		;
	sort_array(jar->cookies, jar->count, sizeof(*jar->cookies), compare_for_header);
}

static void add_cookies(struct buf *header, const struct cookie_jar *jar,
			const struct cookie_jar *newer, const struct url *url, int64_t now_seconds)
{
	for (size_t i = 0; jar && i < jar->count; i++) {
		const struct cookie *cookie = &jar->cookies[i];

		if (applies(cookie, url, now_seconds) && !(newer && cookie_jar_find(newer, cookie)))
			buf_addf(header, "%s%s=%s", header->len ? "; " : "", cookie->name,
				 cookie->value);
	}
}

char *cookie_jar_header(const struct cookie_jar *jar, const struct cookie_jar *session,
			const struct url *url, int64_t now_seconds)
{
	struct buf header = { 0 };

	add_cookies(&header, jar, session, url, now_seconds);
	add_cookies(&header, session, NULL, url, now_seconds);
	return header.data;
}

bool cookie_jar_knows(const struct cookie_jar *jar, const char *host)
{
	for (size_t i = 0; i < jar->count; i++)
		if (covers_host(&jar->cookies[i], host))
			return true;
	return false;
}

static void note_secret(const struct cookie *cookie, const struct url *url)
{
	AUTO_FREE char *home = xasprintf("%s/", url->origin);
	AUTO(buf) struct buf decoded = { 0 };
	struct span value = span_of(cookie->value);

	/* Servers drop the quotes before they echo a value. */
	if (value.len >= 2 && span_starts(value, "\"") && span_ends(value, "\""))
		value = (struct span){ value.data + 1, value.len - 2 };
	uri_add_unescaped(&decoded, value);
	/* A site's own name is no secret, and to redact it would spoil every link. */
	if (!memmem(home, strlen(home), buf_string(&decoded), decoded.len))
		secrets_add_own(value);
}

void cookie_jar_note_secrets(const struct cookie_jar *jar, const struct url *url)
{
	for (size_t i = 0; i < jar->count; i++)
		if (jar->cookies[i].is_secret && covers_host(&jar->cookies[i], url->host))
			note_secret(&jar->cookies[i], url);
}
