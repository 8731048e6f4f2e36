"""An HTTP relay on loopback that fails a seeded share of the requests, each in one of many ways."""

import random
import re
import socket
import socketserver
import struct
import threading
from collections import Counter
from http.client import HTTPConnection

FAULTS = ["reset", "stall", "cut", "silence", 429, 502, 503]


class Handler(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        upstream = HTTPConnection(self.server.upstream)
        try:
            while (line := self.rfile.readline()) and self.relay(line.split()[1].decode(),
                                                                 upstream):
                pass
        finally:
            upstream.close()

    def relay(self, target, upstream):
        """False once the connection is of no more use."""
        while self.rfile.readline().strip():
            pass
        fault = self.server.fault_for(target)
        if isinstance(fault, int):
            pause = "Retry-After: 0\r\n" if fault == 429 else ""
            self.wfile.write(f"HTTP/1.1 {fault} No\r\n{pause}Content-Length: 0\r\n\r\n".encode())
            return True
        upstream.request("GET", target, headers={"Host": self.server.address})
        reply = upstream.getresponse()
        head = f"HTTP/1.1 {reply.status} X\r\n" + "".join(f"{k}: {v}\r\n" for k,
                                                          v in reply.getheaders())
        head = re.sub(r"(?<=Location: )http://[^/]+", self.server.url, head)
        whole = (head + "\r\n").encode() + reply.read()
        self.wfile.write({None: whole, "stall": whole[:-20], "cut": whole[:-20]}.get(fault, b""))
        if fault in ("stall", "silence"):
            self.rfile.read()
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        return fault is None


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads, block_on_close, request_queue_size = True, False, 256

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.address = upstream, f"127.0.0.1:{self.server_address[1]}"
        self.url = "http://" + self.address
        self.seed, self.share, self.is_down = 0, 0, False
        self.tries, self.faults = Counter(), Counter()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fault_for(self, target):
        """It depends on the seed, the URL and the try, and not on the order of the requests."""
        self.tries[target] += 1
        dice = random.Random(f"{self.seed} {target} {self.tries[target]}")
        fault = "reset" if self.is_down else dice.choice(
            FAULTS) if dice.random() < self.share else None
        self.faults[fault] += 1
        return fault

    def handle_error(self, request, address):
        pass

    def __exit__(self, *ignored):
        self.shutdown()
        self.server_close()
