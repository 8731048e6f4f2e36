"""docs -b local answers from the index of a cache that it cannot write, and says what it lacks."""

from support.server import FILLER, page


def test_pages_that_cannot_be_indexed_are_counted(ketch, site, bound_by_modes):
    old, new = (site.route(f"/{name}/", page(name, f"Wombats dig. {FILLER}"))
                for name in ("old", "new"))
    ketch("scrape", old)
    ketch("docs", "-b", "local", "wombats")
    ketch("scrape", new)
    ketch.cache_path.chmod(0o400)  # workers have no capabilities, so this binds root too

    found = ketch.json("docs", "-b", "local", "wombats")
    assert [result["url"] for result in found["results"]] == [old]
    assert "1 left out" in found["warnings"][0] and "read-only" in found["warnings"][0]
    assert ketch("docs", "-b", "local", "wombats").frontmatter["warnings"] == "index_incomplete"
    assert "read-only" in ketch("docs", "-b", "local", "--library", new, "dig", code=5).error
