"""Pages built to be slow keep their text. Quadratic work would meet the parser's CPU limit."""

import pytest

from support.hostile_pages import PAGES
from support.markdown import convert

N = 100_000


@pytest.mark.parametrize("name", PAGES)
def test_text_survives(ketch, name):
    assert "LAST" in convert(ketch, PAGES[name](N) + " LAST", "--trim")


@pytest.mark.parametrize("start", [
    "<title>a: b</title>" + "<div class=title>" * 500, "<div itemprop=author>" * 500,
], ids=["title", "author"])
def test_nested_boxes_of_nothing_are_not_each_read_to_the_end(ketch, start):
    assert convert(ketch, start + "<i></i>" * 10 * N + "LAST") == "LAST"


def test_flattening_is_reported(ketch):
    result = ketch("extract", "--extract-mode", "full", stdin="<div>" * 600 + "<p>a</p>b")
    assert result.body == "a\n\nb\n" and "deeper than 512" in result.err
