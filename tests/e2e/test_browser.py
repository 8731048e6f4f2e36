"""The browser's confinement, life and death, and the commands that check it."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.browsers import (FULL, SHELL, app, chromium_of, command_of, descendants, keeper_of,
                              showing)
from support.marks import needs_root, needs_sandbox
from support.program import BUILD, is_alive, status_of, wait_until
from support.server import FILLER

FIX = "ketch config set browser_sandbox filter"


@pytest.fixture
def scratch():
    """A TMPDIR that every user can write."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o1777)
        yield Path(name)


def forbid(ketch, feature):
    copy = shutil.copy(BUILD / "tests/programs/without", ketch.home)
    ketch.command[-1:-1] = [copy, feature]


def start_held(ketch, site, *more, **options):
    """Starts a scrape whose first page has been left waiting in the browser."""
    site.route("/held", site.held("done"))
    url = site.route("/a", app("show(await text('/held'))"))
    front = ketch.start("--json", "scrape", "--force-browser", url, *more, **options)
    wait_until(lambda: "/held" in site.paths or front.poll() is not None)
    assert front.poll() is None, ketch.finish(front, None).err
    return front


def namespace(pid, kind):
    return os.readlink(f"/proc/{pid}/ns/{kind}")


@needs_sandbox
@pytest.mark.parametrize("program", [SHELL, FULL])
@pytest.mark.parametrize("user", ["ketch", "ordinary"])
def test_the_browser_is_confined_and_keeps_its_own_sandbox(request, site, program, user):
    ketch = request.getfixturevalue(user)
    ketch.configure(browser=program)
    front = start_held(ketch, site, env={"KETCH_BRAVE_API_KEY": "not-for-the-browser"})
    browser = chromium_of(front.pid)
    status = status_of(browser)
    assert "0" not in status["Uid"].split() and int(status["CapEff"], 16) == 0
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
    assert all(namespace(browser, kind) != namespace("self", kind) for kind in ("net", "pid"))
    assert b"not-for-the-browser" not in Path(f"/proc/{browser}/environ").read_bytes()
    renderers = [status_of(pid) for pid in descendants(browser)
                 if "--type=renderer" in command_of(pid)]
    assert any(int(found.get("Seccomp_filters", 0)) > int(status["Seccomp_filters"])
               and len(found["NSpid"].split()) > len(status["NSpid"].split())
               for found in renderers)
    site.release()
    assert ketch.finish(front).json["markdown"] == "done"


@pytest.mark.parametrize("user", ["ketch", "ordinary"])
def test_without_user_namespaces_the_filter_must_be_chosen(request, site, user):
    ketch = request.getfixturevalue(user)
    ketch.configure(browser=SHELL)
    forbid(ketch, "namespaces")
    url = site.route("/a", showing())
    unrendered = ketch("--json", "scrape", url)
    assert unrendered.json["source"] == "http_shell" and FIX in unrendered.err
    assert FIX in ketch("scrape", "--force-browser", url, url, code=5).err
    assert FIX in ketch("browser", "status").out
    ketch.configure(browser_sandbox="filter")
    assert ketch.json("scrape", url)["markdown"] == FILLER


@needs_sandbox
def test_without_landlock_there_is_no_browser(ketch):
    ketch.configure(browser=SHELL)
    forbid(ketch, "landlock")
    assert "Landlock" in ketch.json("browser", "status")["reason"]


@needs_sandbox
def test_a_script_in_the_home_folder_does_not_open_that_folder(ordinary):
    (ordinary.home / "note").write_text("private")
    program = ordinary.home / "wrapper"
    program.write_text(f"#!/bin/sh\ncat {ordinary.home}/note\n")
    program.chmod(0o755)
    ordinary.configure(browser=str(program))
    assert "note: Permission denied" in ordinary.json("browser", "status")["reason"]


@pytest.mark.parametrize("sandbox", ["namespaces", "filter"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_front(ketch, site, scratch, sandbox, how):
    ketch.configure(browser=SHELL, browser_sandbox=sandbox)
    front = start_held(ketch, site, env={"TMPDIR": str(scratch)})
    family = descendants(front.pid)
    assert len(list(scratch.iterdir())) == 1
    front.send_signal(how)
    ketch.finish(front, 6 if how == signal.SIGINT else -how)
    wait_until(lambda: not any(map(is_alive, family)))
    assert list(scratch.iterdir()) == []


def test_a_slow_worker_gets_time_to_remove_its_profile(ketch, site, scratch):
    ketch.configure(browser=SHELL)
    front = start_held(ketch, site, env={"TMPDIR": str(scratch)})
    keeper = keeper_of(front.pid)
    os.kill(keeper, signal.SIGSTOP)
    front.send_signal(signal.SIGINT)
    with pytest.raises(subprocess.TimeoutExpired):
        front.wait(2)
    os.kill(keeper, signal.SIGCONT)
    ketch.finish(front, 6)
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("sandbox", ["namespaces", "filter"])
def test_the_next_run_removes_the_profile_of_a_killed_worker(ketch, site, scratch, sandbox):
    ketch.configure(browser=SHELL, browser_sandbox=sandbox)
    ketch.env["TMPDIR"] = str(scratch)
    front = start_held(ketch, site)
    family, profiles = descendants(front.pid), list(scratch.iterdir())
    ketch("browser", "status")
    assert list(scratch.iterdir()) == profiles, "one that is in use must stay"
    os.kill(keeper_of(front.pid), signal.SIGKILL)
    front.kill()
    ketch.finish(front, None)
    wait_until(lambda: not any(map(is_alive, family)))
    assert list(scratch.iterdir()) == profiles
    ketch("browser", "status")
    assert list(scratch.iterdir()) == []


def test_a_crash_costs_only_the_open_pages(ketch, site):
    ketch.configure(browser=SHELL)
    front = start_held(ketch, site, site.route("/b", showing()), "--concurrency", 1)
    os.kill(chromium_of(front.pid), signal.SIGKILL)
    lost, next_one = ketch.finish(front).json["results"]
    assert lost["error"].startswith("[upstream]") and "crashed" in lost["error"]
    assert next_one["markdown"] == FILLER


def test_one_browser_serves_a_batch_four_pages_at_a_time(ketch, site):
    ketch.configure(browser=SHELL)
    front = start_held(ketch, site, *[f"{site.url}/a?{n}" for n in range(6)], "--concurrency", 7)
    wait_until(lambda: site.paths.count("/held") >= 4 and site.paths.count("/a") == 7)
    browsers = [pid for pid in descendants(front.pid)
                if "--headless" in command_of(pid) and "--type" not in command_of(pid)]
    assert (len(browsers), site.paths.count("/held")) == (1, 4)
    site.release()
    assert [p["markdown"] for p in ketch.finish(front).json["results"]] == ["done"] * 7


def test_an_idle_browser_closes_and_comes_back(ketch, site):
    ketch.configure(browser=SHELL, browser_idle="200ms")
    urls = site.route("/a", showing()), site.route("/b", site.held(showing()))
    front = ketch.start("--json", "scrape", "--concurrency", 1, *urls)
    wait_until(lambda: "/b" in site.paths)
    wait_until(lambda: not keeper_of(front.pid))
    site.release()
    assert [p["source"] for p in ketch.finish(front).json["results"]] == ["browser"] * 2


def test_status_says_what_is_configured(ketch):
    assert ketch("browser", "status").out == "browser_config: (not set)\nstatus: disabled\n"
    ketch.configure(browser=SHELL)
    assert ketch("browser", "status").out == (
        f"browser_config: {SHELL}\nbrowser_path: /usr/lib/chromium/{SHELL}\nstatus: ok\n")
    ketch.configure(browser="netscape")
    assert "status: error (the browser netscape was not found" in ketch("browser", "status").out
    ketch.configure(browser="/bin/true")
    assert "DevTools" in ketch.json("browser", "status")["reason"]


def test_doctor_renders_a_page(ketch, providers):
    def row(code):
        checks = ketch.json("doctor", "--quick", code=code)
        return next(c for c in checks if c["surface"] == "browser")["status"]

    assert row(0) == "skipped"
    ketch.configure(browser=SHELL)
    assert row(0) == "ok"
    ketch.configure(browser="/bin/true")
    assert row(5) == "misconfigured"


def test_force_browser_needs_a_browser(ketch, site):
    url = site.route("/a", showing())
    assert f"config set browser {SHELL}" in ketch("scrape", "--force-browser", url, code=5).error
    error = ketch("scrape", "--wait-for", "p", url, code=5, env={"PATH": "/nowhere"}).error
    assert "ketch browser install" in error and site.requests == []


@needs_root
@pytest.mark.parametrize("sandbox", ["namespaces", "filter"])
def test_a_browser_in_roots_closed_home_still_starts(ketch, sandbox):
    folder = ketch.home / "browser"
    shutil.copytree("/usr/lib/chromium", folder, ignore=shutil.ignore_patterns(FULL, "libVk*"))
    ketch.home.chmod(0o700)
    ketch.configure(browser=str(folder / SHELL), browser_sandbox=sandbox)
    status = ketch.json("browser", "status")
    shutil.rmtree(folder)
    assert status["status"] == "ok", status
