"""Small PDFs, drawn line by line."""

import io

from reportlab.pdfgen.canvas import Canvas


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
