"""Javadoc. Each page is a package, whose comment is HTML with tags of Javadoc's own."""

from pathlib import Path

from generators.reading import WithoutLanguages
from generators.source import BOARD, CLASS, CONSTRUCTOR, PAGES, SOUND, described
from generators.syntax import Syntax, block_comment, tagged
from generators.tool import Reference, Tool, paths


def element(name):
    return lambda self, text: f"<{name}>{text}</{name}>"


class Comment(Syntax):
    heading, paragraph, bold, italic, struck, raised, lowered = map(
        element, "h2 p b i del sup sub".split())

    def page(self, name, page):
        return f"{block_comment(self.body(page))}\npackage {name};\n"

    def literal(self, text):
        return f"{{@code {text}}}"

    def link(self, text, page):
        return f"{{@linkplain {page} {text}}}"

    def icon(self, is_tick):
        return "✅" if is_tick else "❌"

    def code(self, language, text):
        return f"<pre>{{@code\n{text}\n}}</pre>"

    numbered_code = diff = code

    def steps(self, items):
        return f"<ol>{''.join(f'<li>{self.blocks(item)}' for item in items)}</ol>"

    def terms(self, items):
        return f"<dl>{''.join(f'<dt>{term}<dd>{meaning}' for term, meaning in items)}</dl>"

    def table(self, rows):
        lines = ["<tr>" + "".join(f"<{'td' if number else 'th'}>{self.write(cell)}" for cell in row)
                 for number, row in enumerate(rows)]
        return "\n".join(['<table class="striped">', *lines, "</table>"])


FERRY = f"""package index;

{tagged(CLASS)}
public final class Ferry implements Cloneable {{
{tagged(CONSTRUCTOR)}
public Ferry(int seats) {{}}
{tagged(BOARD)}
public int board(int adults, int children) {{ return 0; }}
{tagged(SOUND)}
@Deprecated public void sound() {{}}
}}
"""

TOOL = Tool(
    "javadoc", Path("/usr/bin/javadoc"),
    Comment.files("{}/package-info.java") | {"index/Ferry.java": FERRY},
    "javadoc -Xdoclint:none --no-platform-links -encoding UTF-8 -d site -sourcepath . "
    + " ".join(PAGES),
    Comment, paths("{}/package-summary.html", "index/package-summary.html"), WithoutLanguages,
    Reference(
        "index/Ferry.html",
        ["public final class Ferry extends", "implements", CLASS.summary,
         "Constructor Summary", "Ferry(int seats)", CONSTRUCTOR.summary,
         "Method Summary", "board(int adults, int children)", BOARD.summary,
         "public Ferry(int seats)", *described(CONSTRUCTOR),
         "public int board(int adults, int children)", *described(BOARD), BOARD.since,
         "public void sound()", SOUND.deprecated, SOUND.summary, SOUND.since],
        [("Method Summary", "| int | board(int adults, int children) |"), ("board", BOARD.since),
         ("sound", SOUND.deprecated)]),
    title="Package {name}", preamble="package guide")
