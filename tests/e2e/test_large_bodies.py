"""Many large pages at once: they take turns in a budget of memory, and none fails for waiting."""

import gzip
import json
import time

import pytest

from support.marks import needs_sandbox
from support.program import status_of, wait_until, worker
from support.server import FILLER, Reply, page


def padded(mebibytes):
    return page().replace("<h1>", f"<!--{'x' * (mebibytes << 20)}--><h1>").encode()


@needs_sandbox
@pytest.mark.parametrize("way", ["{0.http}", "{0.https}"], ids=["http1", "http2"])
def test_memory_is_bounded_and_every_request_is_logged(ketch, nginx, site, tmp_path, way):
    name, log = f"large-{tmp_path.name}.html", tmp_path / "audit.log"
    (nginx.root / name).write_bytes(padded(18))
    ketch.configure(ca_bundle=str(nginx.certificate), retries=0, audit_log=str(log))
    urls = [f"{way.format(nginx)}/{name}?{i}" for i in range(24)]
    front = ketch.start("scrape", "--json", "--no-cache", "--concurrency=25", *urls,
                        site.route("/held", site.held(page())))
    wait_until(lambda: log.exists() and log.read_text().count('"status":200') == len(urls))
    for pid in (front.pid, worker(front.pid, "ketch-fetch")):
        assert int(status_of(pid)["VmHWM"].split()[0]) < 300 * 1024
    site.release()
    assert [r["markdown"] for r in ketch.finish(front).json["results"]] == [FILLER] * 25
    ends = [entry for entry in map(json.loads, log.read_text().splitlines())
            if name in entry["url"] and "duration_ms" in entry]
    assert len(nginx.log(len(ends), name)) == len(ends)


def test_waiting_for_room_uses_up_no_time_limit(ketch, site):
    def hog():
        yield padded(2)
        site.released.wait()

    def later(reply):
        return lambda request: time.sleep(0.1) or reply

    # Each hog takes all the room, until it times out.
    ketch.configure(max_bytes=128 << 20, request_timeout="1s", retries=0)
    packed = Reply(gzip.compress(padded(2)), headers={"Content-Encoding": "gzip"})
    hogs = [site.route(f"/hog{i}", Reply(hog(), headers={"Content-Length": 128 << 20}))
            for i in range(3)]
    others = [site.route("/plain", later(padded(2))), site.route("/packed", later(packed)),
              site.route("/unframed", lambda request: time.sleep(0.1) or Reply(iter([padded(2)])))]
    results = ketch.json("scrape", "--concurrency=6", *hogs, *others)["results"]
    assert all("timed out" in result["error"] for result in results[:3])
    assert [result.get("error") or result["markdown"] for result in results[3:]] == [FILLER] * 3
    assert site.paths.count("/plain") == site.paths.count("/packed") == 1
