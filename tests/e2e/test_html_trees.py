"""The HTML parser builds the trees that html5lib does."""

import random

import pytest

from support.program import ROOT
from support.trees import first_difference

OTHER_TREES = {
    "confluence-code-macro",       # XML, with CDATA sections
    "xhtml-self-closing",          # XML
    "hidden-unclosed-icon",        # blank text between blocks reopens no formatting in ketch
    "parser-template-open-table",  # html5lib knows no templates
}
CASES = sorted(path for path in (ROOT / "tests/cases").glob("*.html")
               if path.stem not in OTHER_TREES)

BLOCKS = "p div ul ol li dl dt dd h1 h2 pre blockquote section form button br hr"
INLINE = "a b i em code span nobr img"
SOUPS = {
    "blocks": BLOCKS,
    "formatting": f"{INLINE} p div li",
    "tables": "table caption colgroup col thead tbody tr tr td td th p b div",
    # Not "</p>", nor the parts of these two that hold HTML: html5lib has older rules for them.
    "foreign": "svg g math mrow b div",
    # Not "</body>", after which ketch still puts a title in the head.
    "raw text": "title script style textarea xmp iframe head p",
}
TEXTS = ["&amp;", "&notit;", "&#x80;", "&lt", "a < b", "<!-- c -->", "<!-->", "<?pi?>", "</>"]


def soup(tags, seed):
    """Tags that open and close in any order, between words that each occur once.

    No two start tags are alike. The standard reopens only three that are, and ketch reopens more.
    """
    choose = random.Random(seed).choice
    forms = ["<{tag} id={n}>", "</{tag}>", "w{n} "] * 3 + ["<{tag} a='>' id={n}>"] * 2 + ["{text}"]
    return "<!DOCTYPE html>" + "".join(
        choose(forms).format(tag=choose(tags.split()), n=n, text=choose(TEXTS)) for n in range(30))


def differences(pages):
    return [(page, difference) for page in pages if (difference := first_difference(page))]


def test_the_cases():
    assert CASES and not differences(path.read_text(errors="replace") for path in CASES)


@pytest.mark.parametrize("kind", SOUPS)
def test_tag_soup(kind):
    assert not differences(soup(SOUPS[kind], seed) for seed in range(100))
