"""doctor and init: what blocks, and what mends it."""

import threading

import pytest

from support.marks import needs_sandbox
from support.program import BUILD
from support.providers import hits
from support.server import Reply

WORKERS = ["ketch-fetch", "ketch-extract", "ketch-xml", "ketch-pdf", "ketch-mime",
           "ketch-office", "ketch-store", "ketch-store (tags)"]


@pytest.fixture
def healthy(providers):
    providers.route("keenable", "/v1/search/public", hits("https://a.test/"))
    return providers


def report(ketch, *args, **options):
    rows = ketch.json("doctor", *args, **options)
    assert all(row["fix"] for row in rows if row["status"] != "ok")
    return {(row["surface"], row["backend"]): row for row in rows}


def test_a_fresh_install_passes_when_keyless_search_works(ketch, healthy):
    rows = report(ketch)
    assert rows["search", "auto"]["status"] == "ok"
    assert "parallel → exa → keenable" in rows["search", "auto"]["detail"]
    assert rows["search", "brave"]["status"] == "no_key"
    assert rows["search", "brave"]["fix"] == "ketch config set brave_api_key KEY"
    assert rows["cache", "sqlite"]["status"] == "ok"
    assert not ketch.cache_path.parent.exists()

    text = ketch("doctor")
    assert text.frontmatter["checks"] == len(rows) == len(text.body.splitlines())
    assert text.frontmatter["problems"].endswith("(0 blocking)")
    assert text.body.startswith("search   auto (default)         ok                  0ms  ")


@needs_sandbox
def test_a_provider_that_nothing_uses_is_no_problem(ketch, providers):
    ketch.configure(context7_api_key="key")
    counts = ketch("doctor", "--quick").frontmatter
    unusable = [row for row in report(ketch, "--quick").values()
                if row["status"] not in ("ok", "skipped")]
    assert "problems" not in counts
    assert counts["not_needed"] == len(unusable) > 0
    assert counts["checks"] == counts["ok"] + counts["skipped"] + counts["not_needed"]


def test_a_visible_browser_that_was_not_probed_is_not_said_to_be_off(ketch, providers):
    ketch.configure(visible_browser="window")
    ketch.env["HTTPS_PROXY"] = "ftp://proxy.test"
    states = ketch.json("init", "--quick", code=5)["states"]
    assert (states["window"], states["extension"]) == ("unknown", "off")


def test_no_search_at_all_blocks(ketch, providers):
    assert report(ketch, code=5)["search", "auto"]["status"] == "unreachable"


def test_probes_run_side_by_side(ketch, providers):
    both = threading.Barrier(2, timeout=2.5)
    for name, path in ("keenable", "/v1/search/public"), ("searxng", "/search"):
        providers.route(name, path, lambda request: both.wait() < 2 and hits("https://a.test/"))
    assert "2 of 7 healthy" in report(ketch)["search", "auto"]["detail"]


def test_quick_sends_nothing(ketch, providers):
    ketch.configure(brave_api_key="key")
    assert report(ketch, "--quick")["search", "brave"]["status"] == "skipped"
    assert providers.server.connections == 0


@pytest.mark.parametrize("settings, row, status", [
    ({"tavily_api_key": "rejected"}, ("search", "tavily"), "misconfigured"),
    ({"backend": "brave"}, ("search", "brave"), "no_key"),
    ({"backend": "nothing"}, ("search", "nothing"), "misconfigured"),
    ({"code_backend": "github"}, ("code", "github"), "no_key"),
    ({"cookie_file": "/missing"}, ("cookies", "jar"), "misconfigured"),
    ({"ca_bundle": "/missing"}, ("scrape", "settings"), "misconfigured"),
])
def test_what_the_operator_chose_blocks(ketch, healthy, settings, row, status):
    healthy.route("tavily", "/usage", Reply({"detail": {"error": "no"}}, 401))
    ketch.configure(**settings)
    assert report(ketch, code=5)[row]["status"] == status


def test_a_gateway_that_refuses_the_headers_is_named(ketch, healthy):
    healthy.route("searxng", "/search", Reply(status=403))
    ketch.configure(http_headers={healthy.server.url: {"X-Gate": "secret"}})
    row = report(ketch, code=5)["search", "searxng"]
    assert "X-Gate" in row["detail"] and "http_headers" in row["fix"]


def test_the_fix_for_a_damaged_cache_mends_it(ketch, providers):
    ketch.cache_path.parent.mkdir(parents=True)
    ketch.cache_path.write_text("not a database" * 1000)
    ketch(*report(ketch, "--quick", code=5)["cache", "sqlite"]["fix"].split()[1:])
    assert report(ketch, "--quick")["cache", "sqlite"]["status"] == "ok"


@needs_sandbox
def test_each_worker_is_shown_to_be_confined(ketch, providers):
    def details(**options):
        rows = report(ketch, "--quick", **options)
        return [rows["sandbox", name]["detail"] for name in WORKERS]

    assert all("Landlock (ABI" in detail and "was refused" in detail for detail in details())
    assert all("not refused" in text for text in details(env={"KETCH_SANDBOX": "off"}, code=5))
    ketch.command[:0] = [str(BUILD / "tests/programs/without"), "landlock"]
    assert "no Landlock" in details()[0]
    assert ketch("init", "--quick").json["state"] == "degraded"


@needs_sandbox
def test_init_sums_up(ketch, healthy):
    summary = ketch("init", "--quick").json
    assert (summary["ready"], summary["state"], summary["next_actions"]) == (True, "ready", [])

    summary = ketch("init").json
    assert (summary["ready"], summary["state"]) == (True, "degraded")
    assert summary["capabilities"]["search"] and not summary["capabilities"]["code"]

    ketch.configure(backend="brave")
    summary = ketch("init", code=5).json
    assert (summary["ready"], summary["state"]) == (False, "broken")
    assert summary["next_actions"][0] == "ketch config set brave_api_key KEY"


@pytest.mark.parametrize("jar, code, detail", [
    ("a.test\tTRUE\t/\tFALSE\t0\ta\t1\na.test\tTRUE\t/\tFALSE\t1\tb\t2\n", 0,
     "(2 cookies, 1 expired); other users can read it"),
    ('[{"name": "a"}]', 5, "none of its lines")])
def test_the_cookie_file(ketch, healthy, jar, code, detail):
    path = ketch.home / "cookies.txt"
    path.write_text(jar)
    path.chmod(0o644)
    ketch.configure(cookie_file=str(path))
    assert any(detail in row.get("detail", "") for row in report(ketch, code=code).values())
