"""Settings that would have no effect are told of, and a killed `config set` leaves nothing."""

import json
import resource
import signal

import pytest

from support.contracts import KEY


def saved(ketch):
    return json.loads(ketch.config_path.read_text())


def beside_config(ketch):
    return {path.name for path in ketch.config_path.parent.iterdir()} - {"config.json"}


def under_policy(ketch, **policy):
    path = ketch.home / "policy.json"
    path.write_text(json.dumps(policy))
    ketch.env["KETCH_POLICY"] = str(path)
    return str(path)


def rows(ketch, surface, **options):
    return [row for row in ketch.json("doctor", "--quick", **options) if row["surface"] == surface]


@pytest.mark.parametrize("key, meant", [
    ("deny_domain", "deny_domains"), ("denyDomains", "deny_domains"), ("cache-ttl", "cache_ttl"),
    ("BRAVE_API_KYE", "brave_api_key"), ("colour ", None)])
def test_an_unknown_key_is_named_until_it_is_removed(ketch, key, meant):
    ketch.configure(**{key: KEY, "limit": 3})
    result = ketch("config", "get", "limit")
    assert result.out == "3\n" and result.err.count("\n") == 1 and KEY not in result.err
    assert f'unknown key "{key}"' + (f' (did you mean "{meant}"?);' if meant else ";") in result.err
    row = rows(ketch, "config")[1]
    assert row["status"] == "misconfigured" and key in row["detail"]
    assert row["fix"].endswith(f"ketch config unset '{key}'")
    ketch("config", "unset", key)
    assert saved(ketch) == {"limit": 3} and ketch("config").err == ""
    assert "unknown config key" in ketch("config", "unset", key, code=2).error


def test_keys_that_are_comments_pass(ketch):
    ketch.configure(**dict.fromkeys(["//", "_proxy", "$schema", "# why", "comment"], "x"))
    assert ketch("config").err == ""


def test_another_programs_file_costs_few_lines(ketch):
    ketch.configure(**{f"option{n}": n for n in range(5000)})
    assert "4990 more unknown keys" in ketch("config").err.splitlines()[10]


@pytest.mark.parametrize("second", ["deny_domains", "Deny_Domains"])
def test_a_repeated_key_is_named(ketch, second):
    ketch.configure()
    ketch.config_path.write_text(f'{{"deny_domains": ["a.test"], "{second}": ["b.test"]}}')
    assert "deny_domains is there twice" in ketch("config").err


@pytest.mark.parametrize("policy", [{"deny_domain": ["a.test"]}, {"user_may_set": ["deny_domain"]}])
def test_a_policy_names_the_nearest_key_too(ketch, policy):
    under_policy(ketch, **policy)
    assert 'did you mean "deny_domains"' in ketch("config", code=5).error


@pytest.mark.parametrize("name, words", [
    ("DENY_DOMAIN", "KETCH_DENY_DOMAINS?"), ("deny_domains", "KETCH_DENY_DOMAINS?"),
    ("POLICY_FILE", "KETCH_POLICY?"), ("CACHEDIR", "KETCH_CACHE_DIR?"),
    ("BRAVE_API_KEYS", "has no variable"), ("URL_REWRITES", "has no variable")])
def test_a_mistyped_variable_is_named(ketch, name, words):
    err = ketch("config", env={f"KETCH_{name}": KEY}).err
    assert f"KETCH_{name}" in err and words in err and KEY not in err
    assert ketch("config", env={f"KETCH_{name}": ""}).err == ""


def test_the_variables_of_others_raise_no_alarm(ketch):
    names = ("NO_UPDATE_NOTIFIER VERSION BIN PATH HOME ROOT URL BASE_URL API_URL API_KEY DEBUG "
             "PORT PORT_80_TCP SERVICE_HOST PROXY_SERVICE_HOST BUILD TARBALL SHA256 TAG ARGS")
    env = {f"KETCH_{name}": "1" for name in names.split()}
    assert ketch("config", env=env | {"KETCH_LIMIT": "2", "KETCH_LIMITS": "2"}).err == ""


def test_set_refuses_what_a_policy_would_override(ketch):
    path = under_policy(ketch, private_hosts="deny", limit=3)
    for key, value in [("private_hosts", "allow"), ("limit", "4"), ("sandbox", "off")]:
        assert path in ketch("config", "set", key, value, code=5).error
    assert not ketch.config_path.exists()
    assert ketch("config", "set", "limit", "2").err == "set limit = 2\n"
    assert f"{path} still sets limit" in ketch("config", "unset", "limit").err


def test_set_works_beside_a_broken_policy(ketch):
    path = under_policy(ketch, limit="many")
    assert path in ketch("config", "set", "limit", "2").err and saved(ketch) == {"limit": 2}


def test_init_writes_no_key_that_a_policy_overrides(ketch):
    under_policy(ketch, limit=3)
    ketch("config", "init")
    assert "cache_ttl" in saved(ketch) and ketch("config").err == ""


@pytest.mark.parametrize("args", [("set", "limit", "2"), ("unset", "limit")])
def test_a_variable_that_hides_the_change_is_named(ketch, args):
    assert "KETCH_LIMIT is set, and wins" in ketch("config", *args, env={"KETCH_LIMIT": "9"}).err


def test_unset_does_not_pass_over_a_file_that_it_cannot_reach(ordinary):
    ordinary("config", "set", "limit", "2")
    ordinary.config_path.parent.chmod(0)
    assert "Permission denied" in ordinary("config", "unset", "limit", code=2).error
    ordinary.config_path.parent.chmod(0o700)


def test_a_link_to_nothing_is_not_replaced(ketch):
    ketch.config_path.parent.mkdir(parents=True)
    ketch.config_path.symlink_to(ketch.home / "unmounted/config.json")
    assert "link to nothing" in ketch("config", "set", "limit", "2", code=1).error
    assert ketch.config_path.is_symlink()


def test_a_set_that_dies_while_it_writes_leaves_nothing(ketch):
    def allow_few_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    ketch.configure(brave_api_key=KEY)
    result = ketch("config", "set", "exa_api_key", KEY, preexec_fn=allow_few_bytes, code=None)
    assert result.code in (1, -signal.SIGXFSZ)
    assert saved(ketch) == {"brave_api_key": KEY} and beside_config(ketch) == set()


def test_old_leftovers_go_and_backups_stay(ketch):
    ketch.configure(brave_api_key=KEY)
    backups = {f"config.json.{end}" for end in "backup 202612 myCopy OLD123 Dec27a bak".split()}
    for name in backups | {"config.json.x7GqTb", "config.json.0a1b2c3d~"}:
        (ketch.config_path.parent / name).touch(0o600)
    detail = rows(ketch, "config")[0]["detail"]
    assert "config.json.x7GqTb" in detail and "config.json.backup" not in detail
    ketch("config", "set", "limit", "2")
    assert beside_config(ketch) == backups
