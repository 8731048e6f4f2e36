"""A file under --out appears whole, or not at all."""

import ctypes
import os
import struct

from support.server import page

IN_CREATE = 0x100


def names_created_in(folder, action):
    libc = ctypes.CDLL(None)
    with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb") as watch:
        libc.inotify_add_watch(watch.fileno(), bytes(folder), IN_CREATE)
        action()
        events, names = watch.read(), []
    while events:
        end = 16 + struct.unpack_from("I", events, 12)[0]
        names.append(events[16:end].rstrip(b"\0").decode())
        events = events[end:]
    return names


def test_a_new_file_never_has_another_name_and_a_stray_one_is_removed(ketch, site):
    def crawl(title):
        ketch("crawl", "--no-cache", "--out=out", site.route("/a", page(title)))

    folder = ketch.home / "out" / site.url.split("//")[1].replace(":", "+")
    folder.mkdir(parents=True)
    assert names_created_in(folder, lambda: crawl("Old")) == ["a.md"]
    (folder / "a.md.ketch~").write_text("What a kill left")
    crawl("New")
    assert os.listdir(folder) == ["a.md"] and "New" in (folder / "a.md").read_text()
