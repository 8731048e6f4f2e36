"""What `init` calls a capability can be used, and what it does not cannot."""

import pytest

from support.contracts import serve_every_kind

COMMANDS = ["search", "code", "docs", "arxiv", "github"]


def capable(ketch, *args, code=0):
    summary = ketch("init", *args, code=code).json
    return {name for name in COMMANDS if summary["capabilities"][name]}


@pytest.mark.parametrize("settings, working", [
    ({"allow_backends": ["searxng", "arxiv"]}, {"search", "arxiv"}),
    ({"allow_backends": ["searxng", "sourcegraph"]}, {"search"}),
    ({"allow_backends": ["searxng"], "docs_backend": "local"}, {"search", "docs"}),
    ({"allow_backends": ["grepapp"]}, {"code"}),
    ({"allow_backends": ["brave"]}, set()),
    ({"deny_domains": ["127.0.0.1"]}, set()),
])
def test_it_agrees_with_the_commands(ketch, providers, settings, working):
    serve_every_kind(providers, "https://a.test/")
    ketch.configure(**settings)
    assert {name for name in COMMANDS if ketch(name, "ring", code=None).code == 0} == working
    code = 0 if "search" in working else 5
    assert capable(ketch, "--quick", code=code) == working
    assert capable(ketch, code=code) <= working


def test_an_allowed_provider_is_proposed(ketch, providers):
    ketch.configure(allow_backends=["ddg", "sourcegraph"])
    summary = ketch("init", "--quick").json
    assert summary["state"] == "degraded"
    assert "ketch config set code_backend sourcegraph" in summary["next_actions"]


@pytest.mark.parametrize("settings", [
    {"egress_lock": "on"}, {"ca_bundle": "/missing"}, {"audit_log": "missing/log"}])
def test_settings_that_stop_every_page(ketch, settings):
    ketch.configure(**settings)
    summary = ketch("init", "--quick", code=5).json
    assert not summary["ready"] and not summary["capabilities"]["scrape"]
    assert "audit_log" in settings or capable(ketch, "--quick", code=5) == set()


@pytest.mark.parametrize("jar, detail", [
    ("a.test\tTRUE\t/\tFALSE\t1\ta\t1\n", "0 live, 1 expired"),
    ("a.test\tTRUE\t/\tFALSE\t0\ta\t1\na.test TRUE / FALSE 0 b 2\n", "1 unreadable")])
def test_a_jar_that_will_not_sign_in(ketch, jar, detail):
    (ketch.home / "jar").write_text(jar)
    ketch.configure(cookie_file="jar")
    row, = (row for row in ketch.json("doctor", "--quick") if row["surface"] == "cookies")
    assert row["status"] == "misconfigured" and detail in row["detail"]


def test_proxy_status_asks_both_proxies(ketch, serve):
    working, stopped = serve(), serve()
    stopped.stop()
    status = ketch.json("proxy", "status",
                        env={"https_proxy": working.url, "http_proxy": stopped.url})
    assert (status["answers"], status["http_proxy_answers"]) == (True, False)
