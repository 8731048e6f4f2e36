"""The private-address rule, on loopback. tests/unit/test_address.c covers the other ranges."""

import pytest

from support.marks import needs_names
from support.server import page, redirect


@pytest.fixture
def inner(serve):
    server = serve("127.0.0.2")
    server.route("/secret", page("Secret"))
    return server


@pytest.mark.parametrize("host", [
    "127.0.0.2", "2130706434", "0x7f.2", "0177.0.0.2", "127.2", "[::ffff:127.0.0.2]", "%3127.0.0.2",
    "127.0.0.2."])
def test_a_page_cannot_redirect_to_another_private_address(ketch, site, inner, host):
    url = site.route("/a", redirect(f"http://{host}:{inner.port}/secret"))
    assert "private_hosts" in ketch("scrape", url, code=5).error
    assert inner.connections == 0


@pytest.mark.parametrize("host", [
    "127.0.0.1", "localhost", "a.localhost", pytest.param("other.test", marks=needs_names)])
def test_nor_to_another_port_by_any_name(ketch, site, serve, host):
    other = serve()
    url = site.route("/a", redirect(f"http://{host}:{other.port}/"))
    assert "private address" in ketch("scrape", url, code=5).error
    assert other.connections == 0


@pytest.mark.parametrize("flags, settings", [
    (["--allow-private-hosts"], {}), ([], {"private_hosts": "allow"}),
    ([], {"private_allow": ["127.0.0.2"]}),
    ([], {"private_hosts": "deny", "private_allow": ["127.0.0.0/30"]})])
def test_the_operator_can_permit_it(ketch, site, inner, flags, settings):
    ketch.configure(**settings)
    url = site.route("/a", redirect(inner.url + "/secret"))
    assert ketch.json("scrape", *flags, url)["title"] == "Secret"


def test_any_host_of_the_list_counts_as_named(ketch, site, inner):
    urls = site.route("/a", redirect(inner.url + "/secret")), inner.url + "/other"
    assert ketch.json("scrape", *urls)["results"][0]["title"] == "Secret"


def test_deny_refuses_even_what_was_typed(ketch, site):
    site.route("/a", page())
    ketch.configure(private_hosts="deny")
    for url in (site.url, f"http://localhost:{site.port}/a"):
        assert "private_hosts is deny" in ketch("scrape", url, code=5).error
    assert site.connections == 0
    ketch("scrape", f"http://localhost:{site.port}/a", env={"KETCH_PRIVATE_ALLOW": "LocalHost"})


@pytest.mark.parametrize("host", ["127.0.0.2", "localhost"])
def test_the_cache_gives_a_strict_request_nothing_that_a_lax_one_reached(ketch, site, serve, host):
    inner = serve("127.0.0.1" if host == "localhost" else host)
    inner.route("/secret", page("Secret"))
    site.route("/b", redirect(f"http://{host}:{inner.port}/secret"))
    url = site.route("/a", redirect("/b"))
    ketch("scrape", "--allow-private-hosts", url)
    for flags in ([], ["--offline"]):
        ketch("scrape", *flags, url, code=5)
    assert len(inner.requests) == 1
