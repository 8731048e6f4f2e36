"""What a generator is to the tests, and how its site is built."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from generators.reading import Reading
from support.program import ROOT

SITES = ROOT / "build/generators"
NODE_MODULES = ROOT / "build/npm/node_modules"
CONDA_PROGRAMS = ROOT / "build/conda/bin"


@dataclass
class Reference:
    """A page of API entries."""
    path: str
    phrases: list  # which the page says in this order
    entries: list = ()  # each a heading, and a phrase that stands under it


@dataclass
class Tool:
    name: str
    program: Path  # the file whose absence means that the tool is not installed
    files: dict  # its input, by path
    command: str  # a script that turns those into the folder "site"
    syntax: type = None  # in which it is given source.PAGES
    paths: dict = field(default_factory=dict)  # where those pages are in the site
    reading: type = Reading  # what they mean once the tool has had its way
    reference: Reference = None
    needs_browser: bool = False
    title: str = "{title}"  # that it gives a page, of the source's name and title
    preamble: str = ""  # what it shows between the title and the source's text

    def fingerprint(self):
        installed = self.program.stat()
        return hashlib.sha256(repr((self.files, self.command, installed.st_size,
                                    installed.st_mtime)).encode()).hexdigest()

    def build(self):
        """Returns the site's folder. It is built again only if the input or the tool is new."""
        assert self.program.exists(), f"{self.program} is missing; run: make deps test-generators"
        folder = SITES / self.name
        folder.parent.mkdir(parents=True, exist_ok=True)
        stamp = folder / "fingerprint"
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not stamp.exists() or stamp.read_text() != self.fingerprint():
                self.run_in(folder)
                stamp.write_text(self.fingerprint())
        return folder / "site"

    def run_in(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        environment = {"PATH": f"{self.program.parent}:{os.environ['PATH']}", "HOME": str(folder),
                       "LANG": "C.UTF-8", "NODE_MODULES": str(NODE_MODULES)}
        run = subprocess.run(["sh", "-ec", self.command], cwd=folder, env=environment, text=True,
                             stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
        assert run.returncode == 0, f"{self.name} failed in {folder}:\n{run.stdout}"


def paths(pattern, index="index.html"):
    return {"index": index, "guide": pattern.format("guide"), "fares": pattern.format("fares")}
