"""A page that Chromium has printed, with its tags, reads as the page does."""

import os
import subprocess

from support.browsers import SHELL
from support.markdown import convert

PAGE = """<!doctype html><meta charset="utf-8"><body style="font-family: DejaVu Sans">
<p>The harbour board met on Monday to decide how the old swing bridge should be repaired, and agreed
that the <b>work can start</b> in spring. See <a href="https://example.com/plan">the plan</a>, and
run <code style="font-family: DejaVu Sans Mono">lift</code>. It took 10<sup>6</sup> people at
<s>14.00</s> 11.50.</p>
<h3 style="font: inherit">Terms that only tags call a heading</h3>
<table cellpadding="4"><tr><th align="left">Term<th align="left">Meaning
<tr><td>bearing<td>the part on which the deck turns, which is made of bronze and is replaced about
once in forty years<tr><td>deck<td>the roadway<tr><td>fender<td></table>
<ol><li>Close the road.<li>Lift the deck.<ul><li>Check the crane<li>Check the tide</ul></ol>
"""


def test_a_printed_page(ketch, tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    subprocess.run([f"/usr/lib/chromium/{SHELL}", *["--no-sandbox"] * (os.geteuid() == 0),
                    "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path}/profile",
                    "--no-pdf-header-footer", f"--print-to-pdf={tmp_path}/page.pdf",
                    tmp_path / "page.html"], capture_output=True, check=True)
    printed = ketch.json("extract", tmp_path / "page.pdf")["markdown"]
    assert printed == "<!-- page 1 -->\n\n" + convert(ketch, PAGE)
