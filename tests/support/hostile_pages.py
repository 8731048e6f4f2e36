"""Pages built to be slow. Each is a function of how often its trick is repeated."""


def footnotes(n):
    return ("".join(f"<p>a<sup><a href=#n{i}>{i}</a></sup>" for i in range(n)) + "<ol>"
            + "".join(f"<li id=n{i}>note" for i in range(n)) + "</ol>")


def entity_bomb(n):
    """A feed in which each entity is ten of the one before."""
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(n // 10))
    return (f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY e0 "ha">{entities}]><rss><channel>'
            f"<item><title>&e{n // 10}; LAST</title></item></channel></rss>")


PAGES = {
    "nested": lambda n: "<div>" * n,
    "attributes": lambda n: "<p " + " ".join(f"a{i}=1" for i in range(n)) + ">",
    "stray end tags": lambda n: "<span>" * n + "</b></div></x-y>" * n,
    "distinct tags": lambda n: "".join(f"<t{i}></t{i}>" for i in range(n)),
    "cells": lambda n: "<table><tr>" + "<td>x" * n,
    "ragged table": lambda n: "<table><tr>" + "<td>x" * n + "<tr><td>y" * n,
    "spans": lambda n: "<table>" + "<tr><td colspan=1000000 rowspan=1000000>x<td>" * (n // 10),
    "nested tables": lambda n: "<table><tr><td>a<td>" * n,
    "nested lists": lambda n: "<ul><li>a" * n,
    "unclosed formatting": lambda n: "".join(f"<b id={i}><p>x" for i in range(n)),
    "misnested links": lambda n: "<a href=x><div><b>x</a>" * n,
    "delimiters": lambda n: "*a_[`<~&a](" * n,
    "script escapes": lambda n: "<script>" + "<!--<script>" * n + "--></script>",
    "buttons in a heading": lambda n: "<h2>" + " <!---->" * n + "<button>a</button>" * n + "</h2>",
    "code in a long class": lambda n: f'<div class="{"a " * n}">' + "<pre>x</pre>" * (n // 5),
    "images in a picture": lambda n: f'<picture><source srcset="{"a 1x," * n}">' + "<img>" * n,
    "nested notes": lambda n: ("<div class=note>a" * 400 + "</div>" * 400) * (n // 400),
    "nested role tables": lambda n: "<div role=table><div role=row><div role=cell>a" * n,
    "flat lists": lambda n: "".join(f"<ul class=lst-kix_a-{i % 9}><li>a</ul>" for i in range(n)),
    "icons": lambda n: ("<i class=icon aria-hidden=true>" * 400 + "<u></u>" * 4000
                        + "</i>" * 400) * (n // 4000),
    "streamed sections": lambda n: "<template id=B:0></template>" + "".join(
        f"<div hidden id=S:{i}><div><template id=B:{i + 1}></template></div></div>"
        for i in range(n)),
    "slots": lambda n: "<x-y><template shadowrootmode=open><p><slot></slot></template>" * n,
    "style rules": lambda n: "<style>" + "font-weight " * n + ".a{font-weight:bold}" * n
                             + "</style>",
    "changed lines": lambda n: "<pre>" + ("<ins>" * 400 + "<u></u>" * 4000 + "</ins>" * 400)
                               * (n // 4000) + "</pre>",
    "nested signatures": lambda n: "<div class=type-signature>" * 400 + "a " * n,
    "nested grids": lambda n: ("<div class=grid-table><div class=header></div>"
                               "<div class=header></div><div></div><div>") * (n // 10),
    "nested tabs": lambda n: ("<span role=tablist>" * 8 + "<button><object>") * 40
                             + ("</object></button>" + "</span><p role=tabpanel></p>" * 8) * 40,
    "captions": lambda n: "<div class=code>" + "<b class=title></b><pre>x</pre>" * n,
    "drawn formulas": lambda n: "<p class=MathJax><svg>" + "<g data-mml-node=msubsup>" * 400
                                + "<g data-mml-node=mi></g>" * n + "</svg></p>",
    "footnotes": footnotes,
    "paragraphs": lambda n: "<p>One of very many paragraphs, which are all alike.</p>" * n,
    "posts": lambda n: "<div class=post><b class=user>ann</b><div class=text>One of very many "
                       "posts, which are all alike.</div></div>" * n,
}
