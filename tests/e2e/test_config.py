"""The config file, its variables and its commands."""

import json

import pytest

KEY = "a-key-that-must-never-be-shown"


def saved(ketch):
    return json.loads(ketch.config_path.read_text())


def write(ketch, text):
    ketch.configure()
    ketch.config_path.write_bytes(text.encode())


def test_defaults(ketch):
    shown = ketch("config")
    assert shown.out == ketch("config", "show").out == json.dumps(shown.json, indent=2) + "\n"
    assert list(shown.json.items())[:5] == [
        ("config_path", str(ketch.config_path)), ("backend", "auto"),
        ("searxng_url", "http://localhost:8081"), ("brave_api_key_set", False),
        ("brave_api_keys_count", 0)]
    assert (shown.json["sandbox"], shown.json["degoog_url"]) == ("on", "")
    assert not ketch.config_path.exists()


def test_path_and_init(ketch, tmp_path):
    assert ketch("config", "path").out == f"{ketch.config_path}\n"
    assert ketch("config", "path", env={"XDG_CONFIG_HOME": "/x"}).out == "/x/ketch/config.json\n"
    assert ketch.json("config", "path", env={"KETCH_CONFIG": "/y.json"}) == {"path": "/y.json"}
    before = ketch("config").out
    assert ketch("config", "init").err == f"created {ketch.config_path}\n"
    assert saved(ketch)["cache_ttl"] == "72h" and ketch("config").out == before
    assert "already exists" in ketch("config", "init", code=5).error


@pytest.mark.parametrize("key, typed, stored", [
    ("limit", " 7 ", 7), ("cache_ttl", "1d12h", "1d12h"), ("cache_max_size", "1.5 GB", "1.5 GB"),
    ("max_bytes", "1000", 1000), ("allow_downgrade", "TRUE", True), ("sandbox", "Strict", "strict"),
    ("private_allow", "wiki.test, 10.0.0.0/8", ["wiki.test", "10.0.0.0/8"]),
    ("mcp_tools", "Tag,search", ["search", "tag"]),
    ("spa_markers", '["a,b"]', ["a,b"]), ("url_rewrites", '[{"match":"a","replace":"b"}]', ...)])
def test_set_get_unset(ketch, key, typed, stored):
    stored = json.loads(typed) if stored is ... else stored
    default = ketch.json("config", "get", key)
    assert ketch("config", "set", key, typed).err.startswith(f"set {key} = ")
    assert saved(ketch) == {key: stored}
    assert ketch.json("config", "get", key) == {"key": key, "value": stored}
    ketch("config", "unset", key)
    assert saved(ketch) == {} and ketch.json("config", "get", key) == default


@pytest.mark.parametrize("key, typed, words", [
    ("limit", "0", "1 or more"), ("limit", "five", "integer"), ("cache_ttl", "3", "unit"),
    ("cache_ttl", "9" * 30 + "d", "duration"), ("request_timeout", "0", "above 0"),
    ("max_bytes", "1TB", "at most 256 MiB"), ("cache_max_size", "big", "1GiB"),
    ("sandbox", "maybe", "on, strict or off"), ("user_agent", "a\nb", "one line"),
    ("cookie_file", "absent", "No such file"), ("ca_bundle", "/", "regular file"),
    ("private_allow", "10.0.0.0/33", "CIDR"), ("mcp_tools", "tag,tag", "each once"),
    ("spa_markers", '[" "]', "blank"), ("brave_api_keys", "null", "JSON array"),
    ("url_rewrites", '[{"match":"(","replace":""}]', "does not compile"),
    ("http_headers", '{"http://a/path":{}}', "origin"),
    ("http_headers", '{"http://a":{"X":"1"},"http://A:80/":{}}', "twice"),
    ("http_headers", '{"http://a":{"X":"1\\n' + KEY + '"}}', "one line"),
    ("external_pdf_to_md_converter_command", "pdftotext", "{input}"),
    ("cache_tll", "1h", 'did you mean "cache_ttl"')])
def test_a_bad_value_is_refused_and_nothing_is_written(ketch, key, typed, words):
    error = ketch("config", "set", key, typed, code=2).error
    assert words in error and KEY not in error
    assert not ketch.config_path.exists()


def test_set_keeps_other_keys_the_link_and_a_private_mode(ketch, tmp_path):
    real = tmp_path / "dotfile.json"
    real.write_text('{"future": {"x": 1.50}, "LIMIT": 3}')
    ketch.config_path.parent.mkdir(parents=True)
    ketch.config_path.symlink_to(real)
    ketch("config", "set", "limit", "9", env={"KETCH_CACHE_TTL": "broken"})
    assert json.loads(real.read_text()) == {"future": {"x": 1.5}, "limit": 9}
    assert ketch.config_path.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dotfile.json", "home"]


def test_writers_do_not_lose_each_others_keys(ketch):
    keys = [f"{name}_api_key" for name in "brave exa tavily serply youcom parallel".split()]
    for front in [ketch.start("config", "set", key, KEY) for key in keys]:
        ketch.finish(front)
    assert saved(ketch) == dict.fromkeys(keys, KEY)


def test_secrets_are_counted_and_never_shown(ketch):
    headers = json.dumps({"https://a.test": {"X-Key": KEY, "Authorization": KEY}})
    results = [ketch("config", "set", "brave_api_key", "-", stdin=f"\ufeff{KEY}\r\n"),
               ketch("config", "set", "brave_api_keys", json.dumps([KEY, " ", KEY + "2"])),
               ketch("config", "set", "github_token", KEY),
               ketch("config", "set", "http_headers", headers),
               ketch("config", "set", "searxng_url", f"http://me:{KEY}@localhost"),
               ketch("config", "get", "brave_api_key", code=2),
               ketch("config", env={"KETCH_EXA_API_KEY": f"{KEY}, {KEY}3,{KEY}4"})]
    assert [result.err for result in results[:4]] == [
        "set brave_api_key (1 key)\n", "set brave_api_keys (2 keys)\n",
        "set github_token (1 token)\n", "set http_headers (1 origin)\n"]
    assert not any(KEY in result.out + result.err for result in results)
    assert saved(ketch)["brave_api_key"] == KEY
    shown = results[-1].json
    assert (shown["brave_api_keys_count"], shown["exa_api_keys_count"]) == (2, 3)
    assert shown["http_header_names"] == {"https://a.test": ["Authorization", "X-Key"]}
    assert shown["env_overrides"] == [{"key": "exa_api_key", "var": "KETCH_EXA_API_KEY"}]


def test_a_variable_wins_over_the_file_unless_empty(ketch):
    ketch.configure(limit=3, cache_ttl="1h")
    shown = ketch.json("config", env={"KETCH_LIMIT": "8", "KETCH_CACHE_TTL": ""})
    assert (shown["limit"], shown["cache_ttl"]) == (8, "1h")
    assert shown["env_overrides"] == [{"key": "limit", "var": "KETCH_LIMIT", "previous": "3"}]
    for name, value in [("KETCH_LIMIT", "0"), ("KETCH_BRAVE_API_KEY", " , ")]:
        error = ketch("config", env={name: value}, code=2).error
        assert error.startswith(f"invalid configuration: {name}")


@pytest.mark.parametrize("text", [
    '\ufeff{"limit": 3, "sandbox": "strict"}',
    '\r\n{\r\n"limit": 3,\r\n\r\n"sandbox": "strict"}\r\n',
    '{"Limit": 3, " SANDBOX ": " Strict ", "browser": null, "backend": "", "unknown": []}'])
def test_files_as_people_save_them(ketch, text):
    write(ketch, '{"limit":3,"sandbox":"strict"}')
    clean = ketch("config").out
    write(ketch, text)
    assert ketch("config").out == clean


@pytest.mark.parametrize("text, words", [
    (f'{{\n  "brave_api_key": {KEY}\n}}', "line 2, column 20"), ('{"limit": 3', "line 1"),
    ("{} {}", "line 1"), ("[]", "not a JSON object"), ("[" * 99999, "too deep"),
    (" " * (2 << 20), "1 MiB")], ids=range(6))
def test_a_file_that_is_not_json_stops_most_commands_and_is_kept(ketch, text, words):
    write(ketch, text)
    for command in (["config"], ["scrape", "http://localhost:1"], ["config", "set", "limit", "3"]):
        error = ketch(*command, code=2).error
        assert error.startswith(f"invalid configuration: {ketch.config_path}")
        assert words in error and KEY not in error
    for command in (["version"], ["help"], ["config", "path"], ["scrape", "-h"]):
        ketch(*command)
    assert ketch.config_path.read_text() == text


def test_a_bad_value_in_the_file_names_the_command_that_mends_it(ketch):
    ketch.configure(limit="many")
    assert "ketch config set limit VALUE" in ketch("config", code=2).error
    ketch("config", "set", "limit", "4")
    ketch.configure(cache_ttl="soon")
    result = ketch("config", "get", "cache_ttl")
    assert result.out == "1h\n" and "using 1h" in result.err


@pytest.mark.parametrize("value", ["-starts-with-a-dash", "--two-dashes", "-hidden"])
def test_a_value_may_start_with_a_dash(ketch, value):
    assert value not in ketch("config", "set", "brave_api_key", value, "--json").err
    assert json.loads(ketch.config_path.read_text()) == {"brave_api_key": value}


def test_a_password_in_a_rewrite_is_not_shown(ketch):
    rules = '[{"match": "^https://a/", "replace": "https://me:hunter2@b/"}]'
    runs = [ketch("config", "set", "url_rewrites", rules), ketch("config"),
            ketch("config", "get", "url_rewrites")]
    assert all("me:xxxxx@b" in run.out + run.err for run in runs)
    assert "hunter2" in ketch.config_path.read_text()


@pytest.mark.parametrize("script, source", [
    ('[ "$*" = "auth token" ] && echo gho_0123456789abcdef', "gh-cli"),
    ("echo not logged in; exit 1", "none"), ("sleep 99", "none"), ("yes", "none")])
def test_the_token_of_gh(ketch, script, source):
    program = ketch.home / "gh"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    result = ketch("config", env={"PATH": f"{ketch.home}:/usr/bin:/bin"})
    assert result.json["github_token_source"] == source and "gho_" not in result.out
