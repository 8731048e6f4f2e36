"""Stands in for a worker once, and misbehaves. Every later start runs the real one."""

import array
import json
import os
import socket
import struct
import sys
import time
from pathlib import Path


def install(prefix, name, fault):
    path = Path(prefix) / "libexec/ketch" / name
    path.rename(f"{path}.real")
    path.write_text(f"#!{sys.executable}\nFAULT = {fault!r}\n{Path(__file__).read_text()}")
    path.chmod(0o755)


def frame(**fields):
    text = json.dumps(fields).encode()
    return struct.pack(">I", len(text)) + text


def lie(fault, reply):
    """Spoils an honest reply."""
    bulk = "body" if reply["type"] == "fetch_reply" else "markdown"
    return {
        "garbage": b"\0\0\0\x08garbage!",
        "oversized frame": b"\x7f\xff\xff\xff",
        "oversized body": frame(**reply, **{bulk: 1 << 40}),
        "large body": frame(**reply, **{bulk: 200 << 20}),
        "negative size": frame(**reply, **{bulk: -1}),
        "foreign id": frame(**reply | {"id": reply["id"] + 1000}),
        "wrong type": frame(type="pages_usage", id=reply["id"]),
        "unknown field": frame(**reply, surprise=1),
        "text for a number": frame(**reply, **{bulk: "5"}),
        "false cancellation": frame(type="failure", id=reply["id"], kind=6, message="stop"),
        "bad text": frame(**reply, **{bulk: 2}) + b"\xff\xfe",
        "metadata address": frame(**reply | {"address": "169.254.169.254"}),
        "half a frame": frame(**reply)[:10],
        "silence": b"",
    }[fault]


def main(fault):
    spent = Path(sys.argv[0] + ".spent")
    if spent.exists():
        os.execv(sys.argv[0] + ".real", sys.argv)
    spent.touch()
    version = 999 if fault == "another release" else 1
    os.write(1, frame(type="hello", id=0, protocol=version, seccomp=True, landlock_abi=1))
    if sys.argv[0].endswith("extract"):
        control = socket.socket(fileno=os.dup(0))
        _, ancillary, _, _ = control.recvmsg(256, 64)
        out, reply = array.array("i", ancillary[0][2])[1], dict(type="document", id=0)
    else:
        request = json.loads(os.read(0, struct.unpack(">I", os.read(0, 4))[0]))
        out, reply = 1, dict(type="fetch_reply", id=request["id"], status=200, address="127.0.0.1")
    os.write(out, lie(fault, reply))
    if fault != "half a frame":
        time.sleep(30)


if __name__ == "__main__":
    main(globals()["FAULT"])
