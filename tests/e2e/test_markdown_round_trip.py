"""Random documents, converted and rendered back by cmark-gfm, keep their text and structure."""

import html
import random
import re
from html.parser import HTMLParser

import pytest

from support.markdown import convert, render

WORDS = [
    "word", "Kiln", "a", "7", "1907.", "2)", "水温", "é", "snake_case", "__init__", "C#", "R&D",
    "&amp;", "&#35;", "<b>", "</i>", "<1@b.c>", "[x]", "[^1]", "[a](b)", "[a]:", "![", "](",
    "***", "---", "===", "~~~", "```", "|-|", ":-", "：", "“", "€", "http://x.example/a_b",
    *"*_`~[]()<>!#\\|-+=.:&\"'",
]
TARGETS = ["https://a.example/", "https://a.example/x_(y)", "https://a.example/?a=1&copy;=2"]
STYLES = {"strong", "em", "del", "sup", "code", "a"}
CONTAINERS = {"blockquote", "ul", "ol", "li", "table", "tr", "td", "th", "pre", "h2", "h3"}


def text(rng):
    pieces = (rng.choice(WORDS) + rng.choice(["", " "]) for _ in range(rng.randint(1, 3)))
    return html.escape("".join(pieces))


def inline(rng, unused=("a", "code", "del", "em", "strong", "sup"), breaks=False):
    pieces = []
    for _ in range(rng.randint(1, 3)):
        tag = rng.choice(unused) if unused and rng.random() < 0.4 else None
        if tag is None:
            pieces.append(text(rng))
            continue
        inside = text(rng) if tag == "code" else inline(rng, [t for t in unused if t != tag])
        target = f' href="{html.escape(rng.choice(TARGETS))}"' if tag == "a" else ""
        # A lone star is a sign, which needs no superscript.
        pieces.append(f"<{tag}{target}>{inside}{'2' * (tag == 'sup')}</{tag}>")
    joined = rng.choice(["", " ", "<br>" if breaks else ""]).join(pieces)
    # ketch would part a link from an element that it touches.
    return re.sub(r"(</\w+>)(?=<a )|(</a>)(?=<\w)", r"\1\2 ", joined)


def table(rng):
    def row(tag):
        cells = (f"<{tag}>{inline(rng, plain if tag == 'th' else plain + ['strong'])}</{tag}>"
                 for _ in range(columns))
        return f"<tr>{''.join(cells)}</tr>"

    columns, plain = rng.randint(2, 3), ["a", "code", "em"]
    return f"<table>{row('th')}{row('td')}{row('td')}</table>"


def block(rng, depth, after):
    kinds = ["p", "p", "h2", "h3", "pre", "table"] + ["ul", "ol", "blockquote"] * (depth < 3)
    kind = rng.choice([k for k in kinds if not k == after == "ul"])  # bullet lists would join
    if kind == "table":
        return kind, table(rng)
    if kind == "p":
        inside = inline(rng, breaks=True)
    elif kind == "pre":
        inside = "\n".join(rng.choice(["", "  ", "\t"]) + text(rng) for _ in range(3))
    elif kind == "blockquote":
        inside = blocks(rng, depth + 1)
    elif kind in ("ul", "ol"):
        inside = "".join(f"<li>{blocks(rng, depth + 1)}</li>" for _ in range(rng.randint(1, 3)))
    else:
        inside = inline(rng, ["a", "code", "em", "del"])
    return kind, f"<{kind}>{inside}</{kind}>"


def blocks(rng, depth=0):
    kind, markup = None, ""
    for _ in range(rng.randint(1, 2)):
        kind, more = block(rng, depth, kind)
        markup += more
    return markup


class Outline(HTMLParser):
    """A document as its containers, and its characters each with the styles that it has."""

    def __init__(self, markup):
        super().__init__()
        self.events, self.styles, self.in_pre = [], [], False
        self.feed(markup + "<hr>")

    def add_boundary(self, event):
        while self.events and self.events[-1] in (" ", "p", ("\n",)):
            self.events.pop()
        if event != "p" or self.events and isinstance(self.events[-1], tuple):
            self.events.append(event)

    def handle_starttag(self, tag, attrs):
        self.in_pre |= tag == "pre"
        if tag in STYLES:
            self.styles.append(dict(attrs).get("href", tag))
        elif tag in CONTAINERS or tag in ("p", "br", "hr", "img", "input"):
            self.add_boundary(tag)

    def handle_endtag(self, tag):
        self.in_pre &= tag != "pre"
        if tag in STYLES:
            self.styles.pop()
        elif tag in CONTAINERS:
            self.add_boundary("/" + tag)

    def handle_data(self, data):
        for character in data:
            if self.in_pre:
                self.events.append((character,))
            elif not character.isspace():
                self.events.append((character, *sorted(set(self.styles))))
            elif self.events and isinstance(self.events[-1], tuple):
                self.events.append(" ")


@pytest.mark.parametrize("seed", range(10))
def test_round_trip(ketch, seed):
    rng = random.Random(seed)
    documents = [blocks(rng) for _ in range(100)]
    markdown = convert(ketch, "<p>Start</p>" + "<p>NEXT</p>".join(["", *documents]))
    results = render(markdown, unsafe=True).split("<p>NEXT</p>")[1:]

    assert len(results) == len(documents)
    for document, result in zip(documents, results):
        assert Outline(result).events == Outline(document).events, document
