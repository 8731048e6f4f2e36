"""MkDocs with the Material theme, and mkdocstrings."""

from generators.python_api import MODULE
from generators.source import BOARD, CLASS, CONSTRUCTOR, SOUND, described
from generators.syntax import ColonTerms, DollarMath, Markdown, fence, indent
from generators.tool import CONDA_PROGRAMS, Reference, Tool, paths

SETTINGS = """
site_name: Tides
site_dir: site
theme: {name: material, font: false}
nav: [index.md, guide.md, fares.md, api.md]
plugins:
  - search
  - mkdocstrings: {handlers: {python: {paths: [.], options: {
      docstring_style: sphinx, show_signature_annotations: true, show_source: false}}}}
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - toc: {permalink: true}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.caret
  - pymdownx.details
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.tasklist: {custom_checkbox: true}
  - pymdownx.tilde
"""


class Material(ColonTerms, DollarMath, Markdown):
    def raised(self, text):
        return f"^{text}^"

    def lowered(self, text):
        return f"~{text}~"

    def icon(self, is_tick):
        return ":white_check_mark:" if is_tick else ":x:"

    def titled_code(self, language, text, title):
        return fence(f'{language} title="{title}" linenums="1"', text)

    def numbered_code(self, language, text):
        return fence(f'{language} linenums="1" hl_lines="3"', text)

    def tabs(self, panels):
        return "\n\n".join(f'=== "{name}"\n\n{indent(self.write(panel))}' for name, panel in panels)

    def notice(self, level, text):
        return f"!!! {level}\n\n{indent(text)}"

    def titled_notice(self, level, text, title):
        return self.notice(f'{level} "{title}"', text)

    def details(self, summary, text):
        return f'??? plain "{summary}"\n\n{indent(text)}'


TOOL = Tool(
    "mkdocs", CONDA_PROGRAMS / "mkdocs",
    Material.files("docs/{}.md") | {
        "mkdocs.yml": SETTINGS, "tides.py": MODULE, "docs/api.md": "# Reference\n\n::: tides\n"},
    "mkdocs build --strict", Material, paths("{}/"),
    reference=Reference(
        "api/",
        ["Ferry", CLASS.summary, "__init__(seats: int)", *described(CONSTRUCTOR),
         "board(adults: int, children: int = 0) -> int", *described(BOARD),
         "sound() -> None", SOUND.summary],
        [("sound() -> None", SOUND.summary)]))
