"""Writes the source in a syntax. Each kind of part is the method of the same name."""

import re
import textwrap
from pathlib import Path

from generators.source import DRAWING, PAGES


class Unsupported(Exception):
    """The syntax has no way to say this."""


def indent(text, width=4):
    return textwrap.indent(text, " " * width)


def fence(info, text):
    return f"```{info}\n{text}\n```"


def quote(text):
    return textwrap.indent(text, "> ", lambda line: True)


class Syntax:
    def __init__(self):
        self.notes = []

    def write(self, part):
        if isinstance(part, str):
            return part
        if isinstance(part, list):
            return "".join(map(self.write, part))
        method = getattr(self, re.sub(r"\B(?=[A-Z])", "_", type(part).__name__).lower(), None)
        if not method:
            raise Unsupported(part)
        return method(*part)

    def paragraph(self, text):
        return text

    def blocks(self, parts):
        return "\n\n".join(self.paragraph(self.write(part)) if isinstance(part, (str, list))
                           else self.write(part) for part in parts)

    @classmethod
    def can_say(cls, parts):
        try:
            return bool(cls().blocks(parts))
        except Unsupported:
            return False

    def body(self, page):
        """All but the title, and the sections that this syntax cannot say."""
        sections = [f"{self.heading(name)}\n\n{self.blocks(parts)}"
                    for name, parts in page.sections.items() if self.can_say(parts)]
        return "\n\n".join([self.blocks([page.opening]), *sections, *self.notes]) + "\n"

    @classmethod
    def files(cls, pattern):
        pages = {pattern.format(name): cls().page(name, page) for name, page in PAGES.items()}
        return pages | {str(Path(pattern).with_name("pier.svg")): DRAWING}


class Markdown(Syntax):
    """What all dialects share."""

    def page(self, name, page):
        return f"# {page.title}\n\n{self.body(page)}"

    def heading(self, text):
        return f"## {text}"

    def bold(self, text):
        return f"**{text}**"

    def italic(self, text):
        return f"*{text}*"

    def literal(self, text):
        return f"`{text}`"

    def struck(self, text):
        return f"~~{text}~~"

    def raised(self, text):
        return f"<sup>{text}</sup>"

    def lowered(self, text):
        return f"<sub>{text}</sub>"

    def link(self, text, page):
        return f"[{text}]({page}.md)"

    def footnote(self, text):
        self.notes.append(f"[^{len(self.notes) + 1}]: {text}")
        return f"[^{len(self.notes)}]"

    def icon(self, is_tick):
        return "✅" if is_tick else "❌"

    def code(self, language, text):
        return fence(language, text)

    def diff(self, language, text):
        return fence("diff", text)

    def diagram(self, text):
        return fence("mermaid", text)

    def steps(self, items):
        return "\n\n".join(f"{number}.  {indent(self.blocks(item)).lstrip()}"
                           for number, item in enumerate(items, 1))

    def bullets(self, items):
        return "\n\n".join(f"-   {indent(self.blocks(item)).lstrip()}" for item in items)

    def quotation(self, text):
        return quote(text)

    def picture(self, file, description):
        return f"![{description}](./{file})"

    def tasks(self, items):
        return "\n".join(f"- [{'x' if is_done else ' '}] {text}" for is_done, text in items)

    def details(self, summary, text):
        return f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>"

    def table(self, rows):
        head, *rest = [[self.write(cell) for cell in row] for row in rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rest])


class DollarMath:
    def math(self, tex):
        return f"${tex}$"

    def formula(self, tex):
        return f"$$\n{tex}\n$$"


class ColonTerms:
    def terms(self, items):
        return "\n\n".join(f"{term}\n:   {meaning}" for term, meaning in items)


class QuotedNotices:
    def notice(self, level, text):
        return quote(f"[!{level.upper()}]\n{text}")


def block_comment(text):
    return f"/**\n{textwrap.indent(text, '*', lambda line: True)}*/"


def tagged(member):
    """The comment on a member, as Javadoc and Doxygen read it."""
    tags = [(f"param {name}", meaning) for name, meaning in (member.parameters or {}).items()]
    tags += [("return", member.returns), ("since", member.since), ("deprecated", member.deprecated)]
    lines = [member.summary, "", *(f"@{tag} {text}" for tag, text in tags if text)]
    return block_comment("".join(f" {line}\n" for line in lines))
