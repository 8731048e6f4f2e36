"""Arguments, help, version and the extract command."""

import shlex

import pytest

from support.program import all_commands
from support.server import FILLER, page


def test_every_command_has_help_with_its_flags_and_valid_examples(ketch):
    assert ketch().out == ketch("--help").out
    for path, command in all_commands(ketch.json("help")):
        text = ketch(*path, "-h").out
        assert text == ketch("help", *path).out
        assert all(f"--{flag['name']}" in text for flag in command["flags"])
        assert command["examples"], path
        for example in command["examples"]:
            assert example in text
            ketch("--help", *shlex.split(example.split(" < ")[0])[1:])


@pytest.mark.parametrize("args, words", [
    (["scarpe"], 'did you mean "scrape"?'), (["cache", "claer"], 'did you mean "clear"?'),
    (["help", "confg"], 'did you mean "config"?'), (["zzz"], "see: ketch --help"),
    (["scrape", "--max-char=5"], 'did you mean "--max-chars"?'),
    (["scrape", "-json"], 'did you mean "--json"?'), (["scrape", "--sel", "p"], '"--select"'),
    (["scrape", "--zzz"], "see: ketch scrape --help"), (["scrape", "--select"], "needs a value"),
    (["scrape", "--trim=perhaps"], "true or false"), (["version", "x"], "too many"),
    (["config", "set", "limit"], "ketch config set KEY VALUE"), (["cache", "--", "clear"], "many")])
def test_mistakes_exit_2_with_a_way_out(ketch, args, words):
    result = ketch(*args, code=2)
    assert words in result.error and result.out == ""
    assert ketch(args[0], "--json", *args[1:], code=2).json["error"]["kind"] == "validation"


@pytest.mark.parametrize("args", [
    ["--json", "extract", "--max-chars", "3"], ["extract", "--max-chars=3", "--json"],
    ["extract", "--max-chars=9", "--json=true", "--trim=false", "--max-chars", "3", "--", "-"]])
def test_forms_of_flags(ketch, args):
    assert ketch(*args, stdin=page()).json["markdown"] == "The\n\n[truncated]"


def test_version(ketch):
    facts = ketch.json("version")
    assert ketch("--version").out == f"ketch {facts['version']}\n"
    assert f"libcurl {facts['libraries']['libcurl']}" in ketch("version").out
    assert facts["os"] == "linux" and facts["compiler"]


def test_extract_from_stdin(ketch):
    assert ketch("extract", stdin=page("Hi")).out == f"---\ntitle: Hi\nwords: 17\n---\n{FILLER}\n"
    html = page("Hi", "<a href=../b>Link</a>")
    assert ketch.json("extract", "--url", "https://a.test/x/y", stdin=html) == {
        "url": "https://a.test/x/y", "title": "Hi", "markdown": "[Link](https://a.test/b)",
        "words": 1}
    assert list(ketch.home.glob("[!s]*")) == []


def test_extract_from_files(ketch):
    for name in "ab":
        (ketch.home / name).write_text(page(name))
    assert ketch.json("extract", "a")["title"] == "a"
    results = ketch.json("extract", "b", "absent", "a")["results"]
    assert [(r["path"], r["title"]) for r in results] == [("b", "b"), ("absent", ""), ("a", "a")]
    assert "No such file" in results[1]["error"]


@pytest.mark.parametrize("args, stdin, code, words", [
    ([], None, 2, "no document"), ([], "\ufeff \n", 2, "empty"),
    ([], "x" * ((20 << 20) + 1), 2, "20 MiB"), (["--url=a.test"], "x", 2, "--url"),
    (["--select=p >"], "x", 2, "selector"), (["--select=table"], "<p>x", 3, "table")], ids=range(6))
def test_extract_refusals(ketch, args, stdin, code, words):
    assert words in ketch("extract", *args, stdin=stdin, code=code).error
