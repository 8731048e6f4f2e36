"""Doxygen, on pages of Markdown and a C++ header."""

from pathlib import Path

from generators.reading import WithoutLanguages
from generators.source import BOARD, CLASS, CONSTRUCTOR, PROGRAM, SOUND, described
from generators.syntax import Markdown, tagged
from generators.tool import Reference, Tool, paths

SETTINGS = """
PROJECT_NAME = Tides
HTML_OUTPUT = site
GENERATE_LATEX = NO
EXAMPLE_PATH = examples
HTML_EXTRA_FILES = pier.svg
HAVE_DOT = NO
JAVADOC_AUTOBRIEF = YES
USE_MATHJAX = YES
"""

HEADER = f"""{tagged(CLASS)}
class Ferry {{
public:
{tagged(CONSTRUCTOR)}
explicit Ferry(int seats);
{tagged(BOARD)}
int board(int adults, int children = 0);
{tagged(SOUND)}
void sound() const;
}};
"""


class Doxygen(Markdown):
    footnote = tasks = details = diagram = None

    def page(self, name, page):
        return f"# {page.title} {{#{'mainpage' if name == 'index' else name}}}\n\n{self.body(page)}"

    def link(self, text, page):
        return f'@ref {page} "{text}"'

    def picture(self, file, description):
        return f'<img src="{file}" alt="{description}"/>'

    def math(self, tex):
        return f"@f${tex}@f$"

    def formula(self, tex):
        return f"@f[{tex}@f]"

    def code(self, language, text):
        return f"@code{{{'.py' if language == 'python' else '.unparsed'}}}\n{text}\n@endcode"

    diff = code

    def numbered_code(self, language, text):
        return "@include{lineno} fare.py"

    def notice(self, level, text):
        return f"@{level} {text}"


TOOL = Tool(
    "doxygen", Path("/usr/bin/doxygen"),
    Doxygen.files("{}.md") | {"Doxyfile": SETTINGS, "ferry.h": HEADER,
                              "examples/fare.py": PROGRAM + "\n"},
    "doxygen", Doxygen, paths("{}.html"), WithoutLanguages,
    Reference(
        "classFerry.html",
        [CLASS.summary, "Ferry (int seats)", CONSTRUCTOR.summary,
         "board (int adults, int children=0)", BOARD.summary,
         "Ferry::Ferry (int seats)", *described(CONSTRUCTOR),
         "int Ferry::board (int adults, int children = 0)", *described(BOARD), BOARD.since,
         "void Ferry::sound () const", SOUND.summary, SOUND.since, SOUND.deprecated],
        [("board()", BOARD.since), ("sound()", SOUND.deprecated)]))
