"""Bodies that are compressed oddly, labelled wrongly or cut short, and headers at their limits."""

import gzip
import random
import zlib

import brotli
import pytest
import zstandard

from support.pdfs import drawn
from support.server import FILLER, Reply, page, redirect

TEXT = " ".join(f"Plot {n * 7919} is let." for n in range(400))
PAGE = page(text=TEXT).encode()
HALF = len(PAGE) // 2
GZIP, BROTLI, ZSTD = gzip.compress(PAGE), brotli.compress(PAGE), zstandard.compress(PAGE)
MEMBERS = gzip.compress(PAGE[:HALF]) + gzip.compress(PAGE[HALF:])
FRAMES = zstandard.compress(PAGE[:HALF]) + zstandard.compress(PAGE[HALF:])
BARE = zlib.compress(PAGE)[2:-4]
COMMENT = b"\r\n<!-- cached -->"


def flushed_but_unfinished():
    packer = zlib.compressobj(wbits=31)
    return packer.compress(PAGE[:HALF]) + packer.flush(zlib.Z_SYNC_FLUSH)


WHOLE = {
    "a charset": ("UTF-8", PAGE), "none": ("none", PAGE), "blank": ("", PAGE),
    "known and unknown": ("identity, GZIP, binary", GZIP), "old name": ("x-gzip", GZIP),
    "gzip and a comment": ("gzip", GZIP + COMMENT), "gzip and zeros": ("gzip", GZIP + bytes(99)),
    "brotli and a comment": ("br", BROTLI + COMMENT),
    "zstd and a comment": ("zstd", ZSTD + COMMENT),
    "members": ("gzip", MEMBERS), "frames": ("zstd", FRAMES),
    "no trailer": ("gzip", GZIP[:-8]), "half a trailer": ("gzip", GZIP[:-3]),
    "zlib": ("deflate", zlib.compress(PAGE)), "no checksum": ("deflate", zlib.compress(PAGE)[:-4]),
    "bare deflate": ("deflate", BARE), "gzip as deflate": ("deflate", GZIP),
    "zlib as gzip": ("gzip", zlib.compress(PAGE)),
    "stacked": ("gzip, br", brotli.compress(GZIP)), "twice": ("gzip,gzip", gzip.compress(GZIP)),
    "labelled twice": ("gzip, gzip", GZIP),
    **{f"plain as {name}": (name, PAGE) for name in ("gzip", "deflate", "br", "zstd")},
}
CUT = {
    "gzip": ("gzip", GZIP[:len(GZIP) // 2]), "its last byte of data": ("gzip", GZIP[:-9]),
    "its header": ("gzip", GZIP[:5]), "its magic": ("gzip", GZIP[:1]),
    "a later member": ("gzip", MEMBERS[:-99]), "at a flush": ("gzip", flushed_but_unfinished()),
    "a later member's magic": ("gzip", GZIP + GZIP[:1]),
    "bare deflate": ("deflate", BARE[:-9]), "brotli": ("br", BROTLI[:-9]),
    "zstd": ("zstd", ZSTD[:-9]), "a later frame": ("zstd", FRAMES[:-9]),
    "inside a whole one": ("gzip, br", brotli.compress(GZIP[:-99])),
}


def scrape_all(ketch, site, cases, field):
    ketch.configure(retries=0)
    urls = [site.route(f"/{i}", Reply(body, headers={"Content-Encoding": coding}))
            for i, (coding, body) in enumerate(cases.values())]
    results = ketch.json("scrape", *urls, code=None)["results"]
    return {name: result.get(field) for name, result in zip(cases, results)}


def test_a_whole_body_is_read_however_it_is_labelled(ketch, site):
    assert scrape_all(ketch, site, WHOLE, "markdown") == dict.fromkeys(WHOLE, TEXT)


def test_a_stream_that_stops_early_is_an_error(ketch, site):
    errors = scrape_all(ketch, site, CUT, "error")
    assert [name for name, error in errors.items() if "stops short" not in str(error)] == []
    assert ketch.json("cache")["entries"] == 0


def test_so_is_a_damaged_one(ketch, site):
    stored = gzip.compress(PAGE, compresslevel=0)
    cases = {"checksum": ("gzip", stored.replace(b"Plot 7919", b"Plot 7918")),
             "noise": ("gzip", random.Random(1).randbytes(999))}
    for error in scrape_all(ketch, site, cases, "error").values():
        assert "Content-Encoding" in error


def test_a_bomb_in_layers_or_pieces_meets_the_limit(ketch, site):
    ketch.configure(max_bytes=2 << 20)
    cases = {"layers": ("gzip, gzip", gzip.compress(gzip.compress(b" " * (9 << 20)))),
             "members": ("gzip", gzip.compress(b" " * 99_999) * 99)}
    for error in scrape_all(ketch, site, cases, "error").values():
        assert "limit of 2 MiB" in error


def test_the_size_limit_is_exact_for_a_compressed_body(ketch, site):
    url = site.route("/a", Reply(GZIP, headers={"Content-Encoding": "gzip"}))
    ketch("scrape", url, env={"KETCH_MAX_BYTES": str(len(PAGE) - 1)}, code=4)
    ketch("scrape", url, env={"KETCH_MAX_BYTES": str(len(PAGE))})


def test_the_later_of_two_types_counts(ketch, site):
    reply = Reply(PAGE, type="image/png", headers={"content-type": "text/html"})
    assert ketch.json("scrape", site.route("/a", reply))["markdown"] == TEXT


def test_a_folded_header_is_one_header(ketch, site):
    reply = Reply(page(text="Привет").encode("koi8-r"), type="text/html;\r\n charset=KOI8-R")
    assert ketch.json("scrape", site.route("/a", reply))["markdown"] == "Привет"


@pytest.mark.parametrize("lines, size, fits", [
    (3, 99_000, True), (4, 99_000, False), (1, 110_000, False), (250, 1, True), (260, 1, False)])
def test_the_limits_on_headers_are_the_stated_ones(ketch, site, lines, size, fits):
    url = site.route("/a", Reply(PAGE, headers={f"X-{i}": "y" * size for i in range(lines)}))
    result = ketch("scrape", url, code=0 if fits else 4)
    assert fits or "limit of 300 KiB, 256 lines or 100 KiB a line" in result.error


def test_cookies_do_not_count_as_lines(ketch, site):
    cookies = {"Set-Cookie": "\r\nSet-Cookie: ".join(f"c{i}=1" for i in range(2000))}
    moved = redirect(site.route("/b", Reply(PAGE, headers=cookies)))
    moved.headers |= cookies
    assert ketch.json("scrape", site.route("/a", moved))["markdown"] == TEXT


@pytest.mark.parametrize("junk, kind", [
    (b"\xef\xbb\xbf\r\n", "text/html"), (b"<br><b>Warning</b>: in line 3\n", "application/pdf"),
    (b"Notice: undefined index\n", "application/octet-stream")])
def test_a_pdf_after_some_junk_is_a_pdf(ketch, site, junk, kind):
    url = site.route("/a", Reply(junk + drawn([FILLER]), type=kind))
    assert ketch.json("scrape", url)["markdown"].endswith(FILLER)


@pytest.mark.parametrize("kind", ["application/pdf", "text/html"])
def test_a_page_that_quotes_the_signature_is_not(ketch, site, kind):
    text = "A PDF begins with %PDF-1.7 and a line end."
    url = site.route("/a", Reply(page(text=text), type=kind))
    assert ketch.json("scrape", url)["markdown"] == text


def test_a_body_of_endless_empty_frames_fails_alone(ketch, site):
    frame = b"\x28\xb5\x2f\xfd\x00\x88\x01\x00\x00"  # no content, and a window of 128 MiB
    slow = Reply(gzip.compress(frame * 2_000_000), headers={"Content-Encoding": "zstd, gzip"})
    results = ketch.json("scrape", site.route("/slow", slow), site.route("/a", page()))["results"]
    assert "limit of 1 s to unpack" in results[0]["error"] and results[1]["title"] == "Title"
    assert site.paths.count("/slow") == 1
