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
    source = path.with_suffix(".html").read_bytes()
    page = ketch.json("extract", *case.get("args", []), stdin=source)
    markdown, rendered = page["markdown"], render(page["markdown"])

    assert [text for text in case.get("contains", []) if text not in markdown] == [], case["why"]
    assert [text for text in case.get("lacks", []) if text in markdown] == [], case["why"]
    for pattern in case.get("rendered", []):
        assert re.search(pattern, rendered, re.DOTALL), case["why"]
    if "title" in case:
        assert page["title"] == case["title"]
    for name, pattern in case.get("fields", {}).items():
        assert re.match(pattern, str(page.get(name, ""))), case["why"]
