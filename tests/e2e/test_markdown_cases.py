"""Each tests/cases/NAME.html converts as NAME.json says, with content selection on."""

import json
import re

import pytest

from support.markdown import render
from support.program import ROOT

CASES = sorted((ROOT / "tests/cases").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(ketch, path):
    case = json.loads(path.read_bytes())
    page = ketch.json("extract", *case["args"], stdin=path.with_suffix(".html").read_bytes())
    markdown, rendered = page["markdown"], render(page["markdown"])

    assert [text for text in case["contains"] if text not in markdown] == [], case["why"]
    assert [text for text in case["lacks"] if text in markdown] == [], case["why"]
    for pattern in case["rendered"]:
        assert re.search(pattern, rendered, re.DOTALL), case["why"]
    if "title" in case:
        assert page["title"] == case["title"]
