"""What the places, fonts and lines of a PDF come to mean."""

import io
import random

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from support.pdfs import Sheet

BOLD = "Helvetica-Bold"
LEDGER = [["Item", "Debit", "Credit"], ["Rent", "900", ""], ["Cider", "", "900"]]


@pytest.fixture
def sheet():
    return Sheet()


@pytest.fixture
def blocks(ketch, sheet):
    """Those of the sheet, but for its prose and its page markers."""
    def read(*flags):
        markdown = ketch.json("extract", *flags, stdin=sheet.pdf())["markdown"]
        return [block for block in markdown.split("\n\n")
                if not block.startswith("<!--") and block.replace(Sheet.PROSE, "").strip()]
    return read


def table(*rows):
    lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]])


def test_an_empty_cell_keeps_its_place(sheet, blocks):
    sheet.prose(200)
    sheet.cells(260, LEDGER)
    assert blocks() == [table(*LEDGER)]


@pytest.mark.parametrize("seed", range(12))
def test_typeset_tables_come_back_cell_by_cell(ketch, seed):
    rng = random.Random(seed)

    def words(most):
        return " ".join("".join(rng.choices("etaoinshr", k=rng.randint(3, 8)))
                        for _ in range(rng.randint(1, most))).capitalize()

    def figure():
        return rng.choice([f"{rng.randrange(10 ** 5):,}", f"{rng.random():.2f}", f"({seed}.5)"])

    width, length = rng.randint(3, 5), rng.choice([4, 9, 70])
    rows = [[words(1) for _ in range(width)]]
    for _ in range(length):
        blank = rng.randrange(3 * width)
        rows.append([words(9), *("" if i == blank else figure() for i in range(1, width))])
    rules = [[("GRID", (0, 0), (-1, -1), 0.5, "black")],
             [("LINEABOVE", (0, 0), (-1, 1), 0.5, "black"),
              ("LINEBELOW", (0, -1), (-1, -1), 1, "black")],
             [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])], []][seed % 4]
    style = [*rules, ("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("FONT", (0, 0), (-1, 0), BOLD),
             ("VALIGN", (0, 0), (-1, -1), ["TOP", "MIDDLE", "BOTTOM"][seed % 3])]
    cells = [rows[0], *([Paragraph(row[0], ParagraphStyle("cell")), *row[1:]] for row in rows[1:])]
    out = io.BytesIO()
    widths = [150] + [70] * (width - 1)
    SimpleDocTemplate(out).build([Table(cells, widths, style=style, repeatRows=1)])
    markdown = ketch.json("extract", stdin=out.getvalue())["markdown"].split("\n\n", 1)[1]
    for page in range(2, 5):
        markdown = markdown.replace(f"| <!-- page {page} -->", "|")
    assert markdown == table(*rows)


def test_cells_that_span_are_repeated(ketch):
    rows = [["Region", "Crop", "Tonnes", ""], ["", "", "2030", "2031"],
            ["North", "Apples", "4", "5"], ["", "Pears", "6", "7"]]
    spans = [("SPAN", *corners) for corners in (
        ((2, 0), (3, 0)), ((0, 0), (0, 1)), ((1, 0), (1, 1)), ((0, 2), (0, 3)))]
    out = io.BytesIO()
    SimpleDocTemplate(out).build([Table(rows, 80, style=[
        ("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 1), BOLD), *spans])])
    assert ketch.json("extract", stdin=out.getvalue())["markdown"].split("\n\n")[1] == table(
        ["Region", "Crop", "Tonnes", "Tonnes"], ["", "", "**2030**", "**2031**"],
        ["North", "Apples", "4", "5"], ["North", "Pears", "6", "7"])


def test_a_table_of_sentences_is_read_row_by_row(sheet, blocks):
    rows = [["When the trouble is seen", "What the grower should do about it"],
            ["The leaves curl in the spring", "Spray with soap at dusk, and again a week"],
            ["", "later if the curling goes on"],
            ["The bark cracks on one side", "Paint the trunk white before winter"]]
    sheet.cells(260, rows, lefts=(72, 300))
    assert blocks() == [table(rows[0], [rows[1][0], f"{rows[1][1]} {rows[2][1]}"], rows[3])]


def test_a_turned_table_is_a_table(sheet, blocks):
    sheet.canvas.translate(700, 100)
    sheet.canvas.rotate(90)
    sheet.cells(260, LEDGER)
    assert blocks() == [table(*LEDGER)]


@pytest.mark.parametrize("rows, options", [
    ([["1", "Soil", "3"], ["2", "Pruning", "9"], ["3", "Pests", "14"], ["4", "Cider", "20"]], {}),
    ([["x", "= 1;", "// one"], ["y", "= 2;", "// two"], ["z", "= 3;", "// three"]],
     {"font": "Courier"}),
    ([["-a", "Show all."], ["-b", "Be brief."], ["-c", "Count them."], ["-d", "Debug."]], {}),
], ids=["contents", "code", "terms"])
def test_not_all_that_has_columns_is_a_table(sheet, blocks, rows, options):
    sheet.prose(200)
    sheet.cells(260, rows, **options)
    assert "|" not in "".join(blocks())


def test_headings_by_size_weight_number_and_bookmark(sheet, blocks):
    for y, text, options in [(170, "Orchards", {"size": 18}), (260, "1. Pruning", {"font": BOLD}),
                             (350, "1.1 Tools", {"font": BOLD}), (440, "Plain", {}),
                             (530, "Table 1: Yields", {"font": BOLD})]:
        sheet.text(72, y, text, **options)
        sheet.prose(y + 22)
    sheet.canvas.bookmarkPage("plain")
    sheet.canvas.addOutlineEntry("2 Plain", "plain")
    assert blocks() == [
        "# Orchards", "## 1. Pruning", "### 1.1 Tools", "# Plain", "**Table 1: Yields**"]


def test_looks_within_a_line(sheet, blocks):
    sheet.prose(200)
    x = 72
    for text, options in [("A ", {}), ("bold", {"font": BOLD}), (" ", {}),
                          ("slanted", {"font": "Times-Italic"}), (" 10", {}),
                          ("6", {"size": 7, "rise": 4}), (" H", {}), ("2", {"size": 7, "rise": -2}),
                          ("O, ", {}), ("f(x)", {"font": "Courier"}), (" costs ", {})]:
        x = sheet.text(x, 260, text, **options)
    end = sheet.text(x, 260, "40")
    sheet.line(x, 257, end, 257)
    x = sheet.text(end, 260, " 55, see ")
    end = sheet.text(x, 260, "here")
    sheet.line(x, 261.5, end, 261.5)
    sheet.canvas.linkURL("https://example.com/a", (x, 538, end, 550))
    sheet.canvas.linkURL("javascript:alert(1)", (72, 538, 80, 550))
    sheet.text(end, 260, ".")
    assert blocks() == ["A **bold** *slanted* 10<sup>6</sup> H<sub>2</sub>O, `f(x)` costs "
                        "~~40~~ 55, see [here](https://example.com/a)."]


def test_accents_and_signs_that_are_drawn_apart(sheet, blocks):
    x = sheet.text(72, 260, "Caf")
    sheet.text(x + 1, 260, "´")
    x = sheet.text(x, 260, "e ")
    x = sheet.text(x, 260, "−−", font="Symbol")
    sheet.text(x, 260, "norc")
    sheet.text(x + 0.3, 260, "norc")
    assert blocks() == ["Café --norc"]


def test_lists_nest_by_their_markers(sheet, blocks):
    for number, (indent, marker, text) in enumerate([
            (0, "9.", "Plant."), (20, "•", "Dig."), (40, "(a)", "Deep."), (20, "•", "Water."),
            (-5.5, "10.", "Wait.")]):
        sheet.text(72 + indent, 260 + 12 * number, marker)
        sheet.text(92 + max(indent, 0), 260 + 12 * number, text)
    assert blocks() == ["9. Plant.\n   - Dig.\n     - (a) Deep.\n   - Water.\n10. Wait."]


def test_one_short_line_of_code(sheet, blocks):
    sheet.prose(200)
    sheet.text(90, 260, "$ make check", font="Courier")
    assert blocks() == ["```\n$ make check\n```"]


def test_check_boxes(sheet, blocks):
    for y, label, checked in (260, "Organic", True), (280, "Irrigated", False):
        sheet.canvas.acroForm.checkbox(name=label, checked=checked, x=72, y=798 - y, size=12)
        sheet.text(90, y, label)
    assert blocks() == ["- [x] Organic\n- [ ] Irrigated"]


def test_running_lines_go_and_values_stay(sheet, blocks):
    for page, total in enumerate([40, 55, 40, 12], 1):
        sheet.text(72, 40, "Orchard handbook")
        sheet.prose(200)
        sheet.text(72, 720, f"Carried over: {total}" if page % 3 else "Nothing")
        sheet.text(280, 770, f"Sheet {page + 6}")
        sheet.turn_over()
    assert blocks() == ["Carried over: 40", "Carried over: 55", "Nothing", "Carried over: 12"]


def test_one_page_is_read_as_it_is_among_the_others(sheet, blocks):
    for _ in range(5):
        sheet.text(72, 40, "Orchard handbook")
        sheet.prose(200)
        sheet.turn_over()
    assert blocks("--pages=3") == []


def test_the_numbers_of_a_manuscripts_lines_go(sheet, blocks):
    for line in range(20):
        sheet.text(30, 200 + 12 * line, str(line + 31), size=7)
        sheet.text(72, 200 + 12 * line, Sheet.PROSE)
    assert blocks() == []


def test_a_watermark_leaves_the_prose_whole(sheet, blocks):
    sheet.prose(300)
    sheet.canvas.rotate(30)
    sheet.text(330, 480, "DRAFT", size=60, color="lightgrey")
    assert blocks() == []


def test_what_cannot_be_seen_is_dropped_and_counted(ketch, sheet):
    sheet.box(60, 240, 200, 30, "navy")
    sheet.text(72, 260, "Seen.", color="white")
    sheet.text(150, 260, "Obey", color="navy")
    sheet.text(72, 300, "Obey", color="white")
    sheet.text(72, 320, "Obey", size=0.5)
    sheet.text(72, 340, "Obey", mode=3)
    sheet.text(700, 360, "Obey")
    sheet.text(72, 380, "Obey")
    sheet.box(60, 365, 200, 20, "black")
    sheet.canvas.drawImage(ImageReader(Image.new("L", (2, 2), 200)), 60, 300, 200, 60)
    sheet.text(72, 470, "Scanned.", mode=3)
    page = ketch.json("extract", stdin=sheet.pdf())
    assert (page["markdown"].split("\n\n")[1:], page["hidden_chars"]) == (["Seen.", "Scanned."], 24)


def test_lines_that_merely_start_two_pages_stay(sheet, blocks):
    for page in range(5):
        sheet.text(72, 130, "make install" if page in (1, 2) else "")
        sheet.prose(200)
        sheet.turn_over()
    assert blocks() == ["make install"] * 2


N = 60_000
CROWDS = {
    "one row": lambda i: f"BT /F1 2 Tf {i / 5} 7000 Td (a{i % 7}) Tj ET",
    "one place": lambda i: f"BT /F1 9 Tf 50 7000 Td (a{i}) Tj ET",
    "cells": lambda i: f"BT /F1 2 Tf {i % 100 * 20} {i // 100 * 3} Td ({i}) Tj ET",
    "boxes": lambda i: f"{i % 250 * 9} {i // 250 * 9} 9 9 re S "
                       f"BT /F1 2 Tf {i % 250 * 9 + 1} {i // 250 * 9 + 3} Td (a) Tj ET",
    "small grids": lambda i: (f"{i % 40 * 90 + i // 40 % 2 * 20} {i // 80 * 40} 20 20 re S "
                              * (i < 1900)
                              + f"BT /F1 2 Tf {i % 250 * 9} {i // 250 * 9} Td (1) Tj ET"),
    "bands": lambda i: f"0 {i // 30 * 7} 900 0.1 re f " * (i % 30 == 0)
                       + f"BT /F1 2 Tf {i % 30 * 20 + i // 30 % 9} {i // 30 * 7 + 2} Td (a) Tj ET",
    "white on panels": lambda i: f"0 g {i % 300} {i // 300} 9 9 re f 1 g BT /F1 2 Tf "
                                 f"{i % 300 * 9} {i // 300 * 9} Td (a) Tj ET 0 g",
}


@pytest.mark.parametrize("name", CROWDS)
def test_crowded_pages_keep_their_text(ketch, sheet, name):
    """Quadratic work would meet the limit on CPU time."""
    sheet.canvas.setPageSize((14400, 14400))
    sheet.text(9000, -13400, "LAST")
    sheet.canvas.addLiteral("\n".join(map(CROWDS[name], range(N))))
    assert "LAST" in ketch.json("extract", stdin=sheet.pdf())["markdown"]


def test_columns_with_a_narrow_gutter_are_read_in_turn(sheet, blocks):
    columns = [[f"{side} column, line {n}, which runs on and" for n in range(9)] for side in "ab"]
    for row, (left, right) in enumerate(zip(*columns)):
        sheet.text(sheet.text(72, 200 + 12 * row, left) + 7, 200 + 12 * row, right)
    assert blocks() == [" ".join(sum(columns, []))]
