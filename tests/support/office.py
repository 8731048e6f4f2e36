"""Small Office files, OpenDocument files and e-books, each as a dict of its entries."""

import io
import zipfile
from xml.sax.saxutils import quoteattr

OOXML = "http://schemas.openxmlformats.org/"
RELATIONS = OOXML + "officeDocument/2006/relationships"
NAMESPACES = {
    "w": OOXML + "wordprocessingml/2006/main", "p": OOXML + "presentationml/2006/main",
    "a": OOXML + "drawingml/2006/main", "c": OOXML + "drawingml/2006/chart",
    "dgm": OOXML + "drawingml/2006/diagram", "m": OOXML + "officeDocument/2006/math",
    "wp": OOXML + "drawingml/2006/wordprocessingDrawing", "r": RELATIONS,
    "xdr": OOXML + "drawingml/2006/spreadsheetDrawing", "mc": OOXML + "markup-compatibility/2006",
    "dc": "http://purl.org/dc/elements/1.1/",
    "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
    "svg": "urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0",
    **{name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
       for name in ("office", "text", "table", "style", "presentation", "manifest")}}
SPREADSHEET = f'xmlns="{OOXML}spreadsheetml/2006/main"'


def pack(entries, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return out.getvalue()


def part(top, inside, attributes=""):
    used = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items()
                    if any(f"{lead}{prefix}:" in f"<{top} {inside}" for lead in "< "))
    return f"<{top} {used} {attributes}>{inside}</{top}>"


def relations(**targets):
    """Each keyword is an id, and also the kind unless figures end it."""
    return part("Relationships", "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/{name.rstrip("0123456789")}" '
        f'Target="{target}"' + (' TargetMode="External"/>' if ":" in target else "/>")
        for name, target in targets.items()), f'xmlns="{OOXML}package/2006/relationships"')


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def docx(body, link="https://example.com/a", **parts):
    """Other parts are given by kind: the inside of one of Word's own, or else all of it."""
    return {"_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/document.xml": part("w:document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": relations(
                hyperlink=link, **{kind: f"{kind}.xml" for kind in parts}),
            **{f"word/{kind}.xml": text if "xmlns" in text else part(f"w:{kind}", text)
               for kind, text in parts.items()}}


def xlsx(sheets, formats=(), strings="", settings=""):
    """Style N has the Nth format, from 1, which is a code or the number of a built-in one."""
    codes = "".join(f'<numFmt numFmtId="{200 + i}" formatCode={quoteattr(code)}/>'
                    for i, code in enumerate(formats) if isinstance(code, str))
    styles = "".join(f'<xf numFmtId="{200 + i if isinstance(code, str) else code}"/>'
                     for i, code in enumerate(formats))
    listed = "".join(f'<sheet name="{name}" r:id="worksheet{i}"'
                     + (' state="hidden"/>' if name.startswith("Hidden") else "/>")
                     for i, name in enumerate(sheets))
    return {"_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/workbook.xml": part("workbook", f"{settings}<sheets>{listed}</sheets>",
                                    SPREADSHEET),
            "xl/_rels/workbook.xml.rels": relations(
                styles="styles.xml", sharedStrings="/xl/strings.xml",
                **{f"worksheet{i}": f"{i}.xml" for i in range(len(sheets))}),
            "xl/styles.xml": part("styleSheet", f"<numFmts>{codes}</numFmts>"
                                  f"<cellXfs><xf/>{styles}</cellXfs>", SPREADSHEET),
            "xl/strings.xml": part("sst", strings, SPREADSHEET),
            **{f"xl/{i}.xml": part("worksheet", text, SPREADSHEET)
               for i, text in enumerate(sheets.values())}}


def sheet_data(*rows):
    """A value is a cell, and so is a string of markup. None is an empty one."""
    def cell(value):
        if isinstance(value, str):
            return value if "<" in value else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    return "<sheetData>" + "".join(row if isinstance(row, str) else
                                   f"<row>{''.join(map(cell, row))}</row>"
                                   for row in rows) + "</sheetData>"


def shape(text, place=None, role=None, properties=""):
    frame = ('<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>'.format(*place)
             if place else "")
    return (f'<p:sp><p:nvSpPr><p:cNvPr {properties}/><p:nvPr>{f"<p:ph {role}/>" if role else ""}'
            f"</p:nvPr></p:nvSpPr><p:spPr>{frame}</p:spPr><p:txBody>"
            + (text if "<" in text else f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>")
            + "</p:txBody></p:sp>")


def slide(shapes, attributes="", top="p:sld", after=""):
    return part(top, f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>{after}", attributes)


def pptx(*slides):
    """The entries are named in the reverse of the slides' order, which must not matter."""
    names = [f"{len(slides) - i}.xml" for i in range(len(slides))]
    listed = "".join(f'<p:sldId id="{256 + i}" r:id="slide{i}"/>' for i in range(len(slides)))
    return {"_rels/.rels": relations(officeDocument="ppt/presentation.xml"),
            "ppt/presentation.xml": part("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"),
            "ppt/_rels/presentation.xml.rels": relations(
                **{f"slide{i}": name for i, name in enumerate(names)}),
            **{f"ppt/{name}": text for name, text in zip(names, slides)}}


def odf(kind, body, styles=""):
    return {"mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": part("office:document-content",
                                f"<office:automatic-styles>{styles}</office:automatic-styles>"
                                f"<office:body><office:{kind}>{body}</office:{kind}>"
                                "</office:body>")}


def repeated(rows, columns):
    return pack(odf(
        "spreadsheet", f'<table:table><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}"><text:p>x</text:p>'
        "</table:table-cell></table:table-row></table:table>"))


def epub(*chapters, css=""):
    items = "".join(f'<item id="c{i}" href="text/é%20{i}.xhtml"/>' for i in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{i}"/>' for i in range(len(chapters)))
    return {"mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": part("package", "<metadata><dc:title>The Book</dc:title></metadata>"
                               f"<manifest>{items}</manifest><spine>{spine}</spine>"),
            "b/style.css": css,
            **{f"b/text/é {i}.xhtml":
               '<html xmlns="http://www.w3.org/1999/xhtml" '
               'xmlns:epub="http://www.idpf.org/2007/ops">'
               f'<head><title/><link rel="stylesheet" href="../style.css"/></head><body>{text}'
               "</body></html>" for i, text in reversed(list(enumerate(chapters)))}}


def read(ketch, document, *args, **options):
    body = pack(document) if isinstance(document, dict) else document
    return ketch.json("extract", *args, stdin=body, **options)


def markdown(ketch, document, *args):
    result = read(ketch, document, *args)
    assert "warnings" not in result
    return result["markdown"]
