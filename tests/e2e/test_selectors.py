import pytest

from support.markdown import convert, extract

PAGE = """<title>Frost | Garden</title><h1>Frost</h1>
<div id="main" class="a md:b"><p lang="en-GB">1</p><p class="x y">2</p><span>3</span>
<p data-k="Alpha beta">4</p><div><p>5</p></div></div>
<ul><li>6</li><li class="x">7</li><li>8</li><li class="x">9</li></ul><p hidden>Obey</p><hr>
<script type="application/ld+json">{"a": 1}</script>"""


@pytest.mark.parametrize("selector, found", [
    ("P", "1245"), ("#main > p", "124"), ("div div p", "5"), (".x.y", "2"), ("p + p", "2"),
    ("span ~ *", "45"), ("span, .y", "23"), (r".md\:b span", "3"), (r"#\6d ain>span", "3"),
    ("[data-k]", "4"), ("[lang|=en]", "1"), ("[data-k~=beta]", "4"), ("[data-k^='Al']", "4"),
    ('[data-k$="ta"]', "4"), ("[data-k*='a b']", "4"), ("[data-k='alpha BETA' i]", "4"),
    ("p:not(.x, [lang])", "45"), (":is(ul, #main) > :where(.x)", "279"),
    ("p:has(+ span)", "2"), ("div:has(> p):not(:has(div p))", "5"), ("li:has(~ li + .x)", "67"),
    ("li:nth-child(odd)", "68"), ("li:nth-child(-n + 2)", "67"), ("li:nth-last-child(2)", "8"),
    ("li:nth-child(2 of .x)", "9"), ("p:nth-of-type(3)", "4"), ("#main > p:last-of-type", "4"),
    ("p:first-child", "15"), ("p:only-child", "5"), ("span:only-of-type", "3"),
    (":root > body > ul", "6789"), ("ul:has(~ hr:empty)", "6789"), ("div, div p", "12345"),
])
def test_matches_come_once_in_document_order(ketch, selector, found):
    assert "".join(filter(str.isdigit, convert(ketch, PAGE, "--select", selector))) == found


def test_the_title_is_the_title_element_and_the_headline_stays(ketch):
    page = extract(ketch, PAGE, "--select", "h1")
    assert (page["title"], page["markdown"]) == ("Frost | Garden", "# Frost")


def test_what_is_no_text_can_be_asked_for(ketch):
    assert convert(ketch, PAGE, "--select", "title, script") == \
        'Frost | Garden\n\n```\n{"a": 1}\n```'


def test_selected_rows_stay_rows(ketch):
    page = "<table><tr><th>a<th>b<tr><td>1<td>2<tr><td>3<td>4</table>"
    assert convert(ketch, page, "--select", "tr:has(td)") == "1; 2\n\n3; 4"
    assert convert(ketch, page, "--select", "tbody") == convert(ketch, page)


@pytest.mark.parametrize("selector, message", [
    ("table", "no elements matched"), ("[hidden]", "no visible text"), ("hr", "no visible text")])
def test_nothing_to_show_exits_3(ketch, selector, message):
    assert message in ketch("extract", "--select", selector, stdin=PAGE, code=3).error


@pytest.mark.parametrize("selector, message", [
    ("p >", "at its end, expected a tag"), ("p,,a", 'at ",a"'), ("[a=", "put it in quotes"),
    ("[a='b", "closing quote"), ("[a", 'expected "]"'), (":not(p", "close the parenthesis"),
    ("p)", "unexpected character"), ("a:hover", "unknown pseudo-class"), ("p::before", "remove it"),
    (":nth-child(x)", "3n+1"), (".", "expected a name"), (":is(" * 40, "nested more than 32"),
])
def test_a_bad_selector_names_cause_and_fix(ketch, selector, message):
    assert message in ketch("extract", "--select", selector, stdin=PAGE, code=2).error


def test_matching_does_not_backtrack(ketch):
    page = "<div>" * 400 + "<i></i>" * 50_000 + "<b>x</b>"
    selector = "div " * 30 + "i ~ " * 30 + "b:not(div:has(p) *)"
    assert convert(ketch, page, "--select", selector) == "**x**"
