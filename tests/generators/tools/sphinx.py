"""Sphinx with the Read the Docs theme, tabs and autodoc."""

from pathlib import Path

from generators.python_api import MODULE
from generators.source import BOARD, CLASS, CONSTRUCTOR, SOUND, described
from generators.syntax import Syntax, indent
from generators.tool import Reference, Tool, paths

SETTINGS = """
import sys
sys.path.insert(0, ".")
project = "Tides"
html_theme = "sphinx_rtd_theme"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx_tabs.tabs",
              "sphinxcontrib.mermaid"]
autoclass_content = "both"
"""

API = """Reference
=========

.. autoclass:: tides.Ferry
   :members:
"""


def directive(name, argument, body, *options):
    return "\n".join([f".. {name}:: {argument}", *map(indent, options), "", indent(body)])


class Restructured(Syntax):
    def page(self, name, page):
        contents = directive("toctree", "", "guide\nfares\napi", ":hidden:") * (name == "index")
        return f"{page.title}\n{'=' * len(page.title)}\n\n{self.body(page)}\n{contents}\n"

    def heading(self, text):
        return f"{text}\n{'-' * len(text)}"

    def bold(self, text):
        return f"**{text}**"

    def italic(self, text):
        return f"*{text}*"

    def literal(self, text):
        return f"``{text}``"

    def raised(self, text):
        return rf"\ :sup:`{text}`\ "

    def lowered(self, text):
        return rf"\ :sub:`{text}`\ "

    def link(self, text, page):
        return f":doc:`{text} <{page}>`"

    def math(self, tex):
        return f":math:`{tex}`"

    def footnote(self, text):
        self.notes.append(f".. [#] {text}")
        return r"\ [#]_"

    def icon(self, is_tick):
        return "✅" if is_tick else "❌"

    def code(self, language, text):
        return directive("code-block", language, text)

    def titled_code(self, language, text, title):
        return directive("code-block", language, text, f":caption: {title}")

    def numbered_code(self, language, text):
        return directive("code-block", language, text, ":linenos:", ":emphasize-lines: 3")

    def diff(self, language, text):
        return self.code("diff", text)

    def diagram(self, text):
        return directive("mermaid", "", text)

    def formula(self, tex):
        return directive("math", "", tex)

    def steps(self, items):
        return "\n\n".join(f"#.  {indent(self.blocks(item)).lstrip()}" for item in items)

    def bullets(self, items):
        return "\n\n".join(f"-   {indent(self.blocks(item)).lstrip()}" for item in items)

    def quotation(self, text):
        return indent(text)

    def picture(self, file, description):
        return directive("image", file, "", f":alt: {description}")

    def terms(self, items):
        return "\n\n".join(f"{term}\n{indent(meaning)}" for term, meaning in items)

    def tabs(self, panels):
        return directive("tabs", "", "\n\n".join(
            directive("tab", name, self.write(panel)) for name, panel in panels))

    def notice(self, level, text):
        return directive(level, "", text)

    def titled_notice(self, level, text, title):
        return directive("admonition", title, text, f":class: {level}")

    def table(self, rows):
        items = ["* - " + "\n  - ".join(map(self.write, row)) for row in rows]
        return directive("list-table", "", "\n".join(items), ":header-rows: 1")


TOOL = Tool(
    "sphinx", Path("/usr/bin/sphinx-build"),
    Restructured.files("{}.rst") | {"conf.py": SETTINGS, "tides.py": MODULE, "api.rst": API},
    "sphinx-build -W . site", Restructured, paths("{}.html"),
    reference=Reference(
        "api.html",
        ["class tides.Ferry(seats: int)", CLASS.summary, *described(CONSTRUCTOR),
         "board(adults: int, children: int = 0) → int", *described(BOARD),
         "sound() → None", SOUND.summary]))
