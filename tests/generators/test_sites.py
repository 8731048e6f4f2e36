"""ketch's Markdown of each generator's site, held against the source that the site was built of."""

import re

import pytest

from generators.reading import canonical, plain, sections
from generators.serving import serving
from generators.source import FEATURES, PAGES
from generators.tools import TOOLS
from support.browsers import SHELL
from support.program import Ketch

MODES = ["clean", "complete", "full"]
WITH_PAGES = [name for name, tool in TOOLS.items() if tool.syntax]
WITH_REFERENCE = [name for name, tool in TOOLS.items() if tool.reference]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """read(tool, path, mode) scrapes a page once, and gives its JSON with links from the root."""
    pages = {}

    def scrape(tool, path, mode):
        ketch = Ketch(tmp_path_factory.mktemp("home"))
        if tool.needs_browser:
            ketch.configure(browser=SHELL)
        with serving(tool.build()) as server:
            page = ketch.json("scrape", "--extract-mode", mode, f"{server.url}/{path}")
        assert ketch.sanitizer_reports() == []
        return page | {"markdown": page["markdown"].replace(server.url, "")}

    def remembered(tool, path, mode="clean"):
        if (tool.name, path, mode) not in pages:
            pages[tool.name, path, mode] = scrape(tool, path, mode)
        return pages[tool.name, path, mode]

    return remembered


def features_of(tool):
    return [name for name, parts in FEATURES.items() if tool.syntax.can_say(parts)]


@pytest.mark.parametrize("name, mode, feature", [
    (name, mode, feature)
    for name in WITH_PAGES for mode in MODES for feature in features_of(TOOLS[name])])
def test_a_section_says_what_its_source_does(read, name, mode, feature):
    tool = TOOLS[name]
    reading = tool.reading()
    meant = canonical("\n\n".join([reading.blocks(FEATURES[feature]), *reading.notes]))
    markdown = read(tool, tool.paths["guide"], mode)["markdown"]
    found = canonical(dict(sections(markdown))[feature])
    # In the other modes the page's own footer follows the last section.
    if mode != "clean" and feature == features_of(tool)[-1]:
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


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", WITH_REFERENCE)
def test_a_reference_says_everything_in_order(read, name, mode):
    reference = TOOLS[name].reference
    rest = plain(read(TOOLS[name], reference.path, mode)["markdown"])
    for phrase in reference.phrases:
        assert phrase in rest
        rest = rest.split(phrase, 1)[1]


@pytest.mark.parametrize("name", [n for n in WITH_REFERENCE if TOOLS[n].reference.entries])
def test_each_entry_of_a_reference_is_a_section_with_its_own_facts(read, name):
    reference = TOOLS[name].reference
    found = sections(read(TOOLS[name], reference.path)["markdown"])
    for heading, phrase in reference.entries:
        assert phrase in next(plain(text) for title, text in found if plain(title) == heading)
