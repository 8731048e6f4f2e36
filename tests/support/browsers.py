"""Debian's two browsers, and pages that only a browser can read."""

import glob
import json
from pathlib import Path

from support.program import ROOT, children, is_alive, status_of
from support.server import FILLER, Reply

SHELL, FULL = "chromium-headless-shell", "chromium"
ARTICLE = f"<main><h1>Built</h1><p>{FILLER}</p></main>"


def app(script, body=""):
    """A shell whose script may await, and may call show(html)."""
    return (f'<!DOCTYPE html><title>App</title><div id="app"></div>{body}<script type="module">'
            "const show = html => { document.getElementById('app').innerHTML = html; };"
            "const sleep = ms => new Promise(done => setTimeout(done, ms));"
            f"const text = (...given) => fetch(...given).then(r => r.text(), () => 'blocked');"
            f"{script}</script>")


def showing(html=ARTICLE):
    return app(f"show({json.dumps(html)})")


def script(source):
    return Reply(source, type="text/javascript")


def from_npm(path):
    file = ROOT / "build/npm/node_modules" / path
    assert file.exists(), f"{path} is not installed; run: make deps test"
    return script(file.read_bytes())


def descendants(pid):
    """Chromium starts processes from several of its threads."""
    found = []
    for listing in glob.glob(f"/proc/{pid}/task/*/children"):
        try:
            found += map(int, Path(listing).read_text().split())
        except OSError:
            pass
    return found + [later for child in found for later in descendants(child)]


def command_of(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    except OSError:
        return ""


def keeper_of(front):
    named = [pid for pid in children(front) if status_of(pid).get("Name") == "ketch-browser"]
    return next(filter(is_alive, named), None)


def chromium_of(front):
    """The first process of the browser."""
    return next(pid for pid in children(keeper_of(front)) if "--headless" in command_of(pid))
