"""Docusaurus with its classic theme, and KaTeX."""

from generators.reading import Reading
from generators.syntax import DollarMath, Markdown, fence
from generators.tool import NODE_MODULES, Tool, paths

SETTINGS = """
import katex from "rehype-katex";
import math from "remark-math";

export default {
  title: "Tides", url: "http://localhost", baseUrl: "/", trailingSlash: true,
  presets: [["classic", {blog: false, docs: {
    routeBasePath: "/", remarkPlugins: [math], rehypePlugins: [katex]}}]],
  themeConfig: {
    navbar: {title: "Tides"},
    footer: {copyright: "Copyright the harbour board"},
    prism: {magicComments: [
      {className: "theme-code-block-highlighted-line", line: "highlight-next-line"},
      {className: "code-block-diff-add-line", line: "added"},
      {className: "code-block-diff-remove-line", line: "removed"}]},
  },
};
"""

IMPORTS = "import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';"


class Mdx(DollarMath, Markdown):
    def page(self, name, page):
        return f"---\ntitle: {page.title}\n---\n\n{IMPORTS}\n\n{self.body(page)}"

    def icon(self, is_tick):
        return ":white_check_mark:" if is_tick else ":x:"

    def titled_code(self, language, text, title):
        return fence(f'{language} title="{title}"', text)

    def numbered_code(self, language, text):
        return fence(f"{language} {{3}} showLineNumbers", text)

    def diff(self, language, text):
        comments = {" ": "", "+": "# added\n", "-": "# removed\n"}
        return fence(language, "\n".join(comments[line[0]] + line[1:] for line in text.split("\n")))

    def tabs(self, panels):
        items = [f'<TabItem value="{name}">\n\n{self.write(panel)}\n\n</TabItem>'
                 for name, panel in panels]
        return "\n".join(["<Tabs>", *items, "</Tabs>"])

    def notice(self, level, text):
        return f":::{level}\n\n{text}\n\n:::"

    def titled_notice(self, level, text, title):
        return self.notice(f"{level}[{title}]", text)


class BoxedDetails(Reading):
    """The theme sets collapsed text as it sets a note."""

    def details(self, summary, text):
        return self.titled_notice("note", text, summary)


TOOL = Tool(
    "docusaurus", NODE_MODULES / ".bin/docusaurus",
    Mdx.files("docs/{}.md") | {"docusaurus.config.mjs": SETTINGS, "package.json": "{}"},
    """ln -s "$NODE_MODULES" node_modules
    NO_UPDATE_NOTIFIER=1 DOCUSAURUS_NO_PERSISTENT_CACHE=1 \
        docusaurus build --no-minify --out-dir site""",
    Mdx, paths("{}/"), BoxedDetails)
