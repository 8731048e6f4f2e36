"""Policy files, which users can tighten and never loosen."""

import json
import os

import pytest

from support.marks import needs_names, needs_root
from support.network import system_policy
from support.server import page

SYSTEM = "/etc/ketch/policy.json"


@pytest.fixture
def system(ketch, tmp_path):
    return system_policy(ketch, tmp_path)


@pytest.fixture
def job(ketch):
    """Sets the policy that KETCH_POLICY names."""
    path = ketch.home / "job.json"

    def write(**policy):
        path.write_text("\ufeff" + json.dumps(policy, indent=1).replace("\n", "\r\n"))
        ketch.env["KETCH_POLICY"] = str(path)
        return str(path)

    return write


@pytest.mark.parametrize("key, locked, looser, tighter", [
    ("private_hosts", "named", "allow", "deny"),
    ("sandbox", "on", "off", "strict"),
    ("robots", "always", "crawl", "strict"),
    ("egress_lock", "on", "off", "on"),
    ("github_private", False, True, False),
    ("polite", True, False, True),
    ("allow_downgrade", False, True, False),
    ("max_bytes", "1MiB", "2MiB", "1KiB"),
    ("host_delay", "1s", "0", "2s"),
    ("request_budget", 10, 0, 5),
    ("host_connections", 2, 3, 1),
    ("allow_domains", ["a.test", "b.test"], ["a.test", "test"], ["WWW.a.test"]),
    ("allow_backends", ["ddg", "exa"], ["brave"], ["exa"]),
    ("private_allow", ["a.test", "b.test"], ["c.test"], ["b.test"]),
    ("audit_log", "/dev/null", "other", "/dev/null"),
    ("proxy", "http://localhost:1", "direct", "http://localhost:1"),
])
def test_each_kind_of_key(ketch, job, key, locked, looser, tighter):
    path = job(**{key: locked})

    def variable(value):
        return {f"KETCH_{key.upper()}": value if isinstance(value, str) else json.dumps(value)}

    assert key in ketch.json("config")["locked"] and ketch.json("config")[key] == locked
    assert path in ketch("config", env=variable(looser), code=5).error
    assert ketch.json("config", env=variable(tighter))[key] == tighter
    ketch.configure(**{key: looser})
    result = ketch("config")
    assert result.json[key] == locked and path in result.err and key in result.err
    ketch.configure(**{key: tighter})
    assert (ketch("config").err, ketch.json("config")[key]) == ("", tighter)


@pytest.mark.parametrize("flag", [
    "--allow-private-hosts", "--polite=false", "--allow-domains=b.test", "--allow-domains=",
    "--deny-domains=", "--audit-log=", "--user-agent=other", "--user-agent=", "--limit=4",
    "--backend=exa", "--multi", "--searxng-url=http://localhost:1"])
def test_a_flag_that_loosens_exits_5(ketch, job, flag):
    path = job(private_hosts="deny", polite=True, allow_domains=["a.test"], limit=3, backend="ddg",
               deny_domains=["x.test"], audit_log="/dev/null", user_agent="ours", egress_lock="on")
    assert path in ketch("search", flag, "x", code=5).error


def test_denials_add_up(ketch, job):
    path = job(deny_domains=["a.test"])
    ketch.configure(deny_domains=["b.test"])
    assert ketch.json("config")["deny_domains"] == ["a.test", "b.test"]
    assert path in ketch("scrape", "http://a.test/", "--deny-domains=c.test", code=5).error


FROZEN = {
    "brave_url": "http://localhost:1", "url_rewrites": [{"match": "a", "replace": "b"}],
    "private_allow": ["a.test"], "http_headers": {"http://a.test": {"X": "y"}},
    "proxy": "http://localhost:1", "ca_bundle": "/a", "sandbox": "off", "browser": "/bin/sh",
    "external_pdf_to_md_converter_command": "sh {input}", "extractors": ["html", "jina"],
    **{f"{name}_url": "http://localhost:1"
       for name in "github stackexchange arxiv pypi npm reddit archive jina".split()},
}


@pytest.mark.parametrize("key", FROZEN)
def test_any_policy_freezes_the_ways_round_it(ketch, job, key):
    default = ketch.json("config")
    ketch.configure(**{key: FROZEN[key]})
    chosen = ketch.json("config")
    job()
    result = ketch("config")
    assert key in result.err and default.items() <= result.json.items()
    assert len(result.json) == len(default) + 2
    job(user_may_set=[key.upper()])
    assert chosen.items() <= ketch.json("config").items() and chosen != default


def test_it_freezes_the_proxy_variables(ketch, job, site):
    url, env = site.route("/a", page()), {"https_proxy": "http://localhost:1"}
    assert job() in ketch("scrape", url, env=env, code=5).error
    job(user_may_set=["proxy"])
    ketch("scrape", url, env=env)


@pytest.mark.parametrize("text, cause", [
    (None, "No such file"), ("", "JSON"), ("[]", "not a JSON object"), ('{"a": ', "JSON"),
    ('{"deny_domain": []}', 'unknown key "deny_domain"'), ('{"robots": "never"}', "robots"),
    ('{"user_may_set": ["proxi"]}', "proxi"), ('{"polite": true, "POLITE": false}', "repeated"),
])
def test_a_bad_policy_stops_ketch(ketch, site, text, cause):
    if text is not None:
        (ketch.home / "p").write_text(text)
    assert cause in ketch("scrape", site.url, env={"KETCH_POLICY": "p"}, code=5).error
    assert site.connections == 0


@needs_names
def test_the_system_policy_binds_and_a_job_cannot_undo_it(ketch, system, job):
    system.write_text('{"private_hosts": "deny", "allow_domains": ["a.test", "b.test"]}')
    assert SYSTEM in ketch("scrape", "http://a.test/", "--allow-private-hosts", code=5).error
    path = job(private_hosts="allow", allow_domains=["www.a.test", "c.test"], sandbox="off",
               user_may_set=["proxy"], request_budget=3)
    result = ketch("config")
    assert [result.json[key] for key in (
        "private_hosts", "allow_domains", "sandbox", "request_budget", "policies")] == [
        "deny", ["www.a.test"], "on", 3, [SYSTEM, path]]
    assert result.err.count(SYSTEM) == 3
    assert SYSTEM in ketch("config", env={"KETCH_PROXY": "direct"}, code=5).err.split("Error")[1]
    job(allow_domains=["c.test"])
    for host in ("a.test", "c.test"):
        ketch("policy", "check", f"http://{host}/", code=5)


@needs_names
@pytest.mark.parametrize("spoil", [
    lambda path: path.write_text("{"),
    lambda path: path.write_text('{"deny_domains": ["a.test"], "deny_domains": ["b.test"]}'),
    lambda path: path.write_text('{"allow_domains": []}'),
    lambda path: path.write_text('{"audit_log": "~/log"}'),
    lambda path: path.chmod(0o664),
    lambda path: path.parent.chmod(0o757),
    lambda path: path.unlink() or path.symlink_to("gone"),
    pytest.param(lambda path: os.chown(path, 65534, 0), marks=needs_root),
], ids=["invalid", "repeated", "empty", "relative", "group", "folder", "dangling", "owner"])
def test_a_system_policy_that_cannot_be_trusted_stops_ketch(ketch, system, site, spoil):
    system.write_text("{}")
    ketch("config")
    spoil(system)
    assert SYSTEM in ketch("scrape", site.url, code=5).error and site.connections == 0


@needs_names
@needs_root
def test_so_does_one_that_cannot_be_read(ketch, system, installed):
    system.write_text("{}")
    system.chmod(0o600)
    installed.prefix.chmod(0o755)
    ketch.command[-1:] = ["setpriv", "--reuid=65534", "--inh-caps=-all", *installed.command]
    assert "Permission denied" in ketch("config", code=5).error


def test_a_refusal_advises_nothing_that_the_policy_forbids(ketch, job, site):
    job(private_hosts="deny")
    error = ketch("scrape", site.route("/", page()), code=5).error
    assert "a policy locks" in error and "--allow-private-hosts" not in error


@pytest.mark.parametrize("key, locked, own, by_user, by_policy", [
    ("allow_domains", ["a.test", "b.test"], ["a.test"], "http://www.b.test/", "http://c.test/"),
    ("deny_domains", ["a.test"], ["b.test"], "http://b.test/", "http://www.a.test/"),
    ("private_hosts", "named", "deny", "http://10.0.0.1/", "http://169.254.0.1/"),
    ("private_hosts", "allow", "deny", "http://10.0.0.1/", None),
    ("private_hosts", "deny", "deny", None, "http://10.0.0.1/"),
    ("egress_lock", "off", "on", "http://a.test/", None),
    ("egress_lock", "on", "on", None, "http://a.test/"),
])
def test_a_refusal_blames_the_policy_only_for_its_own_rule(
        ketch, job, key, locked, own, by_user, by_policy):
    path = job(**{key: locked})
    ketch.configure(**{key: own})
    if by_user:
        verdict = ketch.json("policy", "check", by_user, code=5)
        assert (verdict["rule"], verdict.get("policy")) == (key, None)
        assert "locked by" not in verdict["reason"] and "owner" not in verdict["reason"]
    if by_policy:
        verdict = ketch.json("policy", "check", by_policy, code=5)
        assert (verdict["rule"], verdict["policy"]) == (key, path)
        assert verdict["reason"].endswith(f"(locked by the policy {path})")


@pytest.mark.parametrize("policy, fix", [
    ({"user_may_set": ["proxy"]}, "ketch config set proxy URL"),
    ({"user_may_set": ["tor"]}, "ketch tor up"),
    ({}, "ketch proxy unlock"),
    ({"egress_lock": "on"}, "ask the policy's owner to set config proxy"),
])
def test_the_advice_for_a_lock_with_no_route_is_what_the_policy_permits(ketch, job, policy, fix):
    job(**policy)
    ketch("proxy", "lock")
    assert fix in ketch.json("policy", "check", "http://a.test/", code=5)["reason"]
    assert ketch.json("proxy", "status")["next_actions"] == [fix]
