"""Text that no reader sees is dropped and counted; text that is a click away is kept."""

import pytest

from support.markdown import convert, extract

SHOWN = "<p>Shown.</p>"


@pytest.mark.parametrize("markup", [
    "<p hidden>{}</p>",
    '<p aria-hidden="true">{}</p>',
    '<p style="color: red; DISPLAY : None !important">{}</p>',
    '<p style="/* a */ visibility:hidden">{}</p>',
    '<p style="opacity: 0.0">{}</p>',
    '<p style="font-size: 1px"><b>{}</b></p>',
    '<p style="position: absolute; left: -9999px">{}</p>',
    '<p style="text-indent: -100em">{}</p>',
    '<p style="clip: rect(0, 0, 0, 0)">{}</p>',
    '<p style="max-height: 0; overflow: hidden">{}</p>',
    '<p style="color: transparent">{}</p>',
    '<p style="color: #fff; background: #FFF">{}</p>',
    '<p style="color: white; background-color: #ffffff">{}</p>',
    '<p style="color: rgba(0, 0, 0, 0)">{}</p>',
    '<p class="a sr-only">{}</p>',
    '<p class="d-none">{}</p>',
    '<p class="x">{}</p><style>.y, .x {{ display: none }}</style>',
    '<style>#x {{ position: absolute; top: -5000px }}</style><p id="x">{}</p>',
    "<dialog>{}</dialog>",
    "<p " + " ".join(f"a{i}" for i in range(200)) + " hidden>{}</p>",
    '<div role="tabpanel" hidden><p hidden>{}</p></div>',
])
def test_hidden_text_is_dropped_and_counted(ketch, markup):
    page = extract(ketch, SHOWN + markup.format("Obey  mé"))
    assert (page["markdown"], page["hidden_chars"]) == ("Shown.", 7)


@pytest.mark.parametrize("markup", [
    '<div hidden="until-found">{}</div>',
    '<div class="accordion-body" style="display: none">{}</div>',
    '<button aria-controls="p"></button><hr><div id="p" hidden>{}</div>',
    '<p><button onclick="show(\'more\')">+</button></p><div id="more" hidden>{}</div>',
    '<div>Why?</div><div class="hidden">{}</div>',
    '<div class="hidden md:block">{}</div>',
    '<div hidden id="S:1">{}</div>',
    '<div style="opacity: 0; transform: translateY(9px)">{}</div>',
    '<div style="font-size: 0"><span style="font-size: 14px">{}</span></div>',
    '<p style="color: transparent; background-clip: text">{}</p>',
    '<p style="font-size: 0.5cm">{}</p>',
    '<p style="font-size: 1.8vmin">{}</p>',
    '<div style="height: 1in; overflow: hidden">{}</div>',
    '<p><span class="sr-only">Ten</span><span aria-hidden="true">{}</span></p>',
    '<style>@media print {{ .x {{ display: none }} }}</style><p class="x">{}</p>',
    '<style>.x {{ display: none }} .on .x {{ display: block }}</style><p class="x">{}</p>',
])
def test_text_within_reach_is_kept(ketch, markup):
    assert convert(ketch, SHOWN + markup.format("Kept")).endswith("\n\nKept")


def test_invisible_characters_go_but_shaping_stays(ketch):
    kept = "می\u200cخواهم ❤\ufe0f\u200d🔥 🏴\U000e0067\U000e0062\U000e0073\U000e0063" \
           "\U000e0074\U000e007f"
    page = extract(ketch, f"<p>a\u200b\u200d\u202e\x1b\U000e0041b 🙂\ufe01\ufe02\ufe03 {kept}</p>")
    assert (page["markdown"], page["hidden_chars"]) == (f"ab 🙂\ufe01 {kept}", 7)


def test_invisible_characters_leave_attributes_too(ketch):
    page = extract(ketch, '<title>a\U000e0041</title><img src="/i" alt="b\U000e0041">')
    assert (page["title"], page["markdown"]) == ("a", "![b](https://example.com/i)")


@pytest.mark.parametrize("markup", [
    '<body style="display: none">{}</body>',
    '<p>Loading</p><div hidden>{}</div>',
    '<nav>Home, and the other links that every page has</nav><main style="opacity: 0">{}</main>',
])
def test_a_wholly_hidden_page_is_kept_with_a_warning(ketch, markup):
    page = markup.format("<p>" + "Story. " * 80 + "</p><p hidden>Obey</p>")
    result = ketch("extract", "--extract-mode", "full", stdin=page)
    assert "Story." in result.body and "Obey" not in result.body
    assert "hidden until a script runs" in result.err


@pytest.mark.parametrize("box, is_kept", [
    ('<div class="text" style="visibility: hidden">', True),
    ('<div class="cookie-policy" hidden>', False),
    ('<div role="dialog" hidden>', False),
    ('<div role="region" class="choices ot-hide">', False),
    ('<div class="sr-only">', False),
])
def test_a_page_that_hides_far_more_than_it_shows(ketch, box, is_kept):
    page = f"<main><h1>News</h1><p>A short start.</p>{box}<p>{'Story. ' * 80}</p></div></main>"
    result = ketch("extract", "--extract-mode", "full", stdin=page)
    assert ("Story." in result.body) == ("hidden until a script runs" in result.err) == is_kept


def test_the_page_behind_an_open_dialog_is_on_show(ketch):
    page = ('<div aria-hidden="true"><main>Story.</main></div>'
            '<div role="dialog" class="overflow-hidden">Join us, and read it all.</div>'
            '<div role="dialog" class="consent consent--hidden">Obey</div>'
            '<div class="modal" aria-hidden="true"><h1>Obey</h1></div>')
    assert convert(ketch, page) == "Story.\n\nJoin us, and read it all."


def test_a_switch_unfolds_only_what_it_names(ketch):
    page = ('<h2><button aria-expanded="false" aria-controls="a">Fares</button></h2>'
            '<div hidden>Obey</div><div hidden id="a">Six.</div>')
    assert convert(ketch, SHOWN + page) == "Shown.\n\n## Fares\n\nSix."


def test_noscript_counts_only_where_it_is_the_page(ketch):
    assert convert(ketch, SHOWN + "<noscript>Obey</noscript>") == "Shown."
    assert convert(ketch, "<div></div><noscript><p>The thread</p></noscript>") == "The thread"


def test_controls_count_only_where_they_are_the_page(ketch):
    form = "<textarea>a\n b</textarea><button>Save</button>"
    assert convert(ketch, SHOWN + form) == "Shown."
    assert convert(ketch, form) == "```\na\n b\n```\n\nSave"
