"""Hugo. It has no theme of its own, so only the article's markup is Hugo's."""

from pathlib import Path

from generators.syntax import ColonTerms, Markdown, fence
from generators.tool import Tool, paths

SETTINGS = """
title = "Tides"
baseURL = "/"
publishDir = "site"
enableEmoji = true
disableKinds = ["taxonomy", "term"]
markup.goldmark.renderer.unsafe = true
"""

LAYOUT = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>{{ .Title }} | {{ site.Title }}</title>
<nav>{{ range site.Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a> {{ end }}</nav>
<aside>{{ .TableOfContents }}</aside>
<main><h1>{{ .Title }}</h1>{{ .Content }}</main>
<footer>Copyright the harbour board</footer>
"""


class Goldmark(ColonTerms, Markdown):
    def page(self, name, page):
        return f"---\ntitle: {page.title}\n---\n\n{self.body(page)}"

    def link(self, text, page):
        return '[%s]({{< relref "/%s" >}})' % (text, "" if page == "index" else page)

    def icon(self, is_tick):
        return ":white_check_mark:" if is_tick else ":x:"

    def code(self, language, text):
        return fence(f"{language} {{linenos=inline}}", text)

    def numbered_code(self, language, text):
        return fence(f"{language} {{linenos=table,hl_lines=[3]}}", text)


FILES = Goldmark.files("content/{}.md")
FILES["content/_index.md"] = FILES.pop("content/index.md")

TOOL = Tool(
    "hugo", Path("/usr/bin/hugo"),
    FILES | {"config.toml": SETTINGS, "layouts/index.html": LAYOUT,
             "layouts/_default/single.html": LAYOUT},
    'hugo --cacheDir "$PWD/cache"', Goldmark, paths("{}/"))
