"""HTTP as real servers speak it, and as broken and hostile ones do."""

import base64
import gzip
import itertools
import re
import shutil
import socket
import socketserver
import subprocess
import threading
import time

import brotli
import pytest
import zstandard

from support.marks import needs_names, needs_sandbox
from support.network import PROXY_PASSWORD, proxy
from support.program import status_of, wait_until, worker
from support.server import FILLER, Reply, page, redirect

CODINGS = {"gzip": gzip.compress, "br": lambda data: brotli.compress(data, quality=1),
           "zstd": zstandard.compress}


@pytest.fixture
def published(nginx, request):
    """The path of a page that nginx serves to this test alone."""
    name = re.sub(r"\W", "_", request.node.name) + ".html"
    (nginx.root / name).write_text(page("From nginx"))
    return "/" + name


def test_a_batch_shares_one_http2_connection(ketch, nginx, published):
    ketch.configure(ca_bundle=str(nginx.certificate))
    results = ketch.json("scrape", *(f"{nginx.https}/gzip{published}?{i}" for i in range(8)))
    assert [r["markdown"] for r in results["results"]] == [FILLER] * 8
    log = nginx.log(8, published)
    assert {line[0] for line in log} == {"HTTP/2.0"} and len({line[1] for line in log}) == 1


def test_certificates_are_checked(ketch, nginx, published):
    assert "ca_bundle" in ketch("scrape", nginx.https + published, code=4).error
    ketch.configure(ca_bundle=str(nginx.certificate))
    wrong_name = nginx.https.replace("localhost", "127.0.0.1") + published
    assert "certificate subject name" in ketch("scrape", wrong_name, code=4).error
    for unusable in ("/no/such/file", __file__):
        ketch.configure(ca_bundle=unusable)
        assert "ca_bundle" in ketch("scrape", nginx.https + published, code=5).error


def test_https_is_not_downgraded_even_from_the_cache(ketch, nginx, published):
    ketch.configure(ca_bundle=str(nginx.certificate), private_hosts="allow")
    url = f"{nginx.https}/to-http{published}"
    allowed = ketch.json("scrape", url, env={"KETCH_ALLOW_DOWNGRADE": "true"})
    assert allowed["final_url"] == nginx.http + published
    for flags in ([], ["--offline"]):
        assert "allow_downgrade" in ketch("scrape", *flags, url, code=5).error


def test_nginx_revalidates(ketch, nginx, published):
    ketch.configure(cache_ttl="0")
    assert [ketch.json("scrape", nginx.http + published)["cached"] for _ in "ab"] == [False, True]
    assert [line[2] for line in nginx.log(2, published)] == ["200", "304"]


@pytest.mark.parametrize("coding", CODINGS)
def test_compressed_pages_are_read_and_bombs_are_not(ketch, site, coding):
    def compressed(data):
        return Reply(CODINGS[coding](data), headers={"Content-Encoding": coding})

    url = site.route("/a", compressed(page().encode()))
    assert ketch.json("scrape", url)["markdown"] == FILLER
    assert coding in site.requests[0].headers["Accept-Encoding"]
    bomb = site.route("/bomb", compressed(b" " * (100 << 20)))
    assert "limit of 20 MiB" in ketch("scrape", bomb, code=4).error


@needs_sandbox
def test_an_endless_reply_ends_in_bounded_memory(ketch, site):
    endless = site.route("/endless", Reply(itertools.repeat(b"<p>more" * 10_000)))
    front = ketch.start("scrape", "--json", "--concurrency=1", endless,
                        site.route("/held", site.held(page())))
    wait_until(lambda: "/held" in site.paths)
    for pid in (front.pid, worker(front.pid, "ketch-fetch")):
        assert int(status_of(pid)["VmHWM"].split()[0]) < 64 * 1024
    site.release()
    assert "raise config max_bytes" in ketch.finish(front).json["results"][0]["error"]


def test_the_size_limit_is_exact(ketch, site):
    url, size = site.route("/a", page()), len(page())
    ketch("scrape", url, env={"KETCH_MAX_BYTES": str(size - 1)}, code=4)
    ketch("scrape", url, env={"KETCH_MAX_BYTES": str(size)})


def test_a_stalled_request_exits_4_and_a_command_timeout_6(ketch, site):
    def trickle():
        while not site.released.is_set():
            yield b"x"
            time.sleep(0.02)

    for url in (site.route("/stalled", site.held()), site.route("/trickle", Reply(trickle()))):
        stalled = ketch("scrape", url, env={"KETCH_REQUEST_TIMEOUT": "300ms"}, code=4)
        assert "timed out after 300ms; config request_timeout" in stalled.error
    cancelled = ketch("scrape", "--json", "--timeout=200ms", site.url + "/stalled", code=6)
    assert cancelled.json["error"]["kind"] == "cancelled" and "--timeout" in cancelled.error


def test_ten_redirects_are_followed_and_no_more(ketch, site):
    for i, status in zip(range(11), itertools.cycle([301, 302, 303, 307, 308])):
        site.route(f"/{i}", redirect(f"/{i + 1}", status))
    site.route("/11", page("End"))
    assert ketch.json("scrape", site.url + "/1")["title"] == "End"
    assert "10 redirects" in ketch("scrape", site.url + "/0", code=4).error
    assert "loop" in ketch("scrape", site.route("/loop", redirect("/loop")), code=4).error


def test_odd_redirects(ketch, site):
    site.route("/caf%C3%A9%20noir", page("Found"))
    raw_bytes = site.route("/a", redirect("/café noir".encode().decode("latin1")))
    endless = site.route("/b", Reply(itertools.repeat(b"x" * 9999), 302, headers={"Location": "a"}))
    assert [ketch.json("scrape", url)["title"] for url in (raw_bytes, endless)] == ["Found"] * 2
    to_file = site.route("/c", redirect("file:///etc/passwd"))
    assert "invalid URL" in ketch("scrape", to_file, code=4).error
    assert "HTTP 302" in ketch("scrape", site.route("/d", Reply(status=302)), code=4).error


@pytest.mark.parametrize("wire", [
    b"", b"not HTTP at all\r\n\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>cut short",
    b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n",
    b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip at all",
    b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 9999, b"HTTP/1.1 100 Continue\r\n\r\n" * 99999,
    b"HTTP/1.1 304 Not Modified\r\n\r\n", b"HTTP/1.1 204 No Content\r\n\r\n",
], ids=lambda wire: repr(wire[:48]))
def test_a_broken_reply_exits_4_and_is_not_cached(ketch, wire):
    ketch.configure(retries=0)

    def answer():
        with listener.accept()[0] as connection:
            connection.recv(9999)
            connection.send(wire)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        assert "ketch-fetch" not in ketch("scrape", url, code=4).error
    assert ketch.json("cache")["entries"] == 0


def test_the_declared_charset_and_type_decide(ketch, site):
    russian = Reply(page(text="Привет, мир").encode("koi8-r"), type="text/html; charset=KOI8-R")
    assert ketch.json("scrape", site.route("/a", russian))["markdown"] == "Привет, мир"
    assert site.requests[0].headers["Accept"].startswith("text/markdown")
    image = site.route("/b", Reply(b"\x89PNG\r\n\x1a\n", type="image/png"))
    assert "image/png" in ketch("scrape", image, code=2).error


def test_a_password_in_a_url_is_used_but_neither_shown_nor_passed_on(ketch, site, serve):
    other = serve()
    site.route("/a", redirect("/b"))
    site.route("/b", redirect(other.route("/c", page())))
    url = site.url.replace("//", "//me:p%40ss@") + "/a"
    result = ketch("scrape", "--json", "--allow-private-hosts", url, url + "/gone")
    basic = "Basic " + base64.b64encode(b"me:p@ss").decode()
    assert {r.headers["Authorization"] for r in site.requests} == {basic}
    assert other.requests[0].headers["Authorization"] is None
    assert "p%40ss" not in result.out + result.err + ketch.cache_path.read_text("latin1")


@pytest.mark.parametrize("password", ["open/sesame", "open#sesame", "open?ses@me"])
def test_nor_is_one_that_spoils_its_url(ketch, password):
    error = ketch("scrape", f"http://me:{password}@localhost/a", code=2).error
    assert error.startswith('invalid URL "http://me:xxxxx@localhost/a"')


@needs_names
def test_names(ketch, site, serve):
    site.route("/a", page("Found"))
    assert ketch.json("scrape", f"HTTP://Bücher.test:{site.port}/a")["title"] == "Found"
    assert site.requests[0].headers["Host"] == f"xn--bcher-kva.test:{site.port}"
    assert "no such host" in ketch("scrape", "http://absent.test/a", code=4).error
    assert ketch.json("scrape", serve("::1").route("/a", page("Six")))["title"] == "Six"


class SlowResolver(socketserver.BaseRequestHandler):
    """Says after a while that every name is at 127.0.0.1 and ::1."""

    def handle(self):
        query, sender = self.request
        kind = query[-4:-2]
        address = b"\x7f\0\0\1" if kind == b"\0\1" else bytes(15) + b"\1"
        answer = b"\xc0\x0c" + kind + b"\0\1\0\0\0\x3c\0" + bytes([len(address)]) + address
        time.sleep(0.3)
        sender.sendto(query[:2] + b"\x81\x80\0\1\0\1\0\0\0\0" + query[12:] + answer,
                      self.client_address)


def mount_for(ketch, source, target):
    """From now on ketch, and nothing else, finds `source` at `target`."""
    script = 'mount --bind "$1" "$2" && shift 2 && exec "$@"'
    ketch.command[:0] = ["unshare", "--mount", "sh", "-c", script, "sh", str(source), target]


@needs_names
@pytest.mark.parametrize("address, count, spare", [
    ("127.0.0.54", 24, ""), ("127.0.0.55", 2, "nameserver fe80::1%lo")])
def test_names_from_a_resolver(ketch, site, tmp_path, address, count, spare):
    (tmp_path / "resolv.conf").write_text(f"nameserver {address}\n{spare}\n")
    mount_for(ketch, tmp_path / "resolv.conf", "/etc/resolv.conf")
    site.route("/a", page("Found"))
    urls = [f"http://host{i}.test:{site.port}/a" for i in range(count)]
    with socketserver.ThreadingUDPServer((address, 53), SlowResolver) as resolver:
        threading.Thread(target=resolver.serve_forever, args=(0.01,), daemon=True).start()
        results = ketch.json("scrape", f"--concurrency={count}", *urls)["results"]
        resolver.shutdown()
    assert [r.get("error", r["title"]) for r in results] == ["Found"] * count


@needs_names
def test_the_authorities_of_the_system_are_trusted(ketch, nginx, published, tmp_path):
    (tmp_path / "certs").mkdir()
    shutil.copy(nginx.certificate, tmp_path / "certs/ca-certificates.crt")
    subprocess.run(["openssl", "rehash", tmp_path / "certs"], check=True)
    mount_for(ketch, tmp_path / "certs", "/etc/ssl/certs")
    assert ketch.json("scrape", nginx.https + published)["title"] == "From nginx"


@needs_names
@pytest.mark.parametrize("variables, proxied", [
    ({"HTTP_PROXY": "{}"}, True), ({"http_proxy": "{bare}"}, True), ({"ALL_PROXY": "{}"}, True),
    ({"HTTPS_PROXY": "{}"}, False),
    ({"HTTP_PROXY": "{}", "NO_PROXY": "*"}, False),
    ({"HTTP_PROXY": "{}", "no_proxy": "x.test, .SITE.test"}, False),
    ({"HTTP_PROXY": "{}", "NO_PROXY": "site.test:{port}"}, False),
    ({"HTTP_PROXY": "{}", "NO_PROXY": "site.test:1,ite.test,10.0.0.0/8"}, True),
])
def test_proxy_variables(ketch, site, serve, variables, proxied):
    proxy = serve()
    proxy.route("/a", page("Proxied"))
    site.route("/a", page("Direct"))
    env = {name: value.format(proxy.url, bare=proxy.url[7:], port=site.port)
           for name, value in variables.items()}
    urls = f"http://www.site.test:{site.port}/a", site.url + "/a"
    results = ketch.json("scrape", *urls, env=env)["results"]
    assert [r["title"] for r in results] == ["Proxied" if proxied else "Direct", "Direct"]


@needs_names
@pytest.mark.parametrize("scheme", ["http", "socks5h"])
def test_https_through_a_real_proxy(ketch, nginx, published, tmp_path, scheme):
    ketch.configure(ca_bundle=str(nginx.certificate))
    url = nginx.https.replace("localhost", "site.test") + published
    with proxy(scheme, tmp_path) as right:
        wrong = right.replace("me:", "me:not-")
        refusal = ketch("scrape", url, env={"HTTPS_PROXY": wrong}, code=4).error
        assert "through the proxy" in refusal and PROXY_PASSWORD not in refusal
        assert ketch.json("scrape", url, env={"HTTPS_PROXY": right})["title"] == "From nginx"


@needs_names
def test_a_socks_proxy_is_given_names_to_judge(ketch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        env = {"ALL_PROXY": f"socks5://127.0.0.1:{listener.getsockname()[1]}"}
        front = ketch.start("scrape", "http://site.test/a", env=env)
        with listener.accept()[0] as connection:
            connection.recv(99)
            connection.send(b"\5\0")
            assert connection.recv(99) == b"\5\1\0\3\x09site.test\0\x50"
    ketch.finish(front, code=4)


def test_a_bad_proxy_variable_is_named_but_not_shown(ketch, site):
    error = ketch("scrape", site.url, env={"HTTPS_PROXY": "ftp://me:pw@localhost"}, code=5).error
    assert "HTTPS_PROXY" in error and "pw" not in error


def test_a_page_cached_through_a_proxy_serves_no_direct_request(ketch, site, serve):
    proxy = serve()
    proxy.route("/a", page("Proxied"))
    url = f"http://hidden.test:{site.port}/a"
    ketch("scrape", url, env={"HTTP_PROXY": proxy.url})
    assert ketch.json("scrape", url, env={"HTTP_PROXY": proxy.url})["cached"]
    assert "through a proxy" in ketch("scrape", "--offline", url, code=3).error


def test_an_echoed_password_is_redacted(ketch, site):
    password = "open-sesame-0123"
    site.route("/a", lambda request: page(text=f"{request.headers['Authorization']} {password}"))
    body = ketch("scrape", f"http://me:{password}@127.0.0.1:{site.port}/a").body
    assert body.replace("\\", "") == "Basic [redacted] [redacted]\n"


def test_a_configured_header_that_is_no_secret_is_left_in_pages(ketch, site):
    ketch.configure(http_headers={site.url: {"Accept": "application/json"}})
    url = site.route("/a", page(text="application/json"))
    assert ketch("scrape", url).body == "application/json\n"
