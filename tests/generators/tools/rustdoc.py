"""rustdoc. Each page is a module, and "since" needs the attributes of Rust's own library."""

import textwrap

from generators.source import BOARD, CLASS, CONSTRUCTOR, PAGES, SOUND
from generators.syntax import Markdown
from generators.tool import CONDA_PROGRAMS, Reference, Tool, paths


class Rustdoc(Markdown):
    def page(self, name, page):
        return self.body(page)

    def heading(self, text):
        return f"# {text}"

    def link(self, text, page):
        return f"[{text}](crate{'' if page == 'index' else '::' + page})"

    def titled_notice(self, level, text, title):
        return f'<div class="{level}">\n\n**{title}**\n\n{text}\n\n</div>'


def attributes(member):
    lines = [textwrap.indent(member.summary, "/// "),
             f'#[stable(feature = "{member.name}", since = "{member.since or "1.0.0"}")]']
    if member.deprecated:
        lines.append(f'#[deprecated(since = "1.5.0", note = "{member.deprecated}")]')
    return "\n".join(lines)


MODULES = "\n".join(f'#[doc = include_str!("{name}.md")] pub mod {name} {{}}'
                    for name in PAGES if name != "index")

CRATE = f"""#![feature(staged_api)]
#![stable(feature = "tides", since = "1.0.0")]
#![doc = include_str!("index.md")]
{MODULES}

{attributes(CLASS)}
pub struct Ferry {{ seats: u32 }}

impl Ferry {{
{attributes(CONSTRUCTOR)}
pub fn new(seats: u32) -> Self {{ Ferry {{ seats }} }}
{attributes(BOARD)}
pub fn board(&mut self, adults: u32, children: u32) -> u32 {{ self.seats - adults - children }}
{attributes(SOUND)}
pub fn sound(&self) {{}}
}}
"""

TOOL = Tool(
    "rustdoc", CONDA_PROGRAMS / "rustdoc", Rustdoc.files("{}.md") | {"tides.rs": CRATE},
    "RUSTC_BOOTSTRAP=1 rustdoc --edition 2021 --out-dir site tides.rs",
    Rustdoc, paths("tides/{}/index.html", "tides/index.html"),
    reference=Reference(
        "tides/struct.Ferry.html",
        ["pub struct Ferry", CLASS.summary, "impl Ferry",
         "pub fn new(seats: u32) -> Self", CONSTRUCTOR.summary,
         "pub fn board(&mut self, adults: u32, children: u32) -> u32", BOARD.since, BOARD.summary,
         "pub fn sound(&self)", SOUND.since, SOUND.deprecated, SOUND.summary],
        [("pub fn new(seats: u32) -> Self", "1.0.0"), ("pub fn sound(&self)", SOUND.since)]),
    title="Module {name}", preamble="Source")
