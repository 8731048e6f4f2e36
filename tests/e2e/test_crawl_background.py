"""Background crawls: their status, and stopping, waiting, resuming and removing."""

import json
import os
import re
import signal
import subprocess

import pytest

from support.crawling import build, linking, page_requests, sitemap, text
from support.program import children, is_alive, wait_until
from support.server import Reply

PATHS = [f"/{n}" for n in range(30)]


@pytest.fixture
def start(ketch):
    ids = []

    def start_one(*args, **options):
        out = ketch("crawl", "--background", *args, **options).out
        ids.append(re.fullmatch(r"crawl_id: (c_[0-9a-f]{8})\n", out)[1])
        return ids[-1]

    yield start_one
    for crawl_id in ids:
        ketch("crawl", "stop", crawl_id, code=None)
        ketch("crawl", "wait", crawl_id, code=None)


@pytest.fixture
def stuck(ketch, site, start):
    """A crawl that has done all but two pages, behind which there is one more."""
    url = build(site, {"/": ["/held", "/also", "/gone", *PATHS], "/behind": []}
                | dict.fromkeys(PATHS, []))
    site.route("/held", site.held(linking("Held", "/behind")))
    site.route("/also", site.held(linking("Also")))
    crawl_id = start(url, "--no-cache", "--out", "out")
    wait_until(lambda: status(ketch, crawl_id)["pages"] == 32)
    return crawl_id


def status(ketch, crawl_id):
    return ketch.json("crawl", "status", crawl_id)


def file_of(ketch, name):
    return ketch.home / ".cache/ketch/crawls" / name


def test_a_crawl_runs_to_its_end_and_fills_the_cache(ketch, site, start):
    crawl_id = start(build(site, {"/": ["/a", "/gone"], "/a": []}), env={"TZ": "IST-5:30"})
    result = ketch("crawl", "wait", crawl_id)
    assert list(result.frontmatter.items())[:10] == [
        ("id", crawl_id), ("seed", site.url + "/"), ("status", "completed"), ("pages", 3),
        ("new", 2), ("changed", 0), ("unchanged", 0), ("errors", 1), ("skipped", 0), ("queued", 0)]
    assert re.fullmatch(r"[-\d]+T[:\d]+\+05:30", result.frontmatter["updated_at"])
    assert result.body.startswith(f"- {site.url}/gone: HTTP 404")
    assert re.fullmatch(rf"{crawl_id}  completed  {site.url + '/':40}  pages=3      \S+\n",
                        ketch("crawl", "status").out)
    assert ketch.json("crawl", "status") == [status(ketch, crawl_id)]
    assert ketch.json("scrape", "--offline", site.url + "/a")["title"] == "Page /a"
    assert "not running" in ketch("crawl", "stop", crawl_id, code=5).error
    build(site, {"/gone": []})
    ketch("crawl", "resume", crawl_id)
    end = ketch.json("crawl", "wait", crawl_id)
    assert (end["pages_read"], end["errors"], "last_errors" in end) == (3, 0, False)
    assert "completed" in ketch("crawl", "resume", crawl_id, code=5).error


def test_a_running_crawl(ketch, site, stuck):
    now = status(ketch, stuck)
    assert (now["status"], now["queued"]) == ("running", 2) and is_alive(now["pid"])
    assert [failure["url"] for failure in now["last_errors"]] == [site.url + "/gone"]
    ketch("crawl", "wait", stuck, "--timeout=100ms", code=6)
    for verb in ("resume", "remove"):
        assert "is running" in ketch("crawl", verb, stuck, code=5).error


def test_it_holds_nothing_of_the_caller_and_blocks_no_scrape(ketch, site, start):
    reading, writing = os.pipe()
    site.route("/held", site.held())
    start(build(site, {"/": ["/held"], "/other": []}), pass_fds=[writing])
    os.close(writing)
    assert os.read(reading, 1) == b""
    os.close(reading)
    wait_until(lambda: "/held" in site.paths)
    assert ketch("scrape", site.url + "/other", site.url + "/").err == ""


@pytest.mark.parametrize("how, state, code", [
    (None, "stopped", 6), (signal.SIGTERM, "stopped", 6), (signal.SIGKILL, "failed", 1)])
def test_resuming_loses_no_page_and_repeats_none(ketch, site, stuck, how, state, code):
    pid = status(ketch, stuck)["pid"]
    workers = children(pid)
    if how:
        os.kill(pid, how)
    else:
        ketch("crawl", "stop", stuck)
    assert ketch.json("crawl", "wait", stuck, code=code)["status"] == state
    wait_until(lambda: not any(map(is_alive, workers)))
    with file_of(ketch, f"{stuck}.journal").open("a") as journal:
        journal.write(f"done {site.url}/held ne")

    site.release()
    site.requests.clear()
    subprocess.run([*ketch.command, "crawl", "resume", stuck], env=ketch.env, cwd="/", check=True)
    end = ketch.json("crawl", "wait", stuck)
    assert (end["new"], end["errors"], end["queued"], "error" in end) == (34, 1, 0, False)
    assert page_requests(site) == ["/also", "/behind", "/gone", "/held"]
    assert len(list((ketch.home / "out").rglob("*.md"))) == 34


def test_a_sitemap_crawl_resumes_within_its_index(ketch, site, start):
    first = site.route("/1.xml", sitemap(build(site, {"/a": []})))
    second = site.route("/2.xml", site.held(sitemap(build(site, {"/b": []}))))
    crawl_id = start("--sitemap", site.route("/top", sitemap(first, second, index=True)))
    wait_until(lambda: status(ketch, crawl_id)["new"] == 1)
    ketch("crawl", "stop", crawl_id)
    ketch("crawl", "wait", crawl_id, code=6)
    site.release()
    site.requests.clear()
    ketch("crawl", "resume", crawl_id)
    assert ketch.json("crawl", "wait", crawl_id)["new"] == 2
    assert page_requests(site) == ["/2.xml", "/b"]


def test_wait_exits_as_the_crawl_failed(ketch, site, start):
    site.route("/robots.txt", text("User-agent: *\nDisallow: /"))
    assert "robots.txt" in ketch("crawl", "wait", start(site.url), code=5).error
    ketch.configure(robots="off")
    assert "404" in ketch("crawl", "wait", start("--sitemap", site.url + "/map"), code=4).error


def test_stop_never_signals_a_process_that_reused_the_pid(ketch, site, start):
    crawl_id = start(build(site, {"/": []}))
    end = ketch.json("crawl", "wait", crawl_id)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        file_of(ketch, f"{crawl_id}.json").write_text(
            json.dumps(end | {"status": "running", "pid": bystander.pid}))
        assert status(ketch, crawl_id)["status"] == "failed"
        ketch("crawl", "stop", crawl_id, code=5)
    assert bystander.returncode == 0


def test_a_password_is_used_and_never_stored(ketch, site, start):
    site.route("/", site.held())
    crawl_id = start(site.url.replace("//", "//me:hunter2@"))
    assert wait_until(lambda: site.requests)[0].headers["Authorization"]
    ketch("crawl", "stop", crawl_id)
    assert "password" in ketch("crawl", "resume", crawl_id, code=5).error
    assert not any(b"hunter2" in path.read_bytes()
                   for path in ketch.home.rglob("*") if path.is_file())


def test_damaged_files_are_reported_and_can_be_removed(ketch, stuck):
    ketch("crawl", "stop", stuck)
    ketch("crawl", "wait", stuck, code=6)
    file_of(ketch, f"{stuck}.json").write_text("{")
    with file_of(ketch, f"{stuck}.journal").open("a") as journal:
        journal.write("nonsense\n")
    assert status(ketch, stuck)["status"] == "failed"
    assert "damaged" in ketch("crawl", "resume", stuck, code=5).error
    ketch("crawl", "remove", stuck)
    assert list(file_of(ketch, "").iterdir()) == []
    assert ketch("crawl", "status").err == "No crawls found.\n"
    assert ketch.json("crawl", "status") == []


@pytest.mark.parametrize("verb", ["status", "stop", "wait", "resume", "remove"])
@pytest.mark.parametrize("crawl_id", ["c_00000000", "../other", ""])
def test_an_unknown_id(ketch, verb, crawl_id):
    file_of(ketch, "").mkdir(parents=True)
    file_of(ketch, "../other.json").write_text('{"status": "stopped"}')
    assert "no crawl" in ketch("crawl", verb, crawl_id, code=3).error
    assert file_of(ketch, "../other.json").exists()


def test_bad_settings_stop_it_before_it_starts(ketch, site):
    ketch("crawl", "--background", site.url, "--cookie-file=missing", code=5)
    ketch("crawl", "--background", site.url, "--deny=(", code=2)
    assert ketch.json("crawl", "status") == []


def test_a_spent_budget_costs_no_page_and_repeats_no_request(ketch, site, start):
    ketch.configure(request_budget=12, robots="off")
    crawl_id = start(build(site, {"/": PATHS} | dict.fromkeys(PATHS, [])), "--no-cache")
    for pages in (12, 24):
        assert "request_budget" in ketch("crawl", "wait", crawl_id, code=5).frontmatter["error"]
        assert status(ketch, crawl_id)["pages"] == pages
        ketch("crawl", "resume", crawl_id)
    assert ketch("crawl", "wait", crawl_id).frontmatter["new"] == 31
    assert page_requests(site) == sorted(["/", *PATHS])


def test_a_site_that_is_away_for_a_while_costs_no_page(ketch, site, start):
    url = build(site, {"/": PATHS} | dict.fromkeys(PATHS, []))
    site.route("/5", Reply(status=429, headers={"Retry-After": "3600"}))
    crawl_id = start(url, "--no-cache")
    assert "pause" in ketch("crawl", "wait", crawl_id, code=4).frontmatter["error"]
    site.route("/robots.txt", text("", 500))
    ketch("crawl", "resume", crawl_id)
    assert "HTTP 500" in ketch("crawl", "wait", crawl_id, code=5).frontmatter["error"]
    build(site, {"/5": []})
    site.route("/robots.txt", text(""))
    ketch("crawl", "resume", crawl_id)
    counts = ketch("crawl", "wait", crawl_id).frontmatter
    assert (counts["new"], counts["errors"], counts["skipped"]) == (31, 0, 0)


def test_resume_refuses_a_rule_that_it_would_not_apply(ketch, stuck):
    error = ketch("crawl", "resume", stuck, "--deny-domains=a.test", code=2).error
    assert "config deny_domains" in error
