#include "ketch/policy/actions.h"

#include "base/buf.h"
#include "base/document.h"
#include "base/strlist.h"
#include "base/uri.h"
#include "ketch/secrets/secrets.h"

/* A longer name, such as how-to-delete-a-branch, is an article's. */
#define CONTROL_MAX_WORDS 2

/* Splits "deleteUser" and "delete_user.php" alike. Numbers and a file's ending are no words. */
static struct strlist words_of(struct span name)
{
	const char *dot = memrchr(name.data, '.', name.len);
	struct strlist words = { 0 };
	size_t start = 0;

	if (dot && name.data + name.len - dot <= (ptrdiff_t)strlen(".action") && dot > name.data)
		name.len = (size_t)(dot - name.data);
	for (size_t i = 0; i <= name.len; i++) {
		bool is_letter = i < name.len && ascii_is_alpha(name.data[i]);
		bool is_hump =
			is_letter && i > start && name.data[i] <= 'Z' && name.data[i - 1] >= 'a';

		if (is_letter && !is_hump)
			continue;
		if (i > start)
			strlist_add_owned(&words, span_dup_lower((struct span){ name.data + start,
										i - start }));
		start = i + !is_letter;
	}
	return words;
}

static bool names_action(struct span name, bool is_file)
{
	static const char *const leaving[] = { "abmelden",    "ausloggen",  "cerrarsesion",
					       "deconnexion", "endsession", "logoff",
					       "logout",      "signoff",    "signout",
					       "uitloggen" };
	static const char verbs[] =
		"cancel deactivate del delete destroy disable edit purge remove reset revert "
		"revoke rollback trash unsubscribe unwatch";
	AUTO(strlist) struct strlist words = words_of(name);
	AUTO_FREE char *joined = strlist_join(&words, "");

	FOR_EACH(word, leaving)
		if (strstr(joined, *word))
			return true;
	for (size_t i = 0; i < words.count && words.count <= CONTROL_MAX_WORDS && !is_file; i++)
		if (span_is_among(span_of(words.items[i]), verbs))
			return true;
	return false;
}

/* As in "markread", which is often written as one word. */
static bool is_marking(struct span word)
{
	return span_starts(word, "mark") &&
	       !span_is_among(word, "markdown market marketplace markets markup");
}

/* Words that are harmless in a path, as in /watch, but not as what a request is told to do. */
static bool gives_order(struct span name, struct span value)
{
	static const char verbs[] =
		"accept add approve block close confirm follow hide like lock move protect publish "
		"reject rename restore save subscribe toggle unblock undelete undo unfollow unlock "
		"unprotect unpublish vote watch";
	AUTO(strlist) struct strlist words = words_of(value);

	return span_is_among_nocase(name, "act action cmd do op") && words.count &&
	       (span_is_among(span_of(words.items[0]), verbs) ||
		is_marking(span_of(words.items[0])));
}

/* Only a link that changes something needs a token against forgery. */
static bool names_token(struct span name)
{
	static const char names[] =
		"_token _wpnonce authenticity_token csrf csrf_token csrftoken nonce sectok "
		"sesskey xsrf";

	return span_is_among_nocase(name, names);
}

static bool has_action(struct span escaped, bool is_file)
{
	AUTO(buf) struct buf plain = { 0 };

	uri_add_unescaped(&plain, escaped);
	for (struct span rest = buf_span(&plain); rest.len;)
		if (names_action(span_cut(&rest, '/'), is_file))
			return true;
	return false;
}

bool url_may_act(const struct url *url)
{
	for (struct span rest = span_of(url->query); rest.len;) {
		struct span value = span_cut(&rest, '&'), name = span_cut(&value, '=');

		if (names_token(name) || gives_order(name, value) || has_action(name, false) ||
		    has_action(value, false))
			return true;
	}
	if (is_route(span_of(url->fragment)) && has_action(span_of(url->fragment), false))
		return true;
	/* A manual has pages such as sql-delete.html. */
	return has_action(span_of(url->path),
			  !url->query && span_ends_nocase(span_of(url->path), ".html"));
}

void url_add_without_tokens(struct buf *out, const char *url)
{
	struct span rest = span_of(url);

	buf_add_span(out, span_cut(&rest, '?'));
	for (char separator = '?'; rest.len; separator = '&') {
		struct span pair = span_cut(&rest, '&'), value = pair, name = span_cut(&value, '=');

		buf_add_char(out, separator);
		if (names_token(name))
			buf_addf(out, "%.*s=" REDACTED, SPAN_ARGS(name));
		else
			buf_add_span(out, pair);
	}
}
