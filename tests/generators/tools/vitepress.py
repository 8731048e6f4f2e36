"""VitePress with its default theme, and MathJax."""

from generators.syntax import DollarMath, Markdown, QuotedNotices, Unsupported, fence
from generators.tool import NODE_MODULES, Tool, paths

SETTINGS = """
import footnote from "markdown-it-footnote";

export default {
  title: "Tides", srcDir: "docs", outDir: "site",
  markdown: {math: true, config: parser => parser.use(footnote)},
  themeConfig: {sidebar: [
    {text: "Handbook", link: "/"}, {text: "Guide", link: "/guide"},
    {text: "Fares", link: "/fares"}]},
};
"""


def container(kind, text):
    return f"::: {kind}\n{text}\n:::"


class Vite(DollarMath, QuotedNotices, Markdown):
    tasks = None

    def icon(self, is_tick):
        return ":white_check_mark:" if is_tick else ":x:"

    def titled_code(self, language, text, title):
        return self.tabs([(title, (language, text))])

    def numbered_code(self, language, text):
        return fence(f"{language}:line-numbers {{3}}", text)

    def diff(self, language, text):
        comments = {" ": "", "+": " # [!code ++]", "-": " # [!code --]"}
        return fence(language, "\n".join(line[1:] + comments[line[0]] for line in text.split("\n")))

    def tabs(self, panels):
        if any(isinstance(panel, str) for _, panel in panels):
            raise Unsupported(panels)
        return container("code-group", "\n\n".join(
            fence(f"{language} [{name}]", text) for name, (language, text) in panels))

    def titled_notice(self, level, text, title):
        return container(f"{level} {title}", text)

    def details(self, summary, text):
        return container(f"details {summary}", text)


TOOL = Tool(
    "vitepress", NODE_MODULES / ".bin/vitepress",
    Vite.files("docs/{}.md") | {".vitepress/config.mjs": SETTINGS},
    'ln -s "$NODE_MODULES" node_modules; vitepress build', Vite, paths("{}.html"))
