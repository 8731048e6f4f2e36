"""What JSON, the operator's converter and a rendered page may hold."""

import json
import os
import signal
import sys

import pytest

from support.browsers import SHELL, app, showing
from support.marks import needs_sandbox
from support.program import children, status_of, wait_until, worker
from support.server import FILLER, Reply

CONVERTER = "external_pdf_to_md_converter_command"


def convert_with(ketch, body):
    (ketch.home / "converter.py").write_text(f"import os, time\n{body}")
    ketch.configure(**{CONVERTER: f"{sys.executable} converter.py {{input}}"})


@needs_sandbox
@pytest.mark.parametrize("start, item", [
    (b"[", b"{},"), (b"[", b"[],"), (b"[", b"0,"), (b"{'\"':[", b"{},"),
    ('["é",/*"*/'.encode(), b"{},")])
def test_a_line_of_tiny_values_is_refused_before_it_is_parsed(mcp, start, item):
    mcp.write(start + item * 1_300_000 + b"0]")
    assert "error" in mcp.read() and mcp.ask("ping")["result"] == {}
    assert int(status_of(mcp.process.pid)["VmHWM"].split()[0]) < 50_000


def test_brackets_within_strings_count_for_nothing(mcp):
    assert mcp.ask("ping", padding='\\"{},' * 500_000)["result"] == {}


def test_other_json_is_bounded_by_its_size(ketch):
    assert "so many values" in ketch("tag", "import", stdin="[" + "{}," * 10**6 + "0]", code=2).err
    dense = {"tag": "t", "pages": [{"url": f"http://a.test/{i}"} for i in range(50_000)]}
    assert ketch.json("tag", "import", stdin=json.dumps(dense)) == {"imported": 50_000}


@pytest.mark.parametrize("body, words", [
    ("os.fork()\nheld = b'x' * (600 << 20)\ntime.sleep(30)", "limit of 1 GiB of memory"),
    ("for name in 'abc':\n open(os.environ['TMPDIR'] + '/' + name, 'w').truncate(100 << 20)\n"
     "print('Text')", "files pass the limit of 256 MiB"),
], ids=["memory", "files"])
def test_the_converter_is_stopped_at_its_limits(ketch, body, words):
    convert_with(ketch, body)
    assert words in ketch("extract", stdin=b"%PDF-", code=4).error


def test_address_space_that_is_only_reserved_is_no_memory(ketch):
    convert_with(ketch, "import mmap\nheld = mmap.mmap(-1, 8 << 30, prot=0)\ntime.sleep(0.2)\n"
                        "print('Text')")
    assert ketch.json("extract", stdin=b"%PDF-")["markdown"] == "Text"


def test_four_converters_run_at_once(ketch, site):
    convert_with(ketch, "start = time.monotonic()\nwhile not os.path.exists('go'):\n"
                        " time.sleep(0.01)\nprint(start, time.monotonic())")
    urls = [site.route(f"/{i}", Reply(b"%PDF-", type="application/pdf")) for i in range(8)]
    front = ketch.start("scrape", "--json", "--concurrency=8", *urls)
    wait_until(lambda: len(site.paths) == 8)
    wait_until(lambda: sum(len(children(pid)) for pid in children(front.pid)) >= 4)
    (ketch.home / "go").touch()
    spans = [[*map(float, r["markdown"].split())] for r in ketch.finish(front).json["results"]]
    assert max(sum(start <= at < end for start, end in spans) for at, _ in spans) <= 4


def test_a_killed_converter_is_run_again_and_its_folder_removed(ketch):
    convert_with(ketch, "while not os.path.exists('go'):\n time.sleep(0.01)\nprint('Text')")
    (ketch.home / "a.pdf").write_bytes(b"%PDF-")
    (ketch.home / "tmp").mkdir()
    front = ketch.start("extract", "--json", "a.pdf", env={"TMPDIR": str(ketch.home / "tmp")})
    victim = worker(front.pid, "ketch-converter")
    wait_until(lambda: children(victim))
    os.kill(victim, signal.SIGKILL)
    (ketch.home / "go").touch()
    assert ketch.finish(front).json["markdown"] == "Text" and not os.listdir(ketch.home / "tmp")


def test_a_page_that_hoards_memory_loses_only_its_own_tab(ketch, site):
    ketch.configure(browser=SHELL)
    greedy = app("const held = []; while (held.length < 24) {"
                 "held.push(new Uint8Array(1 << 26).fill(1)); } show('<p>Held</p>');")
    urls = site.route("/greedy", greedy), site.route("/next", showing())
    lost, kept = ketch.json("scrape", "--force-browser", *urls)["results"]
    assert "limit of 1 GiB of memory" in lost["error"] and kept["markdown"] == FILLER
