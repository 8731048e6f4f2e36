"""XLSX, ODS, CSV and TSV."""

import pytest

from support.office import SPREADSHEET, markdown, odf, part, read, relations, sheet_data, xlsx
from support.server import Reply

FORMATS = [
    ("General", 0.1 + 0.2, "0.3"), ("General", 4e-7, "0.0000004"), ("General", -1e21, "-1E+21"),
    ("General", 123456789012345, "123456789012345"), ("@", 12.5, "12.5"),
    ("0.00", 1.005, "1.01"), ("0", 2.5, "3"), ("0", -0.4, "0"), ("0.0", 99.96, "100.0"),
    ("#.##", 0.5, ".5"), ("00000", 42, "00042"), (9, 0.25, "25%"), ("0.0%", -0.0155, "-1.6%"),
    (3, 9876543, "9,876,543"), ('"$"#,##0.00', -1200.5, "-$1,200.50"),
    ("#,##0.00\\ [$€-407]", 1200.5, "1,200.50 €"), ('0.0,,"M"', 12345678, "12.3M"),
    ("#,##0_);[Red](#,##0)", -1234, "(1,234)"), ("0;[Red]0", -5, "-5"),
    ('0" DR";0" CR"', -5, "5 CR"), ('0" kg";[Red]0" kg"', -5, "-5 kg"),
    ('_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', 0, "$-"),
    ("[<=9999999]###-####;(###) ###-####", 5551234, "555-1234"),
    ("[<=9999999]###-####;(###) ###-####", 2125551234, "(212) 555-1234"),
    ('"Yes";;"No"', 0, "No"), ('General" kg"', -2.5, "-2.5 kg"),
    (11, 12345, "1.23E+04"), (11, 0.0009999, "1.00E-03"), (48, 12345, "12.3E+3"),
    (12, 1.75, "1 3/4"), (13, 3.14159, "3 14/99"), ("?/8", 0.5, "4/8"),
    (14, 46085, "2026-03-04"), (14, 1, "1900-01-01"), ("dd.mm.yy", 46085, "04.03.26"),
    ("[$-409]dddd, mmmm d, yyyy;@", 46085, "Wednesday, March 4, 2026"),
    ('yyyy"年"m"月"d"日"', 46085, "2026年3月4日"), (22, 46085.99999999, "2026-03-05 0:00"),
    ('[$-411]ggge"年"m"月"', 46085, "2026年3月"),
    (18, 0.5625, "1:30 PM"), (46, 1.1043402777, "26:30:15"),
    ("mm:ss.00", 61.25 / 86400, "01:01.25"), (14, 1e10, "10000000000")]
HEAD = "<!-- page 1 -->\n\n## S\n\n"
TABLE = "| Tree | Price |\n| --- | --- |\n| Pear; ripe | 1,50 |\n| Say \"é\" | |"


def rows_of(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.split("\n")
            if line.startswith("|") and not line.startswith("| ---")]


def test_numbers_are_shown_as_their_formats_say(ketch):
    rows = [[i, f'<c s="{i}"><v>{value!r}</v></c>'] for i, (_, value, _) in enumerate(FORMATS, 1)]
    shown = rows_of(markdown(ketch, xlsx({"S": sheet_data(*rows)}, [f[0] for f in FORMATS])))
    assert [(*case[:2], row[1]) for case, row in zip(FORMATS, shown, strict=True)] == FORMATS


def test_dates_may_count_from_1904(ketch):
    book = xlsx({"S": sheet_data(['<c s="1"><v>0</v></c>'])}, [14],
                settings='<workbookPr date1904="1"/>')
    assert markdown(ketch, book) == HEAD + "1904-01-01"


def test_sparse_and_merged_cells_below_a_title(ketch):
    strings = ("<si><r><t>m</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>2</t></r>"
               "<rPh><t>reading</t></rPh></si><si><t>a_x000D_\nb|c</t></si>")
    data = sheet_data(["Harvest"], ["Field", "Ripe", '<c r="ZZ2" t="s"><v>0</v></c>'],
                      ["North", '<c t="b"><v>1</v></c>'], ['<c r="ZZ4" t="e"><v>#N/A</v></c>'],
                      '<row r="1000000"><c r="B1000000" t="s"><v>1</v></c></row>')
    merges = '<mergeCells><mergeCell ref="A1:ZZ1"/><mergeCell ref="A3:A4"/></mergeCells>'
    assert markdown(ketch, xlsx({"S": data + merges}, strings=strings)) == HEAD + (
        "Harvest\n\n| Field | Ripe | m<sup>2</sup> |\n| --- | --- | --- |\n| North | TRUE | |\n"
        "| North | | #N/A |\n| | a<br>b\\|c | |")


def test_what_is_hidden_is_dropped_and_counted(ketch):
    data = '<cols><col min="2" max="2" hidden="1"/></cols>' + sheet_data(
        ["A", "no", "C"], '<row hidden="1"><c><v>123</v></c></row>', [1, None, 3])
    result = read(ketch, xlsx({"Hidden": sheet_data(["obey"]), "S": data}))
    assert result["markdown"] == HEAD + "| A | C |\n| --- | --- |\n| 1 | 3 |"
    assert result["hidden_chars"] == 9
    assert [warning[-1] for warning in result["warnings"]] == ["1", "2"]


def test_a_formula_without_a_result_is_not_a_blank(ketch):
    data = sheet_data(["<c><f>1+1</f><v>2</v></c>", "<c><f>SUM(A1)</f><v/></c>"])
    result = read(ketch, xlsx({"S": data}))
    assert rows_of(result["markdown"]) == [["2", "=SUM(A1)"]]
    assert "formulas shown as written" in result["warnings"][0]


def test_links_notes_and_text_boxes(ketch):
    links = '<hyperlinks><hyperlink ref="A1" r:id="hyperlink"/></hyperlinks>'
    book = xlsx({"S": sheet_data(["a", "b"]) + links}) | {
        "xl/_rels/0.xml.rels": relations(hyperlink="https://example.com/", comments="c.xml",
                                         drawing="d.xml"),
        "xl/c.xml": part("comments", '<commentList><comment ref="B1"><text><t>Check</t></text>'
                                     "</comment></commentList>", SPREADSHEET),
        "xl/d.xml": part("xdr:wsDr", "<xdr:sp><xdr:txBody><a:p><a:r><a:t>Boxed</a:t></a:r></a:p>"
                                     "</xdr:txBody></xdr:sp>")}
    assert markdown(ketch, book) == HEAD + ("| [a](https://example.com/) | b[^comment1] |\n"
                                            "| --- | --- |\n\nBoxed\n\n[^comment1]: Check")


def test_pages_are_sheets(ketch):
    book = xlsx({name: sheet_data([name.lower()]) for name in ("One", "Two", "Three")})
    assert markdown(ketch, book, "--pages=2") == "<!-- page 2 -->\n\n## Two\n\ntwo"
    assert "only 3 pages" in read(ketch, book, "--pages=4", code=3)["error"]["message"]


def test_opendocument_repeats_and_hides(ketch):
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    def row(cells, attributes=""):
        return f"<table:table-row {attributes}>{cells}</table:table-row>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = ('<table:table table:name="H" table:style-name="h">' + row(cell("obey"))
            + '</table:table><table:table table:name="S">' + row(cell("A") + cell("B") + rest)
            + row(cell("5%", 'table:number-columns-repeated="2" office:value="0.05"'),
                  'table:number-rows-repeated="2"') + row(cell("no"), 'table:visibility="filter"')
            + row(rest, 'table:number-rows-repeated="1048000"') + "</table:table>")
    styles = ('<style:style style:name="h" style:family="table">'
              '<style:table-properties table:display="false"/></style:style>')
    result = read(ketch, odf("spreadsheet", body, styles))
    assert result["markdown"] == HEAD + "| A | B |\n| --- | --- |\n| 5% | 5% |\n| 5% | 5% |"
    assert result["hidden_chars"] == 6


def test_opendocument_values_without_their_text(ketch):
    cells = "".join(f'<table:table-cell office:value-type="time" office:time-value="{value}"/>'
                    for value in ("P1DT2.5H", "-PT1M1.25S", "P1M"))
    book = odf("spreadsheet", f"<table:table><table:table-row>{cells}</table:table-row>"
                              "</table:table>")
    assert rows_of(markdown(ketch, book)) == [["26:30:00", "-0:01:01.250", "P1M"]]


def test_the_character_set_of_values_is_detected(ketch):
    rows = [["品名", "説明"], ["りんご", "冬のフェリーは土曜日だけ運航します。"]]
    text = "\r\n".join(map(",".join, rows)).encode("cp932")
    assert rows_of(markdown(ketch, text, "--type=table")) == rows


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [
    'Tree,Price\nPear; ripe,"1,50"\n"Say ""é""",\n',
    'Tree;Price\r\n"Pear; ripe";1,50\r\n"Say ""é""";\r\n',
    'Tree\tPrice\rPear; ripe\t1,50\r"Say ""é"""\r',
    'sep=|\nTree|Price\nPear; ripe|1,50\n\nSay "é"'])
def test_values_give_one_table_however_they_were_saved(ketch, text, codec):
    assert markdown(ketch, text.encode(codec), "--type=table") == TABLE


def test_served_values_are_text_unless_a_table_is_asked_for(ketch, site):
    url = site.route("/a.csv", Reply("Имя,b\n1,2".encode("koi8-r"),
                                     type="text/csv; charset=koi8-r"))
    for _ in "fetched", "cached":
        assert ketch.json("scrape", url)["markdown"] == "Имя,b\n1,2"
        assert rows_of(ketch.json("scrape", "--type=table", url)["markdown"]) == [
            ["Имя", "b"], ["1", "2"]]
