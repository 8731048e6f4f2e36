"""ketch map, and the same through the crawl tool."""

import pytest

from support.crawling import build, local, sitemap, text
from support.server import Reply, redirect

LISTS = ("robots.txt", "sitemap.xml", "llms.txt")
MANUAL = {"/docs/": ["/docs/a", "/blog/", "/docs-old/x", "/docs/logo.png"],
          "/docs/a": ["/docs/b/", "/docs/_sources/a.rst.txt"], "/docs/b/": ["/docs/b/c"],
          "/docs/b/c": ["/docs/b/d"], "/docs/b/d": ["/docs/b/e"], "/docs/b/e": [],
          "/blog/": [], "/docs-old/x": []}
IN_FOLDER = ["/docs/", "/docs/a", "/docs/b/", "/docs/b/c", "/docs/b/d", "/docs/b/e"]


def paths(found):
    return [local(entry["url"]) for entry in found["urls"]]


def titles(found):
    return {local(entry["url"]): entry.get("title") for entry in found["urls"]}


def fetched(site):
    return sorted(path for path in site.paths if not path.endswith(LISTS))


def list_in_sitemap(site, *listed, at="/sitemap.xml"):
    site.route(at, sitemap(*(site.url + path for path in listed)))


def test_links_are_followed_to_any_depth_within_the_folder(ketch, site):
    found = ketch.json("map", build(site, MANUAL))
    assert titles(found) == {path: f"Page {path}" for path in IN_FOLDER}
    assert paths(found) == fetched(site) == IN_FOLDER
    assert found | {"urls": 0} == {"root": site.url + "/docs/", "sources": ["links"], "total": 6,
                                   "count": 6, "urls": 0}


def test_lists_are_merged_and_no_page_is_fetched(ketch, site):
    seed = build(site, MANUAL)
    site.route("/sitemap.xml", sitemap(site.url + "/inner-sitemap.xml", index=True))
    list_in_sitemap(site, "/docs/a", "/docs/b/", "/docs/c.html", "/blog/", "/docs/secret",
                    at="/inner-sitemap.xml")
    site.route("/robots.txt", text("User-agent: *\nDisallow: /docs/secret"))
    site.route("/llms.txt", text(
        "# Site\n\n- [The [first] one](/docs/a.md): about it\n- [Bees](docs/b/index.html.md)\n"
        f"- [Sea]({site.url}/docs/c.md)\n- [Only here](</docs/f_(x).md#top>)\n"
        "- [Blog](/blog/)\n- [Away](http://other.test/docs/z)\n- [Mail](mailto:a@b.test)\n"))
    found = ketch.json("map", seed)
    assert titles(found) == {"/docs/a": "The [first] one", "/docs/b/": "Bees",
                             "/docs/c.html": "Sea", "/docs/f_(x).md": "Only here"}
    assert found["sources"] == ["llms.txt", "sitemap"] and fetched(site) == []
    assert found["warnings"] == ["left out 1 URL(s) that robots.txt forbids"]


def test_a_folder_may_have_its_own_llms_txt(ketch, site):
    site.route("/docs/llms.txt", text("# Docs\n- [One](one)\n"))
    site.route("/llms.txt", text("# Site\n- [Two](/docs/two)\n"))
    assert ketch("map", site.url + "/docs/").out == (
        f'---\nroot: {site.url}/docs/\nsources: ["llms.txt"]\ntotal: 1\ncount: 1\n---\n'
        f"{site.url}/docs/one\tOne\n")
    assert ketch("map", "--minimal", site.url + "/docs/").out == f"{site.url}/docs/one\tOne\n"


def test_links_adds_to_the_lists(ketch, site):
    seed = build(site, MANUAL | {"/docs/orphan": []})
    list_in_sitemap(site, "/docs/orphan", "/docs/gone")
    found = ketch.json("map", "--links", seed)
    assert sorted(paths(found)) == IN_FOLDER + ["/docs/orphan"]
    assert (found["sources"], found["failed"]) == (["sitemap", "links"], 1)
    assert "/docs/gone: HTTP 404" in found["warnings"][0]


@pytest.mark.parametrize("listed", [["/blog/"], ["/docs/", "/docs/en/latest/", "/docs/3.12/"]])
def test_a_sitemap_that_says_nothing_of_the_folder_is_not_trusted(ketch, site, listed):
    list_in_sitemap(site, *listed)
    assert paths(ketch.json("map", build(site, MANUAL))) == IN_FOLDER


@pytest.mark.parametrize("seed, target, links, folder", [
    ("/docs/intro.html", None, [], "/docs/"),
    ("/docs/intro", None, ["/docs/next"], "/docs/"),
    ("/docs", None, ["/docs/next"], "/docs/"),
    ("/docs/3.12", "/docs/3.12/", ["/docs/3.12/a"], "/docs/3.12/"),
    ("/docs/", "/docs/start/here/", [], "/docs/"),
    ("/", "/en/stable/start/", [], "/en/stable/"),
    ("/old/", "/manual/index.html", [], "/manual/"),
])
def test_the_folder(ketch, site, seed, target, links, folder):
    build(site, {target or seed: links} | {link: [] for link in links})
    if target:
        site.route(seed, redirect(target))
    assert ketch.json("map", site.url + seed)["root"] == site.url + folder


def test_lists_are_read_again_where_the_seed_leads(ketch, site):
    seed = build(site, {"/docs/intro": []})
    list_in_sitemap(site, "/docs/intro", "/docs/other", "/blog/post")
    assert paths(ketch.json("map", seed)) == ["/docs/intro", "/docs/other"]
    assert fetched(site) == ["/docs/intro"]


def test_a_redirect_out_of_the_folder_is_not_followed(ketch, site):
    seed = build(site, {"/docs/": ["/docs/out"], "/blog/": []})
    site.route("/docs/out", redirect("/blog/"))
    assert paths(ketch.json("map", seed)) == ["/docs/"] and "/blog/" not in site.paths


def test_a_query_ranks_by_paths_and_titles(ketch, site):
    site.route("/llms.txt", text(
        "# Site\n- [Windows](/install/windows)\n- [Penguins](/install/linux)\n- [Usage](/usage)\n"
        "- [Installing on Linux without root rights](/p/1)\n- [Mac](/install/mac)\n"
        "- [Été](/caf%C3%A9)\n"))
    found = ketch.json("map", "--query", "install Linux", "--limit", "2", site.url)
    assert (paths(found), found["total"]) == (["/install/linux", "/p/1"], 4)
    assert paths(ketch.json("map", "--query", "CAFÉ", site.url)) == ["/caf%C3%A9"]
    assert "none of the 6 URLs" in ketch("map", "--query", "zebra", site.url, code=3).error
    ketch("map", "--query", " ", site.url, code=2)


def test_a_limit_bounds_the_fetching_and_says_so(ketch, site):
    found = ketch.json("map", "--limit", "2", build(site, MANUAL))
    assert paths(found) == fetched(site) == IN_FOLDER[:2]
    assert found["stopped"] == "max_pages"


def test_failures(ketch, site):
    assert "HTTP 404" in ketch("map", site.url + "/docs/", code=4).error
    ketch("map", "docs", code=2)
    seed = build(site, MANUAL)
    site.route("/docs/llms.txt", Reply(status=503))
    assert "/docs/llms.txt" in ketch.json("map", "--no-cache", seed)["warnings"][0]
    site.route("/robots.txt", text("User-agent: *\nDisallow: /"))
    ketch("map", "--no-cache", seed, code=5)


def test_a_map_that_an_error_cuts_short_is_printed_and_fails(ketch, site):
    found = ketch.json("map", build(site, MANUAL), env={"KETCH_REQUEST_BUDGET": "6"}, code=5)
    assert found["stopped"] == "error" and "request_budget" in found["warnings"][-1]
    assert "/docs/" in paths(found)


def test_a_title_stays_one_line_of_text(ketch, site):
    site.route("/llms.txt", text("# Site\n- [a\tb\x1b[31m" + "é" * 400 + "](/a)\n"))
    line, = ketch("map", "--minimal", site.url).out.splitlines()
    assert line.count("\t") == 1 and "\x1b" not in line


def test_the_tool_gives_urls(ketch, mcp, site):
    list_in_sitemap(site, *(f"/docs/page-{n}" for n in range(1500)), "/docs/install")
    seed = site.url + "/docs/"
    found = mcp.call("crawl", url=seed, output="urls")
    assert (len(found["urls"]), found["total"], fetched(site)) == (100, 1501, [])
    assert paths(mcp.call("crawl", url=seed, output="urls", query="installing")) == [
        "/docs/install"]
    many = mcp.call("crawl", url=seed, output="urls", max_pages=5000)
    assert 100 < len(many["urls"]) < 1000
    assert "limit of 1000" in many["warnings"][0] and "was cut" in many["warnings"][1]
    assert mcp.refusal("crawl", url=seed, query="x").startswith("[validation]")
    assert mcp.refusal("crawl", url=seed, output="links").startswith("[validation]")


def test_the_tool_fetches_no_more_than_the_operator_allows(ketch, mcp, site):
    ketch.configure(mcp_index_max_pages=3)
    found = mcp.call("crawl", url=build(site, MANUAL), output="urls", query="page")
    assert (fetched(site), found["stopped"]) == (IN_FOLDER[:3], "max_pages")
