"""Parsers under pressure: kills from outside, few processes, slow documents and huge answers."""

import io
import os
import resource
import signal
import sys

import pytest
from reportlab.pdfgen.canvas import Canvas

from support import false_worker
from support.marks import needs_root, needs_sandbox
from support.mcp import Session
from support.pdfs import drawn
from support.program import children, wait_until, worker
from support.server import Reply, page

SLOW_PAGE = page("Slow", "<b>word</b> " * 500_000)
LONE_USER = 54321

# Its first child closes its pipes and sleeps. The second answers only after the first is killed.
SLEEPY_TEMPLATE = """
import array, os, socket
from false_worker import frame
os.write(1, frame(type="hello", id=0, protocol=1, seccomp=True, landlock_abi=1))
control = socket.socket(fileno=0)
sleeper, sibling = [array.array("i", control.recvmsg(256, 64)[1][0][2]) for _ in range(2)]
os.close(sleeper[1])
assert b"cancel" in control.recv(256)
os.write(1, frame(type="child_end", id=1, signal=9, cancelled=True))
os.write(sibling[1], frame(type="document", id=0, title="Sibling", markdown=4) + b"Text")
while control.recv(256):
    pass
"""


def endless_pdf():
    """Each form draws the one before it ten times."""
    out = io.BytesIO()
    canvas = Canvas(out)
    for level in range(12):
        canvas.beginForm(f"f{level}")
        for _ in range(10 if level else 0):
            canvas.doForm(f"f{level - 1}")
        canvas.endForm()
    canvas.doForm("f11")
    canvas.save()
    return out.getvalue()


def pdf(body):
    return Reply(body, type="application/pdf")


@pytest.mark.parametrize("victim", ["child", "template"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("retries", [0, 1])
def test_a_parser_that_is_killed_from_outside_is_tried_again(ketch, site, victim, how, retries):
    ketch.configure(retries=retries)
    front = ketch.start("scrape", "--json", "--max-chars=9", site.route("/slow", SLOW_PAGE))
    template = worker(front.pid, "ketch-extract")
    child = wait_until(lambda: children(template))[0]
    os.kill(child if victim == "child" else template, how)
    result = ketch.finish(front, code=0 if retries else 1)
    assert result.json["title"] == "Slow" if retries else f"killed ({how.name})" in result.error
    assert site.paths == ["/slow"]


def test_a_parser_that_crashes_is_not(ketch, site):
    front = ketch.start("scrape", site.route("/slow", SLOW_PAGE))
    os.kill(wait_until(lambda: children(worker(front.pid, "ketch-extract")))[0], signal.SIGABRT)
    assert "crashed" in ketch.finish(front, code=4).error


def test_a_store_that_is_killed_in_a_call_is_asked_again(ketch, site):
    url = site.route("/a", site.held(page()))
    front = ketch.start("scrape", url)
    wait_until(lambda: site.paths)
    store = worker(front.pid, "ketch-store")
    os.kill(store, signal.SIGSTOP)
    requests = os.open(f"/proc/{store}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
    site.release()
    os.set_blocking(requests, True)
    assert b"page_put" in os.read(requests, 64)
    os.close(requests)
    os.kill(store, signal.SIGKILL)
    assert ketch.finish(front).err == ""
    assert ketch.json("scrape", "--offline", url)["cached"]


def test_a_child_that_sleeps_costs_only_its_own_page(installed, site):
    (installed.prefix / "libexec/ketch/ketch-extract").write_text(
        f"#!{sys.executable} -B\nimport sys\n"
        f"sys.path.append({os.path.dirname(false_worker.__file__)!r})\n{SLEEPY_TEMPLATE}")
    urls = [site.route(f"/{i}", page()) for i in range(2)]
    results = installed.json("scrape", *urls, env={"KETCH_RETRIES": "0"})["results"]
    lost, kept = sorted(results, key=lambda result: result["title"])
    assert "stalled" in lost["error"] and kept["title"] == "Sibling"


def test_an_answer_out_of_all_proportion_is_refused_unread(installed, site):
    false_worker.install(installed.prefix, "ketch-extract", "large body")
    error = installed("scrape", site.route("/a", page()), code=4).error
    assert "passes the limit of 1" in error and "for a document of this size" in error


def test_short_links_under_a_long_base_are_no_such_answer(ketch):
    base = "https://a.test/" + "b" * 1900 + "/"
    html = f"<base href={base}><main><p>" + "".join(f"<a href={i}>x</a> " for i in range(9000))
    assert ketch("extract", "--extract-mode=complete", stdin=html).out.count(base) == 9000


@needs_sandbox
def test_quick_documents_pass_any_number_of_slow_ones(ketch, providers, site):
    ketch.configure(private_allow=["127.0.0.1"])
    one_core = {min(os.sched_getaffinity(0))}
    mcp = Session(ketch, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    slow = pdf(endless_pdf())
    for i in range(7):
        mcp.send("tools/call", name="scrape", arguments={"url": site.route(f"/{i}", slow)})
    template = worker(mcp.process.pid, "ketch-pdf")
    wait_until(lambda: len(children(template)) >= 3 and len(site.paths) == 7)
    for path, quick in ("/page", page(text="Short")), ("/pdf", pdf(drawn(["Short"]))):
        result, = mcp.call("scrape", url=site.route(path, quick))["results"]
        assert "Short" in result["markdown"]
    mcp.process.terminate()
    mcp.close(code=6)


def test_the_soft_limit_of_descriptors_is_raised_for_workers_too(ketch, site):
    front = ketch.start("scrape", site.route("/a", site.held(page())),
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 500)))
    fetcher = worker(front.pid, "ketch-fetch")
    with open(f"/proc/{fetcher}/limits") as limits:
        line = next(line for line in limits if "open files" in line)
    site.release()
    ketch.finish(front)
    assert line.split()[3:5] == ["500", "500"]


@needs_root
@needs_sandbox
@pytest.mark.parametrize("limit, most", [(resource.RLIMIT_NPROC, 6), (resource.RLIMIT_NOFILE, 18)])
def test_with_few_processes_or_descriptors_fewer_parsers_run(installed, site, limit, most):
    installed.prefix.chmod(0o755)
    user = LONE_USER + limit
    if limit == resource.RLIMIT_NPROC:
        installed.env["KETCH_RETRIES"] = "0"  # a fork that fails is no try
    os.chown(installed.home, user, user)
    urls = [site.route(f"/{i}", page(i) if i % 10 else pdf(drawn(["Text"], title=str(i))))
            for i in range(30)]
    result = installed("scrape", "--json", "--concurrency=8", *urls, user=user, group=user,
                       preexec_fn=lambda: resource.setrlimit(limit, (most, most)))
    assert [r.get("error") or r["title"] for r in result.json["results"]] == [
        str(i) for i in range(30)]
    assert result.err == "" and installed.json("cache", user=user)["entries"] == 30
