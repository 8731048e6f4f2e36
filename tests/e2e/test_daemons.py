"""The keeper, `ketch tor` and `ketch searxng`, with stand-ins. tests/routes has the real ones."""

import ctypes
import json
import os
import shutil
import signal
import socket
import stat

import pytest

from support.daemons import free_port
from support.marks import needs_root, needs_sandbox
from support.program import is_alive, status_of, wait_until
from support.providers import hits
from support.routes import STAND_INS
from support.server import page

LANDLOCK_ABI = ctypes.CDLL(None).syscall(444, None, 0, 1)
PASSWORD = 'pass"word\\0123'
CREDENTIALS = "someone:pass%22word%5C0123"


@pytest.fixture
def tor(ketch, services, socks, site):
    """The network behind the stand-in. tor.behave() writes the stand-in's torrc.local."""
    network = socks()
    network.behave = lambda **wishes: services.write("tor/torrc.local",
                                                     {"socks": network.port} | wishes)
    network.behave()
    site.route("/api/ip", {"IP": "192.0.2.9", "IsTor": True})
    ketch.configure(tor_check_url=f"http://check.example:{site.port}")
    return network


def outside(site):
    site.route("/a", page())
    return f"http://far.example:{site.port}/a"


def state(ketch, name):
    result = ketch(name, "status", "--json", code=None)
    assert result.code == (0 if result.json["state"] == "running" else 5)
    return result.json["state"]


def setting(ketch, key):
    return json.loads(ketch.config_path.read_text()).get(key)


def test_tor_from_up_to_down(ketch, services, tor, site):
    assert state(ketch, "tor") == "stopped"
    assert ketch.json("tor", "up", env={"SECRET": "1"}) == {
        "state": "running", "enabled": True, "managed": True, "version": "0.4.9.1",
        "socks": f"socks5h://127.0.0.1:{services.tor_port}", "bootstrap": 100, "is_tor": True,
        "exit_ip": "192.0.2.9", "log": str(services.state / "tor/log"), "next_actions": []}
    facts = services.facts("tor")
    assert set(facts["environment"]) == {"PATH", "HOME", "LANG"}
    assert facts["uid"] == (os.getuid() or 65534)
    assert status_of(facts["pid"])["NSsid"] != str(os.getsid(0))
    assert [stat.S_IMODE((services.state / name).stat().st_mode)
            for name in ("tor", "tor/home", "tor/torrc", "tor/log")] == [0o700, 0o700, 0o600, 0o600]
    ketch("proxy", "lock")
    ketch("scrape", outside(site))
    assert "far.example" in tor.asked
    ketch("cache", "clear")
    ketch("tor", "up")
    assert services.facts("tor") == facts and site.paths.count("/api/ip") == 1
    assert "Tor is on" in ketch("scrape", outside(site), "--location=se", code=5).error
    ketch("tor", "down")
    assert not is_alive(facts["pid"]) and setting(ketch, "tor") == "off"
    ketch("tor", "down")


def test_down_with_nothing_up_makes_no_file(ketch):
    ketch("tor", "down")
    ketch("searxng", "down")
    assert state(ketch, "searxng") == "not_installed" and list(ketch.home.iterdir()) == []


def test_an_ordinary_user_with_a_long_path(ordinary):
    state_folder = ordinary.home / ("long " * 30)
    ordinary.env["KETCH_STATE_DIR"] = str(state_folder)
    program = shutil.copy(STAND_INS / "tor", ordinary.prefix)
    ordinary.env |= {"KETCH_TOR_PROGRAM": program, "KETCH_TOR_PORT": str(free_port()),
                     "KETCH_TOR_CHECK_URL": "http://check.example"}
    try:
        ordinary("tor", "up")
        assert (state_folder / "tor/home/control").is_socket()
    finally:
        ordinary("tor", "down")


@needs_root
def test_root_without_a_mount_namespace_is_told_what_to_do(ketch, tor):
    ketch.home.chmod(0o700)
    ketch.command[:0] = ["setpriv", "--inh-caps=-all", "--bounding-set=-sys_admin"]
    assert "KETCH_STATE_DIR" in ketch("tor", "up", code=4).error


def test_two_ups_take_turns(ketch, services, tor):
    for process in [ketch.start("tor", "up") for _ in range(3)]:
        ketch.finish(process)
    assert not (services.state / "tor/log.1").exists()


def test_a_missing_program_and_a_port_that_is_taken(ketch, services, tor):
    missing = {"KETCH_TOR_PROGRAM": "no-such-tor"}
    assert "apt install tor" in ketch("tor", "up", env=missing, code=5).error
    assert ketch.json("tor", "status", env=missing, code=5)["state"] == "not_installed"
    with socket.create_server(("127.0.0.1", services.tor_port)):
        assert "another program holds" in ketch("tor", "up", code=5).error
    assert setting(ketch, "tor") is None


def test_an_exit_is_quoted_without_secrets(ketch, services, tor):
    ketch.configure(proxy=f"socks5://{CREDENTIALS}@127.0.0.1:1")
    tor.behave(says=f"one\ntwo \x1b[2J {PASSWORD} {CREDENTIALS}", exit=3)
    error = ketch("tor", "up", code=4).error
    assert "status 3" in error and "one | two" in error and str(services.state / "tor/log") in error
    assert "\x1b" not in error and "word" not in error + (services.state / "tor/log").read_text()
    assert (state(ketch, "tor"), setting(ketch, "tor")) == ("failed", None)
    ketch("tor", "down")
    assert state(ketch, "tor") == "stopped"


@pytest.mark.parametrize("wishes", [{"progress": 45}, {"reply": " PROGRESS=1000 " * 9000}],
                         ids=["slow", "garbled"])
def test_one_that_is_late_is_stopped(ketch, services, tor, wishes):
    tor.behave(**wishes)
    assert "not ready in time" in ketch("tor", "up", "--timeout", "1s", code=4).error
    assert (state(ketch, "tor"), setting(ketch, "tor")) == ("stopped", None)


def test_an_interrupted_up_stops_what_it_started(ketch, services, tor):
    tor.behave(progress=45)
    up = ketch.start("tor", "up")
    pid = services.facts("tor")["pid"]
    assert state(ketch, "tor") == "starting"
    up.send_signal(signal.SIGINT)
    ketch.finish(up, 6)
    assert not is_alive(pid)


def test_down_does_not_wait_for_an_up_that_is_stuck(ketch, services, tor):
    tor.behave(progress=45)
    up = ketch.start("tor", "up", "--timeout", "10m")
    try:
        pid = services.facts("tor")["pid"]
        ketch("tor", "down")
        assert "Tor was stopped" in ketch.finish(up, 4).error
    finally:
        up.kill()
    assert not is_alive(pid) and (state(ketch, "tor"), setting(ketch, "tor")) == ("stopped", None)


def test_an_exit_that_is_not_tors_and_a_check_that_cannot_be_made(ketch, tor, site):
    site.route("/api/ip", {"IP": "192.0.2.9", "IsTor": False})
    assert "not a Tor exit" in ketch("tor", "up", code=5).error
    assert (state(ketch, "tor"), setting(ketch, "tor")) == ("stopped", None)
    tor.codes["check.example"] = 4
    assert "could not be checked" in ketch("tor", "up").err
    assert setting(ketch, "tor") == "on"


@pytest.mark.parametrize("victim", ["pid", "keeper"])
def test_nothing_outlives_a_kill_and_nothing_goes_round(ketch, services, tor, site, victim):
    tor.behave(forks=True)
    ketch("tor", "up")
    facts = services.facts("tor")
    os.kill(facts[victim], signal.SIGKILL)
    wait_until(lambda: not any(is_alive(facts[name]) for name in ("pid", "keeper", "child")))
    assert state(ketch, "tor") == "failed"
    with socket.create_server(("127.0.0.1", services.tor_port)) as stranger:
        assert "ketch tor up" in ketch("scrape", outside(site), code=4).error
        stranger.setblocking(False)
        pytest.raises(BlockingIOError, stranger.accept)


def test_a_shutdown_is_no_failure(ketch, services, tor):
    ketch("tor", "up")
    os.kill(services.facts("tor")["keeper"], signal.SIGTERM)
    wait_until(lambda: not is_alive(services.facts("tor")["keeper"]))
    assert state(ketch, "tor") == "stopped"


def test_one_that_ignores_sigterm_is_killed(ketch, services, tor):
    tor.behave(stubborn=True)
    ketch("tor", "up")
    ketch("tor", "down")
    assert not is_alive(services.facts("tor")["pid"])


def test_the_log_is_turned_over(ketch, services, tor):
    tor.behave(says="x" * 99 + "\n", times=25000)
    ketch("tor", "up")
    ketch("tor", "down")
    sizes = [(services.state / "tor" / name).stat().st_size for name in ("log", "log.1")]
    assert max(sizes) <= 1 << 20 and 1 << 20 < sum(sizes) < 2500000


def test_a_proxy_becomes_tors_way_out(ketch, services, tor, site):
    ketch("tor", "up")
    ketch.configure(proxy=f"socks5://{CREDENTIALS}@localhost:{tor.port}",
                    proxy_exits={"web": f"http://{CREDENTIALS}@127.0.0.1:{tor.port}"})
    assert state(ketch, "tor") == "stale"
    assert "another route" in ketch("scrape", outside(site), code=5).error
    assert ketch.json("tor", "up")["upstream"] == f"socks5://localhost:{tor.port}"
    assert {"Socks5Proxy": f"127.0.0.1:{tor.port}", "Socks5ProxyUsername": "someone",
            "Socks5ProxyPassword": PASSWORD}.items() <= services.facts("tor")["torrc"].items()
    assert ketch.json("proxy", "use", "web")["exit"]["protected"]
    facts = services.facts("tor")
    assert facts["torrc"]["HTTPSProxyAuthenticator"] == f"someone:{PASSWORD}"
    assert "word" not in str(facts["argv"]) + str(facts["environment"])
    assert "was stopped" in ketch("proxy", "use", "se", code=5).err
    assert not is_alive(facts["pid"])


@pytest.mark.parametrize("settings, words", [
    ({"proxy": "https://proxy.example"}, "over TLS"),
    ({"proxy": "http://proxy.example", "tor_socks": "socks5h://127.0.0.1:1"}, "tor_socks"),
    ({"proxy": "socks5://me:a%0AExitNodes%20x@127.0.0.1:1"}, "control character")], ids=range(3))
def test_a_way_out_that_tor_cannot_take(ketch, tor, site, settings, words):
    ketch.configure(**settings)
    assert words in ketch("tor", "up", code=5).error
    assert ketch("scrape", outside(site), env={"KETCH_TOR": "on"}, code=None).code in (4, 5)
    assert site.requests == []


def test_a_tor_of_ones_own(ketch, services, tor, site):
    ketch.configure(tor_socks="socks5h://127.0.0.1:1")
    ketch("tor", "up", code=4)
    ketch.configure(tor_socks=tor.url)
    status = ketch.json("tor", "up")
    assert (status["managed"], status["is_tor"]) == (False, True)
    ketch("scrape", outside(site))
    assert "far.example" in tor.asked and not (services.state / "tor/torrc").exists()


@needs_sandbox
def test_what_a_service_cannot_do(ketch, services, socks, site, tmp_path):
    proxy, other = socks(), tmp_path / "other"
    ketch.configure(proxy=proxy.url)
    ketch("scrape", site.route("/a", page()))
    other.write_text("a file that all may read")
    allowed = {
        "write its home": "open('note', 'w').write('a')",
        "read its settings": "open('../settings.yml').read()",
        "reach the proxy": f"socket.create_connection(('127.0.0.1', {proxy.port}))"}
    refused = {
        "read the config": f"open('{ketch.config_path}')",
        "read the cache": f"open('{ketch.cache_path}')",
        "read another file": f"open('{other}')",
        "forge its route": "open('../route', 'w')",
        "remove its lifeline": "os.unlink('../lifeline')",
        "read its lifeline": "os.open('../lifeline', os.O_RDONLY | os.O_NONBLOCK)",
        "write elsewhere": "open('/tmp/from-a-service', 'w')",
        "go round the proxy": f"socket.create_connection(('127.0.0.1', {site.port}))",
        "send a datagram": "socket.socket(type=socket.SOCK_DGRAM)",
        "use a local socket": "socket.socket(socket.AF_UNIX)",
        "listen elsewhere": "socket.create_server(('127.0.0.1', 0))",
        "leave its group": "os.setsid()"}
    if LANDLOCK_ABI < 4:
        del refused["go round the proxy"], refused["listen elsewhere"]
    services.write("searxng/settings.local.json", {"stand_in": {"tries": allowed | refused}})
    ketch("searxng", "up")
    facts = services.facts("searxng")
    assert {name for name, outcome in facts["tries"].items() if outcome == "done"} == set(allowed)
    assert status_of(facts["pid"])["NoNewPrivs"] == "1"


def queries(services):
    path = services.state / "searxng/home/queries"
    return path.read_text().splitlines() if path.exists() else []


def test_searxng_from_up_to_down(ketch, services, providers):
    services.write("searxng/settings.local.json", {
        "server": {"port": 1, "bind_address": "0.0.0.0", "limiter": True},
        "outgoing": {"proxies": "http://else.example", "request_timeout": 2.5}})
    url = f"http://127.0.0.1:{services.searxng_port}"
    assert ketch.json("searxng", "up") == {
        "state": "running", "installed": True, "url": url, "home": str(services.state / "searxng"),
        "egress": "direct", "version": "2026.1", "engines_active": 1, "engines_available": 2,
        "log": str(services.state / "searxng/log")}
    settings = services.facts("searxng")["settings"]
    secret = settings["server"].pop("secret_key")
    assert len(bytes.fromhex(secret)) == 32 and settings == {
        "use_default_settings": True, "search": {"formats": ["html", "json"]},
        "server": {"port": services.searxng_port, "bind_address": "127.0.0.1", "limiter": True},
        "outgoing": {"request_timeout": 2.5}}
    ketch.configure(brave_api_key="a-key-0123", private_hosts="deny")
    assert ketch.json("search", "raft")["backend"] == "searxng"
    ketch("searxng", "down")
    assert (setting(ketch, "searxng_local"), setting(ketch, "searxng_url")) == ("off", None)
    ketch("searxng", "up")
    assert services.facts("searxng")["settings"]["server"]["secret_key"] == secret


def test_searxng_does_not_replace_another_instance(ketch, services):
    ketch.configure(searxng_url="http://search.example")
    assert "unset searxng_url" in ketch("searxng", "up", code=5).error


def test_searxng_follows_the_route(ketch, services, tor, providers):
    def outgoing():
        return services.facts("searxng")["settings"]["outgoing"]

    ketch("searxng", "up")
    ketch.configure(proxy=f"socks5://{CREDENTIALS}@localhost:{tor.port}")
    assert state(ketch, "searxng") == "stale"
    ketch("scrape", f"http://127.0.0.1:{services.searxng_port}/search?q=a", code=5)
    ketch("search", "raft")
    assert len(queries(services)) == 1 and outgoing() == {
        "proxies": dict.fromkeys(["all://", "http", "https"],
                                 f"socks5h://{CREDENTIALS}@127.0.0.1:{tor.port}"),
        "extra_proxy_timeout": 10}
    assert ketch.json("searxng", "status")["egress"] == f"socks5://localhost:{tor.port}"
    ketch("proxy", "off")
    assert outgoing() == {}
    ketch("tor", "up")
    assert outgoing()["proxies"]["http"] == f"socks5h://127.0.0.1:{services.tor_port}"
    assert services.facts("searxng")["settings"]["engines"] == [
        {"name": name, "using_tor_proxy": True} for name in ("ahmia", "torch")]
    ketch("proxy", "lock")
    assert "SearXNG was stopped" in ketch("tor", "down").err
    assert state(ketch, "searxng") == "stopped"
    assert "egress_lock" in ketch("searxng", "up", code=5).error


@pytest.mark.parametrize("how, code", [("location", 5), ("restart", 4), ("stopped", 4)])
def test_searxng_on_the_wrong_route_gets_no_query(ketch, services, providers, how, code):
    services.write("searxng/settings.local.json", {"stand_in": {"exits_behind_proxy": True}})
    ketch.configure(proxy_exits={"work": f"http://{CREDENTIALS}@127.0.0.1:1"},
                    tavily_api_key="a-key-0123", allow_backends=["searxng", "tavily"])
    providers.route("tavily", "/search", hits("https://example.com/"))
    flags = ["--no-cache", *(["--location", "work"] if how == "location" else [])]
    env = {"KETCH_PROXY": "work"} if how == "restart" else {}
    for choice in [], ["--multi"], ["-b", "searxng"], ["--multi=searxng,tavily"]:
        ketch("searxng", "up")
        if how == "stopped":
            services.stop()
        is_named = "searxng" in str(choice)
        result = ketch("search", "raft", *flags, *choice, env=env, code=code if is_named else 0)
        assert is_named or "skipped searxng" in result.err
        assert "word" not in result.err
    assert queries(services) == []


def test_searxng_is_guarded_while_it_runs_with_its_setting_off(ketch, services, socks):
    ketch("searxng", "up")
    ketch.configure(searxng_local="off", searxng_url=f"http://127.0.0.1:{services.searxng_port}",
                    proxy=socks().url)
    assert "another route" in ketch("search", "-b", "searxng", "raft", code=5).err
    assert queries(services) == []


@needs_sandbox
def test_init_starts_what_is_on_and_nothing_else(ketch, services, tor, providers):
    def states(*flags, code=0):
        summary = ketch.json("init", *flags, code=code)
        return summary["state"], summary["states"]["tor"], summary["states"]["searxng"]

    providers.route("tavily", "/search", hits("https://example.com/"))
    ketch.configure(allow_backends=["searxng"], searxng_local="on")
    assert states("--no-start", code=5)[1:] == ("off", "down")
    ketch.configure(tor="on")
    assert states("--quick", code=5) == ("broken", "down", "down")
    services.write("searxng/settings.local.json", {"stand_in": {"unresponsive": [["a", "late"]]}})
    assert states() == ("ready", "ok", "degraded")
    assert "a: late" in ketch("doctor").out
    ketch("searxng", "down")
    ketch.configure(searxng_local="on", searxng_program="", allow_backends=["searxng", "keenable"])
    providers.route("keenable", "/v1/search/public", hits("https://example.com/"))
    assert states() == ("degraded", "ok", "down")
    assert not (services.state / "searxng/installer").exists()


def test_a_searxng_that_was_never_started_says_how_to_get_one(ketch, no_local_searxng):
    fix = "run: ketch searxng up, or set config searxng_url"
    assert fix in ketch("search", "-b", "searxng", "raft", code=4).error
    ketch.configure(searxng_url=f"http://127.0.0.1:{free_port()}")
    assert fix not in ketch("search", "-b", "searxng", "raft", code=4).error
