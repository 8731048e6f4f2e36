"""Debian's python3-doc from nginx, against wget -r; then generated sites of two sizes."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from measure import compare, family_mib, report, stage

MANUAL = Path("/usr/share/doc/python3/html").resolve()
ROUNDS = 7
FAN_OUT = 10


def against_wget():
    with stage(MANUAL) as (ketch, nginx):
        seed, saved = nginx.http + "/index.html", ketch.home / "wget"
        # wget exits 8 because the manual links one page that Debian leaves out.
        commands = {
            "wget -r": ["sh", "-c", f"wget -q -r -l inf -nH -A html -P {saved} {seed}; [ $? = 8 ]"],
            "ketch crawl": [*ketch.command, "crawl", "--depth=99", "--deny=/_downloads/|/_sources/",
                            seed],
        }

        def empty(name):
            shutil.rmtree(saved if "wget" in name else ketch.home / ".cache", ignore_errors=True)

        report(compare(commands, ketch.env, ROUNDS, empty), "wget -r")
        lines = ketch(*commands["ketch crawl"][1:], "--json").out.splitlines()
        ours = {unquote(urlsplit(json.loads(line)["url"]).path[1:]) for line in lines}
        theirs = {str(path.relative_to(saved)) for path in saved.rglob("*.html")}
        print(f"pages: wget {len(theirs)}, ketch {len(ours)}, not in both {sorted(ours ^ theirs)}")


def generate(root, count):
    """A tree of pages of about 3 KB, each with links to its children, its parent and the top."""
    for n in range(count):
        near = [0, n // FAN_OUT, *range(FAN_OUT * n + 1, min(FAN_OUT * (n + 1) + 1, count))]
        links = "".join(f'<li><a href="/{m}.html">Page {m}</a>' for m in near)
        prose = f"<p>Page {n} says the same few things, again and again, at some length.</p>" * 35
        (root / f"{n}.html").write_text(
            f"<title>Page {n}</title><nav><ul>{links}</ul></nav><main>{prose}</main>")


def at_scale(count):
    with stage() as (ketch, nginx):
        generate(nginx.root, count)
        os.sync()  # or the crawl would pay for writing the site out
        start, peak = time.monotonic(), 0
        process = ketch.start("crawl", "--depth=9", nginx.http + "/0.html",
                              stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, family_mib(process.pid))
            time.sleep(0.05)
        rate = count / (time.monotonic() - start)
        assert f"pages: {count}\n" in ketch.finish(process).err
        print(f"{count:7} pages: {rate:5.0f} a second, {peak:4.0f} MiB in all processes")
        return rate


def main():
    against_wget()
    small, large = at_scale(10_000), at_scale(100_000)
    print(f"the larger runs at {large / small:.0%} of the smaller's rate")
