"""What each kind of markup becomes, in the forms that common tools emit."""

import pytest

from support.markdown import convert

SITE = "https://example.com"


def fenced(language, code):
    return f"```{language}\n{code}\n```"


INLINE = {
    "neighbours join": ("<b>a</b><b>b</b> <i></i>c", "**ab** c"),
    "style spans blocks": ("<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"),
    "stars would not work": ("<b>Note:</b>text", "<strong>Note:</strong>text"),
    "no-break space": ("<b>Note:&nbsp;</b>text", "**Note:** text"),
    "narrow space": ("<b>a&#8239;</b>b&#8239;c", "**a** b\u202fc"),
    "breaks": ("a<br>b<br><br>c<br>", "a  \nb\n\nc"),
    "rules only between": ("<hr>a<hr><hr>b<hr>", "a\n\n---\n\nb"),
    "scripts": ("10<sup>3</sup> H<sub>2</sub>O 2<sup>nd</sup>",
                "10<sup>3</sup> H<sub>2</sub>O 2nd"),
    "ruby": ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>", "漢(かん)"),
    "lone signs": ("a * b, 5* ~5 to ~9 [x] a<5 & b_c", "a * b, 5* ~5 to ~9 [x] a<5 & b_c"),
    "tags stay text": ("&lt;script&gt; [a](b) &amp;lt;", r"\<script> [a]\(b) \&lt;"),
    "laid out apart": ('<span class="k">Price</span><span class="v">12</span>'
                       '<div class="flex"><span>a</span><span>b</span></div>', "Price 12\n\na b"),
    "drop cap": ('<span class="cap">T</span><span class="rest">HE end</span>', "THE end"),
    "button in a sentence": ("<p>Press <button>Save</button> now.</p><button>Share</button>",
                             "Press Save now."),
    "shadow root": ('<p>a</p><x-y><template shadowrootmode="open">b</template></x-y>'
                    "<template>c</template>", "a\n\nb"),
}

LINKS = {
    "own address": ('<a href="https://a.example/b_c">https://a.example/b_c</a>',
                    "<https://a.example/b_c>"),
    "code": ('<code><a href="/f">f()</a></code>', f"[`f()`]({SITE}/f)"),
    "card": ('<p>x</p><a href="/c"><p>News</p><h3>Title</h3><p>Teaser</p></a>',
             f"x\n\nNews\n\n### [Title]({SITE}/c)\n\nTeaser"),
    "leads nowhere": ('<a href="#">a</a> <a href=" JavaScript:x()">b</a> <a>c</a>', "a b c"),
    "self link in heading": ('<p>x</p><h2><a href="#use">Use</a></h2>', "x\n\n## Use"),
    "bang": ('Go!<a href="/a">a</a>', rf"Go\![a]({SITE}/a)"),
    "srcset": ('<img alt="a" srcset="/s.png 1x, /l,1.png 2x">', f"![a]({SITE}/l,1.png)"),
    "picture": ('<picture><source srcset="/p.webp"><img alt="a"></picture>',
                f"![a]({SITE}/p.webp)"),
    "noscript image": ('x<img alt="a" src="data:,"><noscript><img src="/n.png"></noscript>',
                       f"x![a]({SITE}/n.png)"),
    "unknown lazy loader": ('<img src="data:," data-x="/a.jpg"><img src="/b">',
                            f"![]({SITE}/a.jpg) ![]({SITE}/b)"),
    "alt stays text": ('<img src="/a" alt="](b) <i>">', rf"![\](b) \<i>]({SITE}/a)"),
    "counter and emoji": ('<img src="/t.gif" width="1" height="1">'
                          '<img class="emoji" alt="🙂" src="/e.png">', "🙂"),
}

LISTS = {
    "nested": ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
    "empty items": ("<ul><li><li>a<li> </ul>", "- a"),
    "numbers": ('<ol reversed><li>a<li>b</ol><p>x<ol><li value="7">c</ol>',
                "2. a\n1. b\n\nx\n\n7. c"),
    "neighbouring": ("<ol><li>a</ol><ol><li>b</ol>", "1. a\n\n1) b"),
    "tasks": ('<ul><li><input type="checkbox" checked> a<li><input type="checkbox"> b</ul>',
              "- [x] a\n- [ ] b"),
    "definitions": ("<dl><dt>Term<dd>Meaning</dl>", "**Term**\n\nMeaning"),
    "signature": ('<dl><dt class="sig"><em>class</em> <span>A</span>(<em>*b</em>)'
                  '<a class="headerlink" href="#A">¶</a><dd>Doc</dl>', "`class A(*b)`\n\nDoc"),
    "quote": ("<blockquote><p>a<pre>b\n\nc</pre></blockquote>",
              "> a\n>\n> ```\n> b\n>\n> c\n> ```"),
}

CODE = {
    "pygments": ('<div class="highlight-python notranslate"><div class="highlight"><pre>'
                 '<span></span><span class="linenos">1</span>a\n<span class="linenos">2</span>  b\n'
                 "</pre></div></div>", fenced("python", "a\n  b")),
    "pygments table": ('<div class="language-c highlight"><table class="highlighttable"><tr>'
                       '<td class="linenos"><div><pre>1\n2</pre></div></td><td class="code"><div>'
                       "<pre><code>a\nb\n</code></pre></div></td></tr></table></div>",
                       fenced("c", "a\nb")),
    "chroma table": ('<table class="lntable"><tr><td class="lntd"><pre><code>1\n2\n</code></pre>'
                     '</td>\n<td class="lntd">\n<pre><code data-lang="go">a\nb\n</code></pre></td>'
                     "</tr></table>", fenced("go", "a\nb")),
    "row per line": ('<table><tr><td class="blob-num" data-line-number="1"></td>'
                     '<td class="blob-code">a</td></tr><tr><td class="blob-num"></td>'
                     '<td class="blob-code">\n</td></tr><tr><td class="blob-num"></td>'
                     '<td class="blob-code">  <span>b</span></td></tr></table>',
                     fenced("", "a\n\n  b")),
    "div per line": ('<table><tr><td class="gutter"><div>1</div><div>2</div></td><td class="code">'
                     "<div><div><code>a</code></div><div><code>&nbsp;&nbsp;</code><code>b</code>"
                     "</div></div></td></tr></table>", fenced("", "a\n  b")),
    "lines end in br": ('<pre class="language-js"><code><div class="token-line">a<br></div>'
                        '<div class="token-line"><span></span><br></div>'
                        '<div class="token-line">b<br></div></code></pre>', fenced("js", "a\n\nb")),
    "lines without ends": ('<pre><code><span class="line">a</span><span class="line"></span>'
                           '<span class="line">b</span></code></pre>', fenced("", "a\n\nb")),
    "list per line": ("<pre><ol><li>a</li><li> b</li></ol></pre>", fenced("", "a\n b")),
    "language on wrapper": ('<div class="highlight highlight-source-shell"><pre>a</pre></div>',
                            fenced("shell", "a")),
    "language as label": ('<p>x</p><p>JS</p><pre class="language-js">a</pre>',
                          "x\n\n" + fenced("js", "a")),
    "unselectable numbers": ('<pre><span style="user-select: none">1</span>a\n'
                             '<span class="select-none">2</span>3</pre>', fenced("", "a\n3")),
    "brush": ('<pre class="brush: sql; gutter: false">a</pre>', fenced("sql", "a")),
    "unsafe language": ('<pre data-lang="a`b">a</pre>', fenced("", "a")),
    "language of the page": ('<div class="lang-en"><pre>a</pre></div>', fenced("", "a")),
    "button inside": ("<pre><button>Copy</button><code>a\r\n\tb</code></pre>",
                      fenced("", "a\n\tb")),
    "no pre": ('<div style="white-space: pre"><div>a</div><div>  b</div></div>',
               fenced("", "a\n  b")),
    "code with br": ("<p><code>a<br>\nb</code></p>", fenced("", "a\nb")),
    "wrapping point": ("<pre>--\u200b--a\u200bb</pre>", fenced("", "--\u200b--ab")),
}

TABLES = {
    "no header": ("<table><tr><td>a<td>b<tr><td>c<td>d</table>",
                  "| | |\n| --- | --- |\n| a | b |\n| c | d |"),
    "bold header": ("<table><tr><td><b>a</b><td><b>b</b><tr><td>c<td>d</table>",
                    "| a | b |\n| --- | --- |\n| c | d |"),
    "grouped headers": ('<table><thead><tr><th rowspan="2">Year<th colspan="2">Sales<tr><th>EU'
                        "<th>US<tbody><tr><td>1<td>2<td>3</table>",
                        "| Year | Sales EU | Sales US |\n| --- | --- | --- |\n| 1 | 2 | 3 |"),
    "rowspan repeats": ('<table><tr><th>a<th>b<tr><td rowspan="0">c<td>d<tr><td>e</table>',
                        "| a | b |\n| --- | --- |\n| c | d |\n| c | e |"),
    "huge colspan": ('<table><tr><th>a<th>b<tr><td colspan="1000000">c</table>',
                     "| a | b |\n| --- | --- |\n| c | |"),
    "nested": ("<table><tr><th>a<th>b<tr><td>c<td><table><tr><td>1<td>2<tr><td>3<td>4</table>"
               "</table>", "| a | b |\n| --- | --- |\n| c | 1; 2<br>3; 4 |"),
    "list in cell": ("<table><tr><th>a<th>b<tr><td>c<td><ul><li>d<li>e</ul></table>",
                     "| a | b |\n| --- | --- |\n| c | - d<br>- e |"),
    "code keeps its lines": ("<table><tr><th>Old<th>New<tr><td>a<td><pre>b\n c</pre></table>",
                             "**Old**\n\na\n\n**New**\n\n" + fenced("", "b\n c")),
    "foot written first": ("<table><thead><tr><td>a<td>b<tfoot><tr><td>e<td>f<tbody><tr><td>c"
                           "<td>d</table>", "| a | b |\n| --- | --- |\n| c | d |\n| e | f |"),
}

MATH = {
    "mathjax 2": ('a <span class="MathJax_Preview">x2</span><span class="MathJax">x2</span>'
                  '<script type="math/tex">x^2</script>', "a $x^2$"),
    "mathjax 3": ('a <mjx-container class="MathJax"><mjx-math aria-hidden="true">x</mjx-math>'
                  "<mjx-assistive-mml><math><mi>x</mi></math></mjx-assistive-mml></mjx-container>",
                  "a $x$"),
    "mediawiki": ('a <span><span style="display: none;"><math alttext="{\\displaystyle x_{1}}">'
                  '<mi>x</mi></math></span><img src="/x.svg" aria-hidden="true" alt="x"></span>',
                  "a $x_{1}$"),
    "not yet rendered": ('<span class="math">\\(a_i\\)</span><div class="math">\\[b\n= c\\]</div>',
                         "$a_i$\n\n$$b = c$$"),
    "left to a script": ('<script src="/mathjax.js"></script>'
                         '$5 or $6, \\(a_*\\) and $b_*$: \\[c\\]',
                         "$5 or $6, $a_*$ and $b_*$:\n\n$$c$$"),
    "image": ('<img class="latex" src="/l.png" alt="e^x">', "$e^x$"),
    "mathml": ("<math><munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>sin</mi><mover>"
               "<mi>x</mi><mo>^</mo></mover><mroot><mi>α</mi><mn>3</mn></mroot></math>",
               r"$\sum _{i}^{n}\sin \hat{x}\sqrt[3]{\alpha }$"),
    "stays text": ('<p><script type="math/tex"><img src=x> [a](b)</script>',
                   "$< img src=x> [a] (b)$"),
}

NOTES = {
    "mediawiki": ('a<sup class="reference"><a href="#n-1"><span>[</span>1<span>]</span></a></sup>'
                  '<ol><li id="n-1"><span class="mw-cite-backlink"><a href="#r">^</a></span> Note'
                  "</ol>", "a[^1]\n\n[^1]: Note"),
    "sphinx": ('a <a href="#f" role="doc-noteref">[2]</a><aside class="footnote" id="f"><span '
               'class="label">[<a role="doc-backlink" href="#r">2</a>]</span><p>One<p>Two</aside>',
               "a [^2]\n\n[^2]: One\n\n    Two"),
    "note is missing": ('1742<sup><a href="#gone">1</a></sup>', "1742[1]"),
    "docusaurus tabs": ('<ul role="tablist"><li role="tab">npm<li role="tab">Yarn</ul><div>'
                        '<div role="tabpanel">a</div><div role="tabpanel" hidden>b</div></div>',
                        "**npm**\n\na\n\n**Yarn**\n\nb"),
    "mkdocs tabs": ('<div class="tabbed-labels"><label>C</label><label>Go</label></div><div>'
                    '<div class="tabbed-block">a</div><div class="tabbed-block">b</div></div>',
                    "**C**\n\na\n\n**Go**\n\nb"),
}

GROUPS = dict(inline=INLINE, links=LINKS, lists=LISTS, code=CODE, tables=TABLES, math=MATH,
              notes=NOTES)


@pytest.mark.parametrize("page, markdown", [
    pytest.param(*example, id=f"{group}: {name}")
    for group, examples in GROUPS.items() for name, example in examples.items()])
def test_conversion(ketch, page, markdown):
    assert convert(ketch, page) == markdown


@pytest.mark.parametrize("page, trimmed", [
    ("<p>x<h2>A <i>b</i></h2><ul><li><b>c</b> <a href='/(d)'>e <code>f</code></a></ul>",
     "x\n\nA b\n\n- c e f"),
    ("max_idle_conns <code>a_b_ *c*</code>", "max_idle_conns a_b_ *c*"),
    ("a<a href='/b'><img src='/c' alt='d'></a>", "a"),
    ("<ul><li><pre># a **b**\n```</pre></ul><b>c</b>",
     "- ````\n  # a **b**\n  ```\n  ````\n\nc"),
    ("<ul><li><a href=/a>b<br><b>c</b></a><li>d</ul>", "- b  \n  c\n- d"),
    ("*a* and $5 <b>or</b> $6", r"\*a\* and $5 or $6"),
    ("<b>提示：</b>水 <span class='math'>$a_{i}*b_{j}*c$</span>", "提示：水 $a_{i}*b_{j}*c$"),
])
def test_trim(ketch, page, trimmed):
    assert convert(ketch, page, "--trim") == trimmed
