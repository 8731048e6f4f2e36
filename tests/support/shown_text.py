"""What Chromium shows of a page, with scripts off and no network."""

import json
import os
import subprocess
import tempfile
from contextlib import contextmanager

from support.browsers import SHELL

FLAGS = ["--disable-gpu", "--log-level=3", "--window-size=1280,900", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND", *["--no-sandbox"] * (os.geteuid() == 0)]
# Closed details are a click away, and ketch keeps them.
READ = """for (const box of document.querySelectorAll('details')) box.open = true;
          document.body.innerText"""


class Viewer:
    def __init__(self, process):
        self.process, self.unread, self.last_id = process, b"", 0

    def call(self, method, session=None, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params}
        command.update({"sessionId": session} if session else {})
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read1()
                assert more, "Chromium has stopped"
                self.unread += more
            message, _, self.unread = self.unread.partition(b"\0")
            reply = json.loads(message)
            if reply.get("id") == self.last_id:
                return reply.get("result", {})

    def read(self, html, script=READ):
        """The script's value in a new tab that shows the page, or None if it has none."""
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        session = self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        self.call("Emulation.setScriptExecutionDisabled", session, value=True)
        self.call("Network.enable", session)
        self.call("Network.setBlockedURLs", session, urls=["*"])
        self.call("Page.setDocumentContent", session, frameId=tab, html=html)
        reply = self.call("Runtime.evaluate", session, expression=script, returnByValue=True)
        self.call("Target.closeTarget", targetId=tab)
        return reply.get("result", {}).get("value")


@contextmanager
def viewer():
    with tempfile.TemporaryDirectory() as profile:
        # DevTools reads descriptor 3, and writes 4.
        process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", f"/usr/lib/chromium/{SHELL}", *FLAGS,
             f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            yield Viewer(process)
        finally:
            process.communicate()
