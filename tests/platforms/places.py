"""Where the release lies, and the systems that it is run in."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.program import Ketch

HERE = Path(__file__).parent
RELEASE = Path(os.environ["KETCH_RELEASE"])
CACHE = Path(os.environ.get("KETCH_BUILD_CACHE", ""))
MACHINE = os.uname().machine


def needs(place):
    return pytest.mark.skipif(place not in os.environ.get("KETCH_PLACES", "").split(),
                              reason=f"PLACES lacks {place}")


def released(pattern):
    [path] = RELEASE.glob(pattern)
    return path


def unpack(arch, folder):
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-xf", released(f"ketch-*-linux-{arch}.tar.gz"), "-C", folder,
                    "--strip-components=1"], check=True)
    return folder


def empty_root(folder):
    for name in "dev", "home", "opt", "proc":
        (folder / name).mkdir(parents=True)
    return folder


class Rooted(Ketch):
    """The ketch of a prefix, in another root."""

    def __init__(self, home, prefix, root):
        super().__init__(home, prefix)
        self.root = root
        self.env["HOME"] = "/home"
        self.command = [HERE / "enter.sh", root, prefix, home, "/opt/bin/ketch"]


class UnderGvisor(Rooted):
    def start(self, *args, env=None, **options):
        bundle = self.root.parent
        variables = [f"{name}={value}" for name, value in (self.env | (env or {})).items()]
        (bundle / "config.json").write_text(json.dumps({
            "ociVersion": "1.0.0", "root": {"path": str(self.root), "readonly": True},
            "process": {"args": ["/opt/bin/ketch", *map(str, args)], "cwd": "/home",
                        "env": variables, "user": {"uid": 0, "gid": 0}},
            "mounts": [{"destination": inside, "source": str(outside), "type": "bind"}
                       for inside, outside in (("/opt", self.prefix), ("/home", self.home))]}))
        # A runtime changes the owner of its stdio, so that must be nothing but pipes.
        return subprocess.Popen(
            ["runsc", f"--root={bundle}/state", "--network=host", "--ignore-cgroups", "run",
             f"--bundle={bundle}", f"ketch-{os.getpid()}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
