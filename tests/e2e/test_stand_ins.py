"""Placeholders and login forms that stand in the place of the content, and those beside it."""

import json

import pytest

from support.server import FILLER

PARAGRAPH = f"<p>{FILLER} {FILLER}</p>"
APP = "<script src=/app.js></script>"
DATA = f"<script type=application/json>{json.dumps(['x' * 30000])}</script>"
FORM = ("<form><label>Benutzer <input name=u></label><label>Passwort <input type=password>"
        "</label><button>Los</button></form>")
MENU = "<ul>" + "<li><a href=/a>Ein anderer Teil dieses Wikis</a>" * 6 + "</ul>"


def article(paragraphs, inside="", outside=""):
    return (f"<title>Gezeiten</title><main><h1>Gezeiten</h1>{PARAGRAPH * paragraphs}{inside}"
            f"</main>{outside}")


@pytest.mark.parametrize("html", [
    article(2, "<div id=prices>Loading...</div>", APP),
    article(2, "<p>Daten werden geladen…</p>", APP),
    article(2, "<div class=skeleton></div>", DATA),
    article(10, "<div id=root>Loading</div>", APP),
    article(10, "<div>Loading prices…</div>", DATA),
    article(8, "", "<div id=__next></div>" + DATA),
], ids=range(6))
def test_static_text_does_not_hide_a_placeholder(ketch, site, html):
    assert ketch.json("scrape", site.route("/a", html))["source"] == "http_shell"


@pytest.mark.parametrize("html", [
    article(2, "<div>Loading...</div>"),
    article(2, "<h2>Loading</h2><pre>Loading...</pre><p hidden>Loading...</p>", DATA),
    article(2, "<div id=comments>Loading...</div>", "<aside>Loading...</aside>" + DATA),
    article(10, "<div>Loading...</div>", APP),
    article(10, "<div>Loading...</div>", DATA.replace("x", FILLER, 1)),
    article(60, "<div id=root>Loading...</div>", DATA),
    f"<div id=__next>{article(10)}</div>{DATA}",
], ids=range(7))
def test_a_text_outweighs_a_placeholder(ketch, site, html):
    assert ketch.json("scrape", site.route("/a", html))["source"] == "http"


@pytest.mark.parametrize("html", [
    f"<title>Wiki</title>{MENU}<h1>Zugang verweigert</h1><p>Sie haben dafür keine Rechte.{FORM}",
    article(0, f"<p>{'请先输入密码。' * 3}{FORM}", f"<footer>{PARAGRAPH * 9}</footer>"),
    '<meta name=robots content="noindex">' + article(3, FORM),
    f"<div class=modal><h2>Вход</h2>{FORM}</div>",
], ids=range(4))
def test_a_password_field_with_little_else_is_a_wall(ketch, site, html):
    error = ketch.json("scrape", site.route("/a", html), code=5)["error"]
    assert error["diagnosis"]["kind"] == "login_required"


@pytest.mark.parametrize("html", [
    article(1, "", f"<aside>{FORM}</aside>"), article(1, "", FORM), article(2, FORM),
    f"<div id=sidebar>{FORM}</div><h1>Gezeiten</h1><p>{FILLER}",
    f"<header>{FORM}</header><h1>Index</h1>{MENU}",
    article(0, f"{FORM}<pre>&lt;input type=password></pre>"),
], ids=range(6))
def test_a_login_box_beside_the_content_is_no_wall(ketch, site, html):
    assert ketch("scrape", site.route("/a", html)).err == ""
