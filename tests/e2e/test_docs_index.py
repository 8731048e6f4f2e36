"""ketch docs index: libraries from URLs and from packages, also through the crawl tool."""

import random
import signal

import pytest

from support.crawling import build, linking, local, sitemap, text
from support.mcp import Session
from support.program import wait_until
from support.server import Reply, page

CHAIN = [f"/docs/{n}" for n in range(6)]
MANUAL = ({"/docs/": [CHAIN[0], "/blog/", "/docs/_sources/a.txt"], "/blog/": [], CHAIN[-1]: []}
          | {path: [after] for path, after in zip(CHAIN, CHAIN[1:])})
ALL = ["/docs/", *CHAIN]


def index(ketch, *args):
    return ketch.json("docs", "index", *args)


def searched(ketch, library, *args):
    found = ketch.json("docs", "--library", library, *args, "fox")
    assert found["backend"] == "local"
    return sorted({local(hit["url"]).split("#")[0] for hit in found["results"]})


def listed(ketch):
    return {each["library"]: (each["pages"], each["complete"]) for each in index(ketch, "--list")}


def bulky(seed):
    return page(f"Bulk {seed}", " ".join(
        f"{random.Random(seed * 9999 + n).random():.6f}" for n in range(12000)))


def test_a_folder_is_read_to_its_end_and_answers_by_name(ketch, providers, site):
    seed = build(site, MANUAL | {"/docs/orphan": [], "/docs/extra": []})
    site.route("/sitemap.xml", sitemap(site.url + "/docs/orphan", site.url + "/blog/"))
    site.route("/llms.txt", text("# Site\n- [Copy](/docs/0.md)\n- [Extra](/docs/extra)\n"))
    ketch("scrape", site.url + "/blog/")
    name = f"127.0.0.1:{site.port}/docs"
    assert ketch("docs", "index", seed).out == (
        f"---\nlibrary: {name}\nroot: {seed}\npages: 9\ncomplete: true\nnew: 9\nchanged: 0\n"
        'unchanged: 0\nerrors: 0\nskipped: 2\nskipped_by_reason: {"off_folder":1,'
        '"source_listing":1}\nunvisited: 0\npages_read: 9\nurls: 11\n---\n')
    site.requests.clear()
    for library in (name, seed):
        assert searched(ketch, library) == ALL + ["/docs/extra", "/docs/orphan"]
    assert site.requests == [] and providers.asked() == []
    assert ketch("docs", "index", "--list").out.startswith(f"{name}\t{seed}\t9 pages\t20")


def test_other_libraries_and_a_named_backend_still_go_to_the_provider(ketch, providers, site):
    index(ketch, "--name", "guide", build(site, MANUAL))
    for args in (["--library", "other"], ["--library", "guide", "-b", "context7"], ["--"],
                 ["--tokens=9"]):
        ketch("docs", *args, "index", "types", code=None)
        assert providers.asked() == ["context7"]
    assert "put -- before" in ketch("docs", "index", "types", "of", code=2).error


def test_a_cached_page_is_new_to_a_library_that_lacks_it(ketch, site):
    seed = build(site, MANUAL)
    ketch("crawl", "--depth=all", seed)
    for name, new, unchanged in ("a", 7, 0), ("a", 0, 7), ("b", 7, 0):
        report = index(ketch, "--name", name, seed)
        assert (report["new"], report["unchanged"]) == (new, unchanged)


def test_removing(ketch, site):
    seed = build(site, MANUAL)
    assert index(ketch, "--list") == []
    ketch("docs", "index", "--remove", "a", code=3)
    for name in "ab":
        index(ketch, "--name", name, seed)
    assert "both a and b" in ketch("docs", "index", "--remove", seed, code=2).error
    assert index(ketch, "--remove", "a") == {"removed": "a"}
    assert searched(ketch, "b") == ALL
    assert index(ketch, "--remove", seed) == {"removed": "b"}
    assert listed(ketch) == {}


@pytest.mark.parametrize("args", [
    [], ["--list", "x"], ["--list", "--remove"], ["--name", "/a/b", "URL"], ["--name=", "URL"],
    ["--name", "a\nb", "URL"], ["example.com/docs"], ["gem:rails"], ["a@../b"], ["pypi:@a/b"],
    ["ftp://example.com/"], [""]])
def test_mistakes_send_nothing(ketch, providers, site, args):
    ketch("docs", "index", *(site.url if arg == "URL" else arg for arg in args), code=2)
    assert site.requests == [] and providers.asked() == []


def test_a_name_keeps_its_root(ketch, site):
    index(ketch, "--name", "guide", build(site, MANUAL))
    assert "--remove guide" in ketch("docs", "index", "--name", "guide", site.url + "/blog/",
                                     code=2).error
    assert searched(ketch, "guide") == ALL


def test_a_dry_run_stores_nothing(ketch, site):
    plan = index(ketch, "--dry-run", "--name", "guide", build(site, MANUAL))
    assert (plan["library"], [local(each["url"]) for each in plan["urls"]]) == ("guide", ALL)
    assert listed(ketch) == {} and ketch.json("cache")["entries"] == 0


def test_a_site_without_pages_makes_no_library(ketch, site):
    assert "HTTP 404" in ketch("docs", "index", site.url + "/docs/", code=4).error
    assert listed(ketch) == {}


def test_a_partial_library_says_so_until_it_is_finished(ketch, site):
    seed = build(site, MANUAL)
    report = index(ketch, "--name", "guide", "--max-pages", "2", seed)
    assert (report["pages"], report["complete"], report["stopped"]) == (2, False, "max_pages")
    assert "only 2 of" in ketch.json("docs", "--library", "guide", "fox")["warnings"][0]
    assert index(ketch, "--name", "guide", seed)["new"] == 5
    assert "warnings" not in ketch.json("docs", "--library", "guide", "fox")
    assert index(ketch, "--name", "guide", "--max-pages", "2", seed)["pages"] == 7


def test_an_interrupted_index_keeps_its_pages(ketch, site):
    seed = build(site, MANUAL)
    site.route(CHAIN[2], site.held(site.routes[CHAIN[2]]))
    process = ketch.start("docs", "index", "--name", "guide", seed)
    wait_until(lambda: listed(ketch) == {"guide": (3, False)})
    process.send_signal(signal.SIGINT)
    ketch.finish(process, 6)
    site.release()
    assert index(ketch, "--name", "guide", seed)["unchanged"] == 3
    assert listed(ketch) == {"guide": (7, True)}


def test_a_page_that_may_yet_be_had_leaves_it_incomplete(ketch, site):
    seed = build(site, MANUAL)
    site.route(CHAIN[-1], Reply(status=500))
    report = index(ketch, seed)
    assert (report["errors"], report["complete"]) == (1, False)


@pytest.mark.parametrize("status, left", [(404, ALL[:3]), (403, ALL)])
def test_only_pages_that_are_gone_leave(ketch, site, status, left):
    seed = build(site, MANUAL)
    index(ketch, "--name", "guide", seed)
    site.route(CHAIN[2], Reply(status=status))
    assert index(ketch, "--name", "guide", "--refresh", seed)["errors"] == 1
    assert searched(ketch, "guide") == left
    ketch("docs", "index", "--name", "guide", "--refresh", "--fail", seed, code=4)


def test_a_library_outlasts_eviction_until_it_is_removed(ketch, site):
    ketch.configure(cache_max_size="1MiB")
    seed = build(site, MANUAL)
    site.otherwise = lambda request: (bulky(int(request.path[6:])) if "bulk" in request.path
                                      else Reply(status=404))

    def flood(start):
        ketch("scrape", "--max-chars=1", *(f"{site.url}/bulk/{start + n}" for n in range(14)))

    for name in ("guide", "twin"):
        index(ketch, "--name", name, seed)
    index(ketch, "--remove", "twin")
    ketch("scrape", site.url + "/blog/", site.url + CHAIN[0])
    site.route(CHAIN[1], linking("Rewritten", CHAIN[2]))
    assert "Rewritten" in ketch("scrape", site.url + CHAIN[1], env={"KETCH_CACHE_TTL": "1ms"}).out
    flood(0)
    ketch("open", site.url + "/blog/", code=3)
    assert searched(ketch, "guide") == ALL
    index(ketch, "--remove", "guide")
    flood(100)
    for path in ALL:
        ketch("open", site.url + path, code=3)


def test_libraries_stay_within_the_cache_size(ketch, site):
    ketch.configure(cache_max_size="1MiB")
    seed = build(site, {"/docs/": [f"/docs/{n}" for n in range(14)]})
    for n in range(14):
        site.route(f"/docs/{n}", bulky(n))
    assert "cache_max_size" in ketch("docs", "index", "--name", "big", seed, code=5).error
    pages, is_complete = listed(ketch)["big"]
    assert 1 < pages < 14 and not is_complete
    assert "indexed libraries fill it" in ketch("scrape", site.route("/x", bulky(99))).err
    ketch("cache", "clear")
    assert listed(ketch) == {}


def npm(home, version="2.0.0"):
    return {"name": "ring", "version": version, "homepage": home}


def pypi(links, home=None):
    return {"info": {"name": "ring", "version": "2.0.0", "docs_url": None, "home_page": home,
                     "project_urls": links}}


def crate(documentation):
    return {"crate": {"name": "ring", "max_version": "3.0.0-rc.1", "max_stable_version": "2.0.0",
                      "documentation": documentation}}


DOCS, HOME = "http://ring.test/docs/", "http://ring.test/blog/"
REPOSITORY = "https://github.com/acme/ring#readme"


@pytest.fixture
def registries(ketch, providers, site):
    build(site, MANUAL | {"/ring/latest/": [], "/ring/1.5.0/": []})
    ketch.configure(url_rewrites=[{"match": r"^https?://(ring\.test|docs\.rs)",
                                   "replace": site.url}])
    return providers


@pytest.mark.parametrize("spec, registry, path, reply, root", [
    ("ring", "npm", "/ring/latest", npm(DOCS), "/docs/"),
    ("@acme/ring@1.5.0", "npm", "/@acme%2fring/1.5.0", npm(DOCS), "/docs/"),
    ("ring", "pypi", "/pypi/ring/json", pypi({"Home-page": HOME, "DOCS": DOCS}), "/docs/"),
    ("ring", "pypi", "/pypi/ring/json", pypi({"Documentation": REPOSITORY}, HOME), "/blog/"),
    ("ring@1.5.0", "pypi", "/pypi/ring/1.5.0/json", pypi(None, DOCS), "/docs/"),
    ("ring", "crates", "/api/v1/crates/ring", crate(DOCS), "/docs/"),
    ("ring", "crates", "/api/v1/crates/ring", crate(None), "/ring/latest/"),
    ("ring", "crates", "/api/v1/crates/ring", crate("https://docs.rs/ring/0.1"), "/ring/latest/"),
    ("ring@1.5.0", "crates", "/api/v1/crates/ring/1.5.0",
     {"version": {"crate": "ring", "num": "1.5.0"}}, "/ring/1.5.0/"),
])
def test_a_package_leads_to_its_docs(ketch, registries, spec, registry, path, reply, root):
    registries.route(registry, path, reply)
    result = ketch("docs", "index", "--json", spec)
    assert (result.json["library"], local(result.json["root"])) == (spec, root)
    assert ("another version" in result.err) == ("1.5.0" in spec and "1.5.0" not in root)
    assert root in searched(ketch, spec)


def test_a_name_that_several_registries_have(ketch, registries):
    registries.route("npm", "/ring/latest", npm(HOME))
    registries.route("pypi", "/pypi/ring/json", pypi({"Docs": DOCS}))
    error = ketch("docs", "index", "ring", code=2).error
    assert f"npm:ring ({HOME})" in error and f"pypi:ring ({DOCS})" in error
    registries.asked()
    assert index(ketch, "pypi:ring")["library"] == "ring" and registries.asked() == ["pypi"]


def test_a_package_without_a_site(ketch, registries):
    assert "found no package ring" in ketch("docs", "index", "ring", code=3).error
    for home, cause in ((REPOSITORY, "github.com/acme/ring"), ("javascript:x", "no site"),
                        (None, "no site")):
        registries.route("npm", "/ring/latest", npm(home))
        assert cause in ketch("docs", "index", "ring", code=3).error


@pytest.mark.parametrize("reply", [Reply(status=500), Reply({"unexpected": 1})])
def test_a_registry_that_fails_is_not_taken_for_one_that_lacks_it(ketch, registries, reply):
    registries.route("npm", "/ring/latest", reply)
    assert "npm: " in ketch("docs", "index", "ring", code=4).error
    registries.route("pypi", "/pypi/ring/json", pypi({"Docs": DOCS}))
    assert "npm may have another ring" in ketch("docs", "index", "ring").err


def test_a_package_cannot_name_a_private_host(ketch, providers, site):
    providers.route("npm", "/ring/latest", npm(build(site, MANUAL)))
    ketch("docs", "index", "npm:ring", code=5)
    assert site.requests == []


def test_the_tool_indexes_and_docs_answers(ketch, mcp, providers, site):
    seed = build(site, MANUAL)
    report = mcp.call("crawl", url=seed, output="index", tag="kept")
    assert (report["status"], report["indexed"], report["root"]) == ("completed", 7, seed)
    assert len(mcp.call("docs", library=report["library"], query="fox")["results"]) == 7
    assert len(ketch.json("tag", "show", "kept")["pages"]) == 7
    assert mcp.call("crawl", url=seed, output="index", deny=["/3"])["indexed"] == 7
    providers.route("npm", "/ring/latest", npm(seed))
    assert mcp.call("crawl", url="npm:ring", output="index")["library"] == "ring"


def test_an_index_outlasts_its_call(ketch, mcp, site):
    ketch.configure(mcp_index_wait="50ms")
    seed = build(site, MANUAL)
    site.route(CHAIN[2], site.held(site.routes[CHAIN[2]]))

    def report_with(key, value):
        return wait_until(lambda: (report := mcp.call("crawl", url=seed, output="index")).get(key)
                          == value and report)

    report = report_with("indexed", 3)
    assert (report["status"], report["unvisited"]) == ("running", 1)
    early = mcp.call("docs", library=report["library"], query="fox")
    assert len(early["results"]) == 3 and "only 3 of" in early["warnings"][0]
    ketch.configure(limit=4)  # so that the settings which it began with are replaced
    mcp.tools()
    site.release()
    wait_until(lambda: listed(ketch) == {report["library"]: (7, True)})
    assert report_with("status", "completed")["indexed"] == 7
    assert sorted(path for path in site.paths if path in ALL) == ALL


def test_the_operator_bounds_an_index(ketch, mcp, site):
    ketch.configure(mcp_index_max_pages=3)
    report = mcp.call("crawl", url=build(site, MANUAL), output="index", max_pages=50)
    assert (report["status"], report["stopped"], report["indexed"]) == ("stopped", "max_pages", 3)
    assert "limit of 3" in report["warnings"][0]
    assert [path for path in site.paths if path in ALL] == ALL[:3]


def test_indexes_are_few_at_once_and_end_with_the_server(ketch, mcp, site):
    ketch.configure(mcp_index_wait="1ms")
    site.otherwise = site.held(page())
    for n in range(4):
        assert mcp.call("crawl", url=f"{site.url}/{n}/", output="index")["status"] == "running"
    assert "limit of 4" in mcp.refusal("crawl", url=site.url, output="index")
    assert mcp.close().err == ""


def test_the_tool_reports_what_keeps_it_from_indexing(ketch, providers, site):
    session, seed = Session(ketch), build(site, MANUAL)
    assert session.refusal("crawl", url=seed, output="index").startswith("[precondition]")
    assert "no_cache" in session.refusal("crawl", url=seed, output="index", no_cache=True)
    session.close()
    assert site.requests == []
