"""LibreOffice Writer's export to HTML, of a flat OpenDocument file."""

from html import escape
from pathlib import Path

from generators.reading import WithoutLanguages
from generators.syntax import Syntax
from generators.tool import Tool, paths

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in
    dict(office="office", style="style", text="text", table="table",
         fo="xsl-fo-compatible").items())

CHARACTER_STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/>'
    "</style:style>" for name, look in dict(
        bold='fo:font-weight="bold"', italic='fo:font-style="italic"',
        struck='style:text-line-through-style="solid"', raised='style:text-position="super 58%"',
        lowered='style:text-position="sub 58%"').items())

DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} xmlns:xlink="http://www.w3.org/1999/xlink"
 xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:meta><dc:title>{{title}}</dc:title></office:meta>
<office:styles>
<style:style style:name="Source Text" style:family="text"/>
<style:style style:name="Text body" style:family="paragraph"/>
<style:style style:name="Preformatted Text" style:family="paragraph"/>
<style:style style:name="Table Heading" style:family="paragraph"/>
<style:style style:name="Table Contents" style:family="paragraph"/>
<style:style style:name="List Heading" style:family="paragraph"/>
<style:style style:name="List Contents" style:family="paragraph"/>
<text:list-style style:name="steps">
<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
</text:list-style>
</office:styles>
<office:automatic-styles>{CHARACTER_STYLES}</office:automatic-styles>
<office:body><office:text><text:h text:outline-level="1">{{title}}</text:h>
{{body}}</office:text></office:body></office:document>
"""


def styled(style):
    return lambda self, text: f'<text:span text:style-name="{style}">{text}</text:span>'


class OpenDocument(Syntax):
    bold, italic, struck, raised, lowered, literal = map(
        styled, ["bold", "italic", "struck", "raised", "lowered", "Source Text"])

    def page(self, name, page):
        return DOCUMENT.format(title=page.title, body=self.body(page))

    def heading(self, text):
        return f'<text:h text:outline-level="2">{text}</text:h>'

    def paragraph(self, text, style="Text body"):
        return f'<text:p text:style-name="{style}">{text}</text:p>'

    def link(self, text, page):
        return f'<text:a xlink:type="simple" xlink:href="site/{page}.html">{text}</text:a>'

    def footnote(self, text):
        return ('<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>'
                f"<text:note-body><text:p>{text}</text:p></text:note-body></text:note>")

    def icon(self, is_tick):
        return "✅" if is_tick else "❌"

    def code(self, language, text):
        return "".join(self.paragraph(line.replace(" ", "<text:s/>"), "Preformatted Text")
                       for line in escape(text).split("\n"))

    numbered_code = diff = code

    def steps(self, items):
        items = "".join(f"<text:list-item>{self.blocks(item)}</text:list-item>" for item in items)
        return f'<text:list text:style-name="steps">{items}</text:list>'

    def terms(self, items):
        return "".join(self.paragraph(term, "List Heading") + self.paragraph(text, "List Contents")
                       for term, text in items)

    def row(self, cells, style):
        cells = "".join(f"<table:table-cell>{self.paragraph(self.write(cell), style)}"
                        "</table:table-cell>" for cell in cells)
        return f"<table:table-row>{cells}</table:table-row>"

    def table(self, rows):
        head, *rest = rows
        return (f'<table:table><table:table-column table:number-columns-repeated="{len(head)}"/>'
                f'<table:table-header-rows>{self.row(head, "Table Heading")}'
                f'</table:table-header-rows>{"".join(self.row(r, "Table Contents") for r in rest)}'
                "</table:table>")


TOOL = Tool(
    "libreoffice", Path("/usr/bin/soffice"), OpenDocument.files("{}.fodt"),
    "soffice --headless --convert-to html --outdir site *.fodt",
    OpenDocument, paths("{}.html"), WithoutLanguages)
