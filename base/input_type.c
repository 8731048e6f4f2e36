#include "base/input_type.h"

#include <strings.h>

/* Scripts that servers run, such as .php, are left out: a saved one holds the page that it made. */
#define TEXT_ENDINGS                                                                               \
	"txt text log csv tsv rst adoc asciidoc org tex bib diff patch srt vtt jsonl ndjson "      \
	"yaml yml toml ini cfg conf properties env lock mk cmake gradle tf proto graphql sql "     \
	"c h cc cpp cxx hh hpp hxx m mm cs go rs zig d s asm java kt kts scala groovy swift dart " \
	"py pyi rb pl pm lua r jl tcl hs ml mli fs ex exs erl clj el lisp scm nim nix f90 vb "     \
	"js mjs cjs jsx ts tsx vue svelte css scss sass less sh bash zsh fish ps1 bat awk vim"

#define INPUT_TYPES(X)                                                                             \
	X("html", "text/html", "html htm xhtml shtml")                                             \
	X("markdown", "text/markdown", "md markdown mdown mkd mdx rmd qmd")                        \
	X("text", "text/plain", TEXT_ENDINGS)                                                      \
	X("json", "application/json", "json jsonld geojson ipynb har")                             \
	X("xml", "application/xml", "xml rss atom rdf xsd xsl xslt opml")                          \
	X("pdf", "application/pdf", "pdf")

#define AS_NAME(name, media_type, endings) name,
#define AS_ROW(name, media_type, endings) { name, media_type, endings },

const char *const input_type_names[] = { INPUT_TYPES(AS_NAME) NULL };

static const struct {
	const char *name, *media_type, *endings;
} types[] = { INPUT_TYPES(AS_ROW) };

const char *input_type_named(const char *name)
{
	FOR_EACH(type, types)
		if (span_equals_nocase(span_of(name), type->name))
			return type->media_type;
	return NULL;
}

const char *input_type_of_path(struct span path)
{
	const char *dot = path.len ? memrchr(path.data, '.', path.len) : NULL;

	if (!dot)
		return NULL;

	struct span ending = span_after(path, (size_t)(dot + 1 - path.data));

	FOR_EACH(type, types)
		for (struct span rest = span_of(type->endings); rest.len;) {
			struct span known = span_cut(&rest, ' ');

			if (known.len == ending.len &&
			    strncasecmp(known.data, ending.data, known.len) == 0)
				return type->media_type;
		}
	return NULL;
}
