"""The parents of the converter and the browser, once they have started them."""

import signal
import subprocess

import pytest

from support.browsers import SHELL, app
from support.marks import needs_sandbox
from support.program import BUILD, status_of, wait_until, worker

pytestmark = needs_sandbox


@pytest.mark.parametrize("attempt, target, code", [
    ("read", "own/file", 0), ("remove", "own/file", 0), ("read", "config", 1),
    ("remove", "config", 1), ("write", "own/file", -signal.SIGSYS),
    ("create", "own/new", -signal.SIGSYS), ("listen", "", -signal.SIGSYS),
    ("exec", "", -signal.SIGSYS), ("fork", "", -signal.SIGSYS), ("map-code", "", -signal.SIGSYS)])
def test_a_keeper_can_only_watch_and_clean_up(tmp_path, attempt, target, code):
    (tmp_path / "own").mkdir()
    for policy, expected in ("keeper", code), ("none", 0):
        for name in "own/file", "config":
            (tmp_path / name).write_text("contents")
        assert subprocess.run([BUILD / "tests/programs/try_call", policy, tmp_path / "own", attempt,
                               tmp_path / target]).returncode == expected, policy


def await_confinement(front, name):
    keeper = worker(front.pid, name)
    wait_until(lambda: int(status_of(keeper)["Seccomp_filters"])
               > int(status_of(front.pid)["Seccomp_filters"]))
    status = status_of(keeper)
    assert (status["NoNewPrivs"], int(status["CapPrm"], 16)) == ("1", 0)


def test_the_converters_parent_is_confined_and_still_cleans_up(ketch, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (ketch.home / "a.pdf").write_bytes(b"%PDF-1.4\n")
    ketch.configure(external_pdf_to_md_converter_command="sh -c 'sleep 60' {input}")
    front = ketch.start("extract", ketch.home / "a.pdf", env={"TMPDIR": str(scratch)})
    await_confinement(front, "ketch-converter")
    assert list(scratch.iterdir())
    front.kill()
    ketch.finish(front, -signal.SIGKILL)
    wait_until(lambda: not list(scratch.iterdir()))


def test_the_browsers_parent_is_confined(ketch, site):
    ketch.configure(browser=SHELL)
    site.route("/held", site.held("done"))
    url = site.route("/a", app("show(await text('/held'))"))
    front = ketch.start("scrape", "--force-browser", url)
    wait_until(lambda: "/held" in site.paths)
    await_confinement(front, "ketch-browser")
    site.release()
    assert "done" in ketch.finish(front).out
