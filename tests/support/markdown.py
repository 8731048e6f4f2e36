"""Converts small pages, and renders Markdown as GitHub does."""

import subprocess

CMARK = "cmark-gfm -e table -e strikethrough -e tasklist -e footnotes".split()
URL = "https://example.com/docs/page"


def render(markdown, unsafe=False):
    command = CMARK + ["--unsafe"] * unsafe
    run = subprocess.run(command, input=markdown.encode(), capture_output=True, check=True)
    return run.stdout.decode()


def extract(ketch, page, *args):
    """The JSON for a page's whole visible body, so that content selection plays no part."""
    return ketch.json("extract", "--url", URL, "--extract-mode", "full", *args, stdin=page)


def convert(ketch, page, *args):
    return extract(ketch, page, *args)["markdown"]
