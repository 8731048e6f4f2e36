"""`make test-office`: files that pandoc and LibreOffice write from one source must read as it."""

import subprocess

import pytest

from support.office import markdown, pack, sheet_data, xlsx
from test_spreadsheets import FORMATS, rows_of

PARTS = {
    "headings": "# Orchard\n\n## Größe und 日本語",
    "emphasis": "Plain, **bold**, *italic*, ~~struck~~ and 10<sup>6</sup> or H<sub>2</sub>O.",
    "link": "See [the map](https://example.com/map?a=1&b=2).",
    "numbers": "3. Prune\n4. Water\n   - daily\n   - gently\n5. Pick",
    "table": "| Field | Debit | Credit |\n| --- | --- | --- |\n"
             "| North | 900 | |\n| South | | 900 |",
    "quote": "> A quotation.",
    "code": "```\nif (a < b)\n    ripen();\n```",
    "code span": "Call `ripen()` first.",
    "formula": "So $\\frac{a}{b^{2}}$ holds.",
    "note": "A claim.[^1]",
    "its text": "[^1]: Its source."}
SOURCE = "\n\n".join(PARTS.values()).replace("<sup>6</sup>", "^6^").replace("<sub>2</sub>", "~2~")
# What a file does not say, since its writer gives only a font or an indent, or a picture.
UNSAID = {"rtf": {"quote", "code", "code span", "formula"}}
SLIDES = ("# Harvest\n\n- Pears\n  - **ripe**\n\n::: notes\nSmile.\n:::\n\n# Figures\n\n"
          + PARTS["table"])
WORKBOOK_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-'
    'officedocument.spreadsheetml.sheet.main+xml"/></Types>')


def pandoc(source, path):
    subprocess.run(["pandoc", "--standalone", "--from=markdown", "--metadata=pagetitle:Farm",
                    "--output", path], input=source.encode(), check=True, capture_output=True)
    return path


def save_as(path, ending):
    folder = path.parent / "saved"
    subprocess.run(["soffice", f"-env:UserInstallation=file://{path.parent}/profile", "--headless",
                    "--convert-to", ending, "--outdir", folder, path], check=True,
                   capture_output=True, env={"HOME": str(path.parent), "PATH": "/usr/bin:/bin",
                                             "LANG": "C.UTF-8"})
    return folder / f"{path.stem}.{ending.split(':')[0]}"


@pytest.mark.parametrize("written, saved", [
    ("docx", None), ("odt", None), ("epub", None), ("rtf", None),
    ("docx", "odt"), ("docx", "rtf"), ("odt", "docx"), ("odt", "dotx"), ("odt", "docm")])
def test_text(ketch, tmp_path, written, saved):
    path = pandoc(SOURCE, tmp_path / f"a.{written}")
    text = markdown(ketch, (save_as(path, saved) if saved else path).read_bytes())
    assert {name for name, part in PARTS.items()
            if f"\n{part}\n" not in f"\n{text}\n"} <= UNSAID.get(saved or written, set()), text


@pytest.mark.parametrize("saved", [None, "odp", "pptx", "ppsx"])
def test_slides(ketch, tmp_path, saved):
    path = pandoc(SLIDES, tmp_path / "a.pptx")
    assert markdown(ketch, (save_as(path, saved) if saved else path).read_bytes()) == (
        "<!-- page 1 -->\n\n## Harvest\n\n- Pears\n  - **ripe**\n\n> **Speaker notes**\n>\n"
        "> Smile.\n\n<!-- page 2 -->\n\n## Figures\n\n" + PARTS["table"])


@pytest.mark.parametrize("saved", ["ods", "xlsx"])
def test_libreoffice_shows_numbers_as_ketch_does(ketch, tmp_path, saved):
    """An ODS file holds the text that LibreOffice showed."""
    formats = [case for case in FORMATS if isinstance(case[0], str)
               and case[0] != "General" and "ggge" not in case[0]
               # Beside a word, that text does not tell whether a colour stood for the sign.
               and not (saved == "ods" and case[0].endswith('[Red]0" kg"'))]
    rows = [[i, f'<c s="{i}"><v>{value!r}</v></c>'] for i, (_, value, _) in enumerate(formats, 1)]
    path = tmp_path / "a.xlsx"
    book = xlsx({"S": sheet_data(*rows), "Hidden": sheet_data(["obey"])}, [f[0] for f in formats])
    path.write_bytes(pack(book | {"[Content_Types].xml": WORKBOOK_TYPES}))
    text = ketch.json("extract", save_as(path, saved))["markdown"]
    assert [row[1].replace("$ -", "$-") for row in rows_of(text)] == [case[2] for case in formats]


@pytest.mark.parametrize("written, saved, said", [("docx", "doc", "Word"),
                                                  ("pptx", "ppt", "PowerPoint")])
def test_old_binary_files(ketch, tmp_path, written, saved, said):
    path = save_as(pandoc(SLIDES, tmp_path / f"a.{written}"), saved)
    assert f"old binary {said}" in ketch("extract", path, code=2).error
