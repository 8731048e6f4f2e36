"""ketch's Markdown of each generator's site, held against the source that the site was built of."""

import re

import pytest

from generators.reading import canonical, plain, sections
from generators.serving import serving
from generators.source import FEATURES, PAGES
from generators.tools import TOOLS
from support.browsers import SHELL
from support.program import Ketch

WAYS = {"clean": [], "complete": ["--extract-mode", "complete"], "full": ["--extract-mode", "full"],
        "rendered": ["--force-browser"]}
WITH_PAGES = [name for name, tool in TOOLS.items() if tool.syntax]
WITH_REFERENCE = [name for name, tool in TOOLS.items() if tool.reference]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """read(tool, path, way) scrapes a page once, and gives its JSON with links from the root."""
    pages = {}

    def scrape(tool, path, way):
        ketch = Ketch(tmp_path_factory.mktemp("home"))
        if tool.needs_browser or way == "rendered":
            ketch.configure(browser=SHELL)
        with serving(tool.build()) as server:
            page = ketch.json("scrape", *WAYS[way], f"{server.url}/{path}")
        assert ketch.sanitizer_reports() == []
        return page | {"markdown": page["markdown"].replace(server.url, "")}

    def remembered(tool, path, way="clean"):
        if (tool.name, path, way) not in pages:
            pages[tool.name, path, way] = scrape(tool, path, way)
        return pages[tool.name, path, way]

    return remembered


def features_of(tool):
    return [name for name, parts in FEATURES.items() if tool.syntax.can_say(parts)]


@pytest.mark.parametrize("name, way, feature", [
    (name, way, feature)
    for name in WITH_PAGES for way in WAYS for feature in features_of(TOOLS[name])
    # A script that draws diagrams takes their source apart.
    if (way, feature) != ("rendered", "Diagrams")])
def test_a_section_says_what_its_source_does(read, name, way, feature):
    tool = TOOLS[name]
    reading = tool.reading()
    meant = canonical("\n\n".join([reading.blocks(FEATURES[feature]), *reading.notes]))
    markdown = read(tool, tool.paths["guide"], way)["markdown"]
    found = canonical(dict(sections(markdown))[feature])
    # In the other modes the page's own footer follows the last section.
    if way in ("complete", "full") and feature == features_of(tool)[-1]:
        assert set(meant.splitlines()) <= set(found.splitlines())
    else:
        assert found == meant


@pytest.mark.parametrize("name", WITH_PAGES)
def test_a_page_has_its_own_sections_and_nothing_else(read, name):
    tool, source = TOOLS[name], PAGES["guide"]
    page = read(tool, tool.paths["guide"])
    (_, opening), *rest = sections(page["markdown"])
    assert page["title"] == tool.title.format(name="guide", title=source.title)
    assert plain(opening) == f"{tool.preamble} {source.opening}".strip()
    assert [heading for heading, _ in rest] == features_of(tool)
    assert "warnings" not in page


@pytest.mark.parametrize("name", WITH_PAGES)
def test_a_short_page_keeps_its_text_and_its_links_lead_on(read, name):
    tool = TOOLS[name]
    markdown = read(tool, tool.paths["index"])["markdown"]
    assert plain(tool.reading().write(PAGES["index"].opening)) in plain(markdown)
    for text, target in [("guide to booking", "guide"), ("winter fares", "fares")]:
        path = re.search(rf"\[{text}\]\(/(.*?)\)", markdown)[1]
        opening = tool.reading().write(PAGES[target].opening)
        assert plain(opening) in plain(read(tool, path)["markdown"])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", WITH_REFERENCE)
def test_a_reference_says_everything_in_order(read, name, way):
    reference = TOOLS[name].reference
    rest = plain(read(TOOLS[name], reference.path, way)["markdown"])
    for phrase in reference.phrases:
        assert phrase in rest
        rest = rest.split(phrase, 1)[1]


@pytest.mark.parametrize("name", [n for n in WITH_REFERENCE if TOOLS[n].reference.entries])
def test_each_entry_of_a_reference_is_a_section_with_its_own_facts(read, name):
    reference = TOOLS[name].reference
    found = sections(read(TOOLS[name], reference.path)["markdown"])
    for heading, phrase in reference.entries:
        assert phrase in next(plain(text) for title, text in found if plain(title) == heading)
