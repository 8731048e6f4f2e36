"""Pages built to be slow keep their text. Quadratic work would meet the parser's CPU limit."""

import pytest

from support.markdown import convert

N = 100_000
PAGES = {
    "nested": lambda: "<div>" * N,
    "attributes": lambda: "<p " + " ".join(f"a{i}=1" for i in range(N)) + ">",
    "stray end tags": lambda: "<span>" * N + "</b></div></x-y>" * N,
    "distinct tags": lambda: "".join(f"<t{i}></t{i}>" for i in range(N)),
    "cells": lambda: "<table><tr>" + "<td>x" * N,
    "ragged table": lambda: "<table><tr>" + "<td>x" * N + "<tr><td>y" * N,
    "spans": lambda: "<table>" + "<tr><td colspan=1000000 rowspan=1000000>x<td>" * (N // 10),
    "nested tables": lambda: "<table><tr><td>a<td>" * N,
    "nested lists": lambda: "<ul><li>a" * N,
    "unclosed formatting": lambda: "".join(f"<b id={i}><p>x" for i in range(N)),
    "misnested links": lambda: "<a href=x><div><b>x</a>" * N,
    "delimiters": lambda: "*a_[`<~&a](" * N,
    "script escapes": lambda: "<script>" + "<!--<script>" * N + "--></script>",
    "buttons in a heading": lambda: "<h2>" + " <!---->" * N + "<button>a</button>" * N + "</h2>",
    "code in a long class": lambda: f'<div class="{"a " * N}">' + "<pre>x</pre>" * (N // 5),
    "images in a picture": lambda: f'<picture><source srcset="{"a 1x," * N}">' + "<img>" * N,
}


@pytest.mark.parametrize("name", PAGES)
def test_text_survives(ketch, name):
    assert "LAST" in convert(ketch, PAGES[name]() + " LAST", "--trim")


def test_flattening_is_reported(ketch):
    result = ketch("extract", "--extract-mode", "full", stdin="<div>" * 600 + "<p>a</p>b")
    assert result.body == "a\n\nb\n" and "deeper than 512" in result.err
