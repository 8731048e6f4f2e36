"""crawl --out: a file for each page, inside the folder."""

import random

import yaml

from support.crawling import build, crawl, linking, sitemap
from support.server import FILLER, Reply


def files(folder):
    return {str(path.relative_to(folder)): path.read_text()
            for path in folder.rglob("*") if path.is_file()}


def test_the_tree_mirrors_the_urls(ketch, site):
    url = build(site, {"/": ["/docs", "/docs/", "/docs/a.html"], "/docs": [], "/docs/": [],
                       "/docs/a.html": []})
    found = crawl(ketch, url, "--out", "new/out")
    top = f"127.0.0.1+{site.port}"
    written = files(ketch.home / "new/out" / top)
    assert sorted(written) == ["docs.md", "docs/a.html.md", "docs/index.md", "index.md"]
    assert written["docs.md"] == (f"---\nurl: {site.url}/docs\ntitle: Page /docs\nwords: 21\n---\n"
                                  f"This is Page /docs. {FILLER}\n")
    assert found.each("path")["/docs"] == f"new/out/{top}/docs.md"


def test_no_url_leaves_the_folder_or_takes_the_file_of_another(ketch, site):
    rng = random.Random(5)
    parts = ["", "a", "A", "a.md", "index", "index.md", "..%2F..%2F..", "%2F", "%00", "%0A", ".git",
             "-rf", "a~1", "a%20b", "a_b", "x" * 300, "x" * 301, "%E6%97%A5" * 90, "%FF", "..%5C"]
    paths = {"/" + "/".join(rng.choices(parts, k=rng.randint(1, 3))) + rng.choice(
        ["", "", "?a=1", "?a=/../b"]) for _ in range(300)}
    site.otherwise = lambda request: linking(str(hash(request.target)))
    site.route("/robots.txt", Reply(status=404))
    url = site.route("/map", sitemap(*(site.url + path for path in paths)))
    found = crawl(ketch, "--sitemap", "--no-cache", url, "--out", "out")
    written = files(ketch.home)
    assert len(found.pages) == len(written) == len(paths)
    for page in found.pages:
        assert yaml.safe_load(written[page["path"]].split("---\n")[1])["url"] == page["url"]
        assert page["path"].startswith("out/") and "/." not in page["path"]


def test_links_in_the_folder_are_not_followed(ketch, site):
    outside, top = ketch.home / "outside", ketch.home / f"out/127.0.0.1+{site.port}"
    outside.mkdir()
    top.mkdir(parents=True)
    (outside / "kept").write_text("mine")
    (top / "a.md").symlink_to(outside / "kept")
    (top / "docs").symlink_to(outside)
    crawl(ketch, build(site, {"/a": []}), "--out", "out")
    assert "docs/b.md" in ketch("crawl", build(site, {"/docs/b": []}), "--out=out", code=1).err
    assert files(outside) == {"kept": "mine"}


def test_very_deep_urls_get_paths_that_can_be_opened(ketch, site):
    deep = "".join(f"/{'d' * 100}{n}" for n in range(60))
    paths = [deep + "/a", deep + "/b", deep[:-1] + "/a"]
    found = crawl(ketch, build(site, {"/": paths} | dict.fromkeys(paths, [])), "--out", "out")
    for path in paths:
        assert f"url: {site.url}{path}\n" in (ketch.home / found.each("path")[path]).read_text()
