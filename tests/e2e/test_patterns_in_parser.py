"""Patterns that a model can supply are run by a parser, in few calls."""

from support.server import page


def test_deny_judges_each_of_more_links_than_one_call_holds(ketch, site):
    paths = [f"/{'x' * 100}/{n}" for n in range(3000)]
    url = site.route("/", page(text="".join(f"<a href={path}>a</a> " for path in paths)))
    for path in paths[7], paths[2999]:
        site.route(path, page(path[-4:]))
    ketch("crawl", "--deny", r"/(?!7$|2999$)\d+$", url)
    assert sorted(set(site.paths) - {"/robots.txt"}) == ["/", paths[2999], paths[7]]


def test_a_pattern_that_is_not_utf8_is_refused_before_any_request(ketch, site):
    assert "deny pattern" in ketch("crawl", "--deny=\udcff", site.url, code=2).err
    assert site.requests == []
