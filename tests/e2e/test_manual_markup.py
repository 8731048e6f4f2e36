"""What generators of manuals write, cut down to its kind. tests/generators runs the real ones."""

import pytest

from support.markdown import URL, convert


def fenced(code, language=""):
    return f"```{language}\n{code}\n```"


def group(name, *parts, height=0):
    return f'<g data-mml-node="{name}" transform="translate(9,{height})">{"".join(parts)}</g>'


def token(name, text, height=0):
    return group(name, *(f'<path data-c="{ord(c):X}"/>' for c in text), height=height)


def drawn(*parts, display="false"):
    return (f'<mjx-container class="MathJax" display="{display}"><svg><g>{group("math", *parts)}'
            "</g></svg></mjx-container>")


X, ONE, TWO = token("mi", "𝑥"), token("mn", "1"), token("mn", "2")
MARKER = "<p>a<sup><a href=#n>1</a></sup></p>"

EXAMPLES = {
    "file name": ('<div class="codeBlock"><div class="codeTitle">a.py</div><div><pre>x</pre></div>',
                  "**a.py**\n\n" + fenced("x")),
    "caption with a permalink": (
        '<div class="literal-block"><div class="caption">a.py<a class="headerlink" href="#i">'
        "\uf0c1</a></div><pre>x</pre>", "**a.py**\n\n" + fenced("x")),
    "title of no code": ('<div><div class="title">Setup</div><pre>x</pre>',
                         "Setup\n\n" + fenced("x")),
    "language shown": ('<div class="language-sh"><button></button><span>sh</span><pre>x</pre>',
                       fenced("x", "sh")),
    "other word shown": ('<div class="language-sh"><span>root</span><pre>x</pre>',
                         "root\n\n" + fenced("x", "sh")),
    "diagram in pre": ('<pre class="mermaid">a --> b</pre>', fenced("a --> b", "mermaid")),
    "diagram in div": ('<div class="mermaid">\n    graph\n  a\n</div>',
                       fenced("graph\n  a", "mermaid")),
    "drawn diagram": ('<div class="mermaid"><svg></svg></div>a', "a"),
    "lines in no pre": (
        '<div class="fragment"><div class="line"><span class="lineno"> 1</span>a</div>\n'
        '<div class="line"> </div>\n<div class="line">  b</div></div>', fenced("a\n\n  b")),
    "fragment of a slide": ('<div class="fragment"><div>a</div><div>b</div></div>', "a\n\nb"),
    "coloured changes": ('<pre class="language-c"><span class="diff remove">a</span>\n'
                         '<span class="diff add">b</span></pre>', fenced("-a\n+b", "diff")),
    "tree view": ("<div><code><button></button>{<ul><li><div>a: [<ul><li>1</ul>],</div>"
                  "<li>b: 2</ul>}</code></div>", fenced("{\n  a: [\n    1\n  ],\n  b: 2\n}")),
    "signature": ('<div class="member-signature"><span>int</span>&nbsp;f(a,\n b)</div>',
                  fenced("int f(a, b)")),
    "signature in cells": ('<table class="memname"><tr><td>f<td>(<td>int<td><em>a</em>,'
                           "<tr><td><td><td>int<td>b<tr><td><td>)</table>",
                           fenced("f (int a, int b)")),

    "tabs of radio buttons": (
        '<div class="tabs"><input type=radio><label>npm</label><input type=radio><label>yarn'
        '</label></div><div class="blocks"><div>a</div><div>b</div></div>',
        "**npm**\n\na\n\n**yarn**\n\nb"),
    "tabs between their panels": (
        '<div class="tabs"><button>npm<i hidden>no</i></button><div class="tab-content">a</div>'
        '<button hidden>no</button><div class="tab-content">b</div></div>', "**npm**\n\na\n\nb"),
    "tabs before their panels": (
        '<div class="tab-set"><input type=radio><label>A</label><input type=radio><label>B</label>'
        '<div class="panel">a</div><div class="panel">b</div></div>', "**A**\n\na\n\n**B**\n\nb"),
    "tabs that name their panels": (
        '<div class="tabs"><button data-target="#a">A</button><button data-target="#b">B</button>'
        '</div><div class="panels"><div id="b">b</div><div id="a">a</div></div>',
        "**B**\n\nb\n\n**A**\n\na"),
    "lone button": ('<div class="tab"><button>back</button><div class="content">a</div>', "a"),
    "more tabs than panels": ('<div class="tabs"><button>A</button><button>B</button>'
                              '<div class="content">b</div></div>', "b"),

    "request": ("<button><span>get</span><span>/a</span><svg></svg></button>", "get /a"),
    "request in boxes": ("<button aria-expanded=false><span>GET</span><div><span>/a</span>"
                         "<div>List all</div></div></button>", "GET /a List all"),
    "reply": ("<button><b>404</b><div><p>Gone</p></div></button>" * 2,
              "**404** Gone\n\n**404** Gone"),
    "commands": ("<button><span>Get</span><span>started</span></button>"
                 "<button><span>120</span><span>likes</span></button>a", "a"),
    "switch of the contents": ('<button class="tocCollapsible">On this page</button>a', "a"),
    "switch of a description": (
        '<details open><summary class="hideme">Expand</summary>a</details>', "a"),
    "details that a script closed": (
        '<details><summary>A</summary><div style="display:none">a<i hidden>no</i></div></details>'
        "<details><summary>B</summary><p>b</p><div hidden>no</div></details>"
        "<details open><summary>C</summary><div hidden>no</div></details>",
        "**A**\n\na\n\n**B**\n\nb\n\n**C**"),
    "version beside a heading": (
        '<details><summary><section><span class="rightside">1.2</span><a href="#f">§</a><h4>f</h4>'
        "</section></summary>a</details>", "#### f\n\n1.2\n\na"),
    "permalink in a wrapper": ('<p>a<h2><span><a href="#f">◆&nbsp;</a></span>f</h2>', "a\n\n## f"),
    "term that links to itself": ('<dl><dt id="a"><a href="#a">Ebb</a><dd>b</dl>', "**Ebb**\n\nb"),

    "grid": ('<div class="summary-table"><div class="table-header">A</div>'
             '<div class="table-header">B</div><div><code>f(a,\n b)</code></div><div>2</div></div>',
             "| A | B |\n| --- | --- |\n| `f(a, b)` | 2 |"),
    "grid with a cell missing": (
        '<div class="summary-table"><div class="table-header">A</div><div class="table-header">B'
        "</div><div>1</div></div>", "A\n\nB\n\n1"),
    "heading in a table": ("<p>a<table><tr><td colspan=2><h2>All</h2><tr><th>A<th>B<tr><td>1<td>2",
                           "a\n\n## All\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"),
    "list of sections": ("<p>a<ul><li><section><h2>F</h2><p>b</section></ul>", "a\n\n## F\n\nb"),
    "list of parts": ('<p>a<ul class="blockList"><li><h2>F</h2><p>b</ul>', "a\n\n## F\n\nb"),
    "quoted warning": ('<blockquote class="blockquote-tag blockquote-tag-warning">'
                       '<p class="blockquote-tag-title">Warning<p>a', "> [!WARNING]\n> a"),
    "deprecation": ('<dl class="deprecated"><dt>Deprecated:<dd>Use g.</dl>',
                    "> [!WARNING]\n> **Deprecated:**\n>\n> Use g."),
    "deprecated entry": ('<div class="deprecated"><p>f()<p>Deprecated</div>', "f()\n\nDeprecated"),
    "warning in a table": (
        '<div class="admonitionblock warning"><table><tr><td class="icon"><i title="Warning"></i>'
        '<td><div class="title">Lost</div>a</table></div>', "> [!WARNING]\n> **Lost**\n>\n> a"),
    "tip in a table of two rows": (
        '<div class="tip"><table><tr><td rowspan=2><img alt="[Tip]" src="t.png"><th>Tip'
        "<tr><td>a</table></div>", "> [!TIP]\n> a"),
    "table in a note": ('<div class="note"><table><tr><th>A<th>B<tr><td>1<td>2</table></div>',
                        "> [!NOTE]\n>\n> | A | B |\n> | --- | --- |\n> | 1 | 2 |"),
    "tasks in icons": ('<ul class="checklist"><li><p><i class="fa fa-check-square-o"></i> a'
                       '<li><p><i class="fa fa-square-o"></i> b</ul>', "- [x] a\n- [ ] b"),
    "citation's label": ('<span class="label">[<a role="doc-backlink" href="#a">CIT</a>]</span>',
                         f"[[CIT]({URL}#a)]"),
    "emoji by its nickname": (
        '<img class="emoji" alt="de" src="/emoji/unicode/1f1e9-1f1ea.png?v8"> '
        '<img class="emoji" alt=":cat:" src="/emoji/unicode/cat.png">', "🇩🇪 :cat:"),

    "rule above footnotes": (MARKER + "<hr><section><ol><li id=n>note</ol></section>",
                             "a[^1]\n\n[^1]: note"),
    "rule above other text": (MARKER + "<hr>b<ol><li id=n>note</ol>",
                              "a[^1]\n\n---\n\nb\n\n[^1]: note"),
    "footnote by its raised anchor": (
        "a<sup><a href=#n id=back>1)</a></sup><p>b</p><div><div><sup><a href=#back id=n>1)</a>"
        "</sup> <div>note</div></div></div>", "a[^1]\n\nb\n\n[^1]: note"),
    "indices among styled runs": (
        '<span class=plain>40 m</span><sup class=small>2</sup><span class=plain> of H</span>'
        '<span class=small style="vertical-align: sub">2</span><span class=plain>O</span>',
        "40 m<sup>2</sup> of H<sub>2</sub>O"),
    "footnote by its anchor": (
        MARKER + "<div id=footnote1><p><a name=n href=#back>1</a>note<p>more</div><p>b",
        "a[^1]\n\n[^1]: note\n\n    more\n\nb"),

    "drawn formula": ("a " + drawn(token("mi", "𝛼"), token("mo", "="), token("mn", "1.5")),
                      r"a $\alpha =1.5$"),
    "drawn fraction": (drawn(group("mfrac", ONE, X, "<rect/>"), display="true"),
                       r"$$\frac{1}{x}$$"),
    "drawn binomial": (drawn(group("mfrac", X, TWO)), r"$\begin{matrix}x \\ 2\end{matrix}$"),
    "binomial": ('<math><mfrac linethickness="0px"><mi>n</mi><mn>2</mn></mfrac></math>',
                 r"$\begin{matrix}n \\ 2\end{matrix}$"),
    "thin bar": ('<math><mfrac linethickness="0.5px"><mi>n</mi><mn>2</mn></mfrac></math>',
                 r"$\frac{n}{2}$"),
    "isotope": ("<math><mmultiscripts><mi>C</mi><mn>2</mn><none/><mprescripts/><mn>6</mn>"
                "<mn>14</mn></mmultiscripts></math>", "${}_{6}^{14}C{}_{2}^{}$"),
    "struck factor": ('<math><menclose notation="updiagonalstrike"><mn>3</mn></menclose></math>',
                      r"$\cancel{3}$"),
    "drawn root": (drawn(group("msqrt", f"<g>{X}</g>", token("mo", "√"), "<rect/>")),
                   r"$\sqrt{x}$"),
    "power drawn before index": (
        drawn(group("msubsup", X, token("mn", "2", 413), token("mn", "1", -247))), "$x_{1}^{2}$"),
    "limits drawn in order": (
        drawn(group("munderover", X, token("mn", "1", -900), token("mn", "2", 900))),
        "$x_{1}^{2}$"),
    "tall brackets": (drawn(token("mo", "⎛⎝⎜"), X, token("mo", "⎞⎠⎟")), "$(x)$"),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_conversion(ketch, name):
    page, markdown = EXAMPLES[name]
    assert convert(ketch, page) == markdown
