"""Small PDFs, drawn line by line."""

import functools
import io
import subprocess

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas


@functools.cache
def embedded_font():
    pdfmetrics.registerFont(TTFont("DejaVu", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"))
    return "DejaVu"


class Sheet:
    """Pages on which things are put by their place, counted from the top left corner."""

    PROSE = "The orchard lies on a slope above the river, and its trees are pruned each winter."

    def __init__(self):
        self.out = io.BytesIO()
        self.canvas = Canvas(self.out, pagesize=(600, 800))

    def text(self, x, y, text, font="Helvetica", size=10, rise=0, color="black", mode=0):
        """Returns where the text ends."""
        self.canvas.saveState()
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(color)
        self.canvas.drawString(x, 800 - y + rise, text, mode=mode)
        self.canvas.restoreState()
        return x + self.canvas.stringWidth(text, font, size)

    def prose(self, y):
        for line in range(3):
            self.text(72, y + 12 * line, self.PROSE)

    def cells(self, y, rows, lefts=(72, 220, 330, 440), step=14, **options):
        for number, row in enumerate(rows):
            for left, cell in zip(lefts, row):
                self.text(left, y + step * number, cell, **options)

    def line(self, x1, y1, x2, y2):
        self.canvas.line(x1, 800 - y1, x2, 800 - y2)

    def box(self, x, y, width, height, color):
        self.canvas.saveState()
        self.canvas.setFillColor(color)
        self.canvas.rect(x, 800 - y - height, width, height, stroke=0, fill=1)
        self.canvas.restoreState()

    def turn_over(self):
        self.canvas.showPage()

    def pdf(self):
        self.canvas.save()
        return self.out.getvalue()


class Paper(Sheet):
    """A sheet to scan. Helvetica would be drawn in whatever font the machine has installed."""

    def text(self, x, y, text, **options):
        return super().text(x, y, text, embedded_font(), **options)

    def picture(self, dpi=200):
        shown = subprocess.run(f"pdftoppm -r {dpi} -gray -H {dpi * 7 // 2} -".split(),
                               input=self.pdf(), capture_output=True, check=True)
        return Image.open(io.BytesIO(shown.stdout))


def drawn(*pages, title="", **options):
    """Each page is a list of lines: text, None for a gap, or (font, size, indent, text)."""
    out = io.BytesIO()
    canvas = Canvas(out, **options)
    canvas.setTitle(title)
    for lines in pages:
        y = 780
        for line in lines:
            font, size, indent, text = line if type(line) is tuple else ("Helvetica", 10, 0, line)
            y -= size * 1.2
            canvas.setFont(font, size)
            canvas.drawString(72 + indent, y, text or "")
        canvas.rect(9, 9, 9, 9)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def picture_of_a_page():
    sheet = Paper()
    sheet.text(72, 100, Sheet.PROSE, size=11)
    sheet.cells(160, [["Item", "Debit", "Credit"], ["Rent", "900", ""], ["Cider", "", "750"]],
                size=11, step=18)
    return sheet.picture()


def scanned(picture, *pages):
    sheet = Sheet()
    for text in pages:
        sheet.canvas.setPageSize((600, 252))
        if text is None:
            sheet.canvas.drawImage(ImageReader(picture), 0, 0, 600, 252)
        else:
            sheet.text(72, 700, text)
        sheet.turn_over()
    return sheet.pdf()
