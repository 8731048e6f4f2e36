"""Pages that have no text, and images, with and without the real tesseract."""

import io
import shutil

import pytest
from PIL import Image

from support.marks import needs_sandbox
from support.pdfs import Paper, Sheet, picture_of_a_page, scanned
from support.server import Reply

LEDGER = "| Item | Debit | Credit |\n| --- | --- | --- |\n| Rent | 900 | |\n| Cider | | 750 |"
TEXT = f"{Sheet.PROSE}\n\n{LEDGER}"
ROWS = [["Item", "Region", "Debit", "Credit"], ["Rent", "North", "900", "12"],
        ["Cider", "South", "56", "750"], ["Apples", "East", "1,200", "88"]]
RULED = "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 4, *ROWS[1:]])


@pytest.fixture(scope="module")
def picture():
    return picture_of_a_page()


def saved(picture, kind, **options):
    out = io.BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()


def false_tesseract(folder, command):
    """Returns the environment in which ketch finds it."""
    script = folder / "tesseract"
    script.write_text(f"#!/bin/sh\n{command}\n")
    script.chmod(0o755)
    return {"PATH": str(folder)}


def test_without_ocr_a_warning_names_the_pages_and_the_remedy(ketch, picture):
    page = ketch.json("extract", stdin=scanned(picture, "One.", None, "", None))
    assert page["warnings"] == ["pages 2, 4: no text to read, as in a scan; install tesseract, "
                                "and set config ocr to auto or pass --ocr"]
    assert "--ocr" in ketch("extract", stdin=scanned(picture, None), code=5).error
    assert "config ocr" in ketch("extract", stdin=saved(picture, "PNG"), code=2).error


def test_only_the_scanned_pages_are_read_and_they_are_marked(ketch, site, picture):
    url = site.route("/a", Reply(scanned(picture, "One.", None, "Three."), type="application/pdf"))
    assert "ocr_pages" not in ketch.json("scrape", url)
    for cached in False, True:
        page = ketch.json("scrape", "--ocr", url)
        assert (page["ocr_pages"], page["cached"], page.get("warnings")) == ([2], cached, None)
        assert page["markdown"] == (
            f"<!-- page 1 -->\n\nOne.\n\n<!-- page 2 --><!-- read by OCR -->\n\n{TEXT}\n\n"
            "<!-- page 3 -->\n\nThree.")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_images(ketch, picture, kind):
    ketch.configure(ocr="auto")
    page = ketch.json("extract", stdin=saved(picture, kind))
    assert page["markdown"] == f"<!-- page 1 --><!-- read by OCR -->\n\n{TEXT}"


def ruled_ledger(sentence, width, height, thickness, dpi=200):
    sheet = Paper()
    sheet.text(72, 60, sentence, size=11)
    sheet.cells(97 + height, ROWS, lefts=range(78, 78 + 4 * width, width), size=11, step=height)
    sheet.canvas.setLineWidth(thickness)
    for i in range(5):
        sheet.line(72 + width * i, 100, 72 + width * i, 100 + 4 * height)
        sheet.line(72, 100 + height * i, 72 + 4 * width, 100 + height * i)
    return sheet.picture(dpi)


def test_a_rule_is_not_read_as_a_bar(ketch):
    sentence = "Run cat notes | sort to see the ledger of the orchard."
    page = ketch.json("extract", "--ocr", stdin=saved(ruled_ledger(sentence, 50, 14, 0.6), "PNG"))
    assert page["markdown"].split("\n\n")[1:] == [sentence, RULED]


def test_a_rule_is_not_followed_into_the_text(ketch, picture, tmp_path):
    """tesseract joins a rule to an "l" above it only in some typefaces, so a script stands in."""
    def entry(level, left=0, top=0, width=0, height=0, text=""):
        return f"{level}\t1\t1\t1\t1\t1\t{left}\t{top}\t{width}\t{height}\t95\t{text}\n"

    def line(top, lefts, words):
        return entry(4) + "".join(entry(5, left, top, 15 * len(word), 24, word)
                                  for left, word in zip(lefts, words))

    table = entry(1, 0, 0, 1600, 700) + line(140, (515, 560, 620), ("In", "the", "ledger."))
    for i, row in enumerate(ROWS):
        table += line(288 + 40 * i, range(215, 775, 140), row)
    for i, top in enumerate((280, 280, 280, 140, 280)):
        table += entry(5, 200 + 140 * i, top, 2, 440 - top) + entry(5, 200, 280 + 40 * i, 560, 2)
    env = false_tesseract(tmp_path, f"printf %s '{table}'")
    page = ketch.json("extract", "--ocr", stdin=saved(picture, "PNG"), env=env)
    assert page["markdown"].split("\n\n")[1:] == ["In the ledger.", RULED]


@pytest.mark.parametrize("kind, stated, degrees",
                         [("PNG", {}, 0), ("PNG", {}, -1), ("JPEG", {"dpi": (72, 72)}, 0.5)])
def test_a_ruled_table_is_read_whatever_resolution_an_image_states(ketch, kind, stated, degrees):
    scan = ruled_ledger(Sheet.PROSE, 110, 22, 1).rotate(degrees, Image.BICUBIC, fillcolor=255)
    page = ketch.json("extract", "--ocr", stdin=saved(scan, kind, **stated))
    assert (page["markdown"].split("\n\n")[-1], page.get("warnings")) == (RULED, None)


@pytest.mark.parametrize("sentence", ["The ledger of the orchard.", ""])
def test_a_fine_scan_keeps_its_table(ketch, sentence):
    scan = ruled_ledger(sentence, 110, 22, 1, dpi=600)
    page = ketch.json("extract", "--ocr", stdin=saved(scan, "PNG"))
    assert (page["markdown"].split("\n\n")[-1], page.get("warnings")) == (RULED, None)


def test_a_warning_names_a_page_with_a_part_that_was_not_read(ketch, picture):
    illustrated = picture.copy()
    illustrated.paste(Image.effect_mandelbrot((400, 250), (-2, -1, 1, 1), 30).point(
        lambda shade: shade // 2), (1100, 400))
    tiff = saved(picture, "TIFF", save_all=True, append_images=[illustrated])
    assert ketch.json("extract", "--ocr", stdin=tiff)["warnings"] == [
        "page 2: OCR took a part for a picture, and may have left out its text; "
        "compare with the scan"]


def test_a_tiff_has_pages(ketch, picture):
    tiff = saved(picture, "TIFF", save_all=True, append_images=[picture])
    page = ketch.json("extract", "--ocr", "--pages=2", stdin=tiff)
    assert (page["pdf_pages"], page["ocr_pages"]) == (2, [2]) and page["markdown"].endswith(LEDGER)


def test_each_failure_says_what_to_do(ketch, picture):
    png = saved(picture, "PNG")
    blank = saved(Image.new("L", (400, 400), 255), "PNG")
    assert "no text" in ketch("extract", "--ocr", stdin=blank, code=5).error
    assert "tesseract exited" in ketch("extract", "--ocr", stdin=png[:200], code=4).error
    missing = ketch("extract", "--ocr", stdin=png, env={"PATH": "/nowhere"}, code=5)
    assert "apt install tesseract-ocr" in missing.error
    assert "deu+eng" in ketch("config", "set", "ocr_languages", "../eng", code=2).error
    ketch.configure(ocr_languages="xyz")
    assert "xyz" in ketch("extract", "--ocr", stdin=png, code=4).error


def test_a_list_of_files_never_reaches_tesseract(ketch, picture):
    (ketch.home / "private.png").write_bytes(saved(picture, "PNG"))
    names = f"{ketch.home}/private.png\n"
    assert "orchard" not in ketch("extract", "--ocr", "--type=image", stdin=names, code=None).out


@needs_sandbox
def test_tesseract_is_confined(ketch, picture, tmp_path):
    ketch.configure(ocr="auto")
    env = false_tesseract(tmp_path, f"{shutil.which('cat')} {ketch.config_path} >&2")
    result = ketch("extract", stdin=saved(picture, "PNG"), env=env, code=4)
    assert "Permission denied" in result.error
