"""Whose certificates are trusted, and what is said of the others."""

import json
import shutil
import ssl
import subprocess

import pytest

from support.marks import needs_mounts
from support.network import mount_for
from support.server import page


def issue(folder, name, issuer=None, extension="basicConstraints=critical,CA:true"):
    signer = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", f"/CN={name}", "-addext", extension, "-keyout", f"{name}.key",
         "-out", f"{name}.pem", *signer], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """root signs middle, which signs leaf. NAME.d is a hashed folder whose links lead out of it."""
    folder = tmp_path_factory.mktemp("pki")
    issue(folder, "root")
    issue(folder, "other")
    issue(folder, "middle", "root")
    issue(folder, "leaf", "middle", "subjectAltName=IP:127.0.0.1")
    (folder / "chain.pem").write_text(
        (folder / "leaf.pem").read_text() + (folder / "middle.pem").read_text())
    for name in ("root", "other"):
        (folder / f"{name}.d").mkdir()
        (folder / f"{name}.d/ca.pem").symlink_to(folder / f"{name}.pem")
        subprocess.run(["openssl", "rehash", folder / f"{name}.d"], check=True)
    return folder


@pytest.fixture
def secure(serve, pki):
    def start(presented="chain.pem"):
        server, context = serve(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pki / presented, pki / "leaf.key")
        accept = server.get_request

        def accept_securely():
            connection, address = accept()
            return context.wrap_socket(connection, server_side=True), address

        server.get_request = accept_securely
        return server.route("/a", page("Secure")).replace("http:", "https:")
    return start


@pytest.mark.parametrize("variables, trusted", [
    ({}, False), ({"SSL_CERT_FILE": ""}, False),
    ({"SSL_CERT_FILE": "{0}/root.pem"}, True), ({"SSL_CERT_FILE": "{0}/other.pem"}, False),
    ({"CURL_CA_BUNDLE": "{0}/root.pem", "SSL_CERT_FILE": "{0}/other.pem"}, True),
    ({"CURL_CA_BUNDLE": "{0}/other.pem", "SSL_CERT_FILE": "{0}/root.pem"}, False),
    ({"SSL_CERT_DIR": "{0}/root.d"}, True), ({"SSL_CERT_DIR": "{0}/other.d"}, False),
    ({"SSL_CERT_DIR": "{0}/absent:{0}/other.d:{0}/root.d"}, True),
    ({"SSL_CERT_DIR": "{0}/other.d", "SSL_CERT_FILE": "{0}/root.pem"}, True),
    ({"SSL_CERT_FILE": "{0}/root.pem", "KETCH_CA_BUNDLE": "{0}/other.pem"}, False),
    ({"SSL_CERT_DIR": "{0}/root.d", "KETCH_CA_BUNDLE": "{0}/other.pem"}, False),
    ({"SSL_CERT_FILE": "{0}/absent", "KETCH_CA_BUNDLE": "{0}/root.pem"}, True),
])
def test_the_variables_of_curl(ketch, pki, secure, variables, trusted):
    env = {name: value.format(pki) for name, value in variables.items()}
    result = ketch("scrape", secure(), env=env, code=0 if trusted else 4)
    assert result.frontmatter["title"] == "Secure" if trusted else "local issuer" in result.error


@needs_mounts
@pytest.mark.parametrize("name", ["ca-certificates.crt", "hashed"])
def test_the_bundle_or_the_folder_of_the_system_is_enough(ketch, pki, secure, tmp_path, name):
    (tmp_path / "certs").mkdir()
    hashed = next((pki / "root.d").glob("*.0")).name
    shutil.copy(pki / "root.pem", tmp_path / "certs" / (hashed if name == "hashed" else name))
    mount_for(ketch, {tmp_path / "certs": "/etc/ssl/certs"})
    results = ketch.json("scrape", secure(), secure())["results"]
    assert [result["title"] for result in results] == ["Secure"] * 2


def test_a_variable_that_names_no_bundle_is_named(ketch, pki, secure, site):
    for unusable in (pki / "absent", pki / "root.d", pki / "root.key"):
        env = {"SSL_CERT_FILE": str(unusable)}
        assert "SSL_CERT_FILE must name" in ketch("scrape", secure(), env=env, code=5).error
    ketch("scrape", site.route("/a", page()), env=env)


def test_a_missing_intermediate_is_named(ketch, pki, secure):
    url = secure("leaf.pem")
    for name in ("SSL_CERT_FILE", "KETCH_CA_BUNDLE"):
        env = {name: str(pki / "root.pem")}
        assert "intermediate" in ketch("scrape", url, env=env, code=4).error
    assert "intermediate" not in ketch("scrape", secure(), code=4).error
    ketch("scrape", url, env={"KETCH_CA_BUNDLE": str(pki / "middle.pem")})


@pytest.mark.parametrize("name, value", [
    ("SSL_CERT_FILE", "root.pem"), ("CURL_CA_BUNDLE", "root.pem"), ("SSL_CERT_DIR", "root.d")])
def test_a_policy_freezes_the_variables(ketch, pki, secure, tmp_path, name, value):
    policy, url = tmp_path / "policy.json", secure()
    env = {"KETCH_POLICY": str(policy), name: str(pki / value)}
    policy.write_text("{}")
    error = ketch("scrape", url, env=env, code=5).error
    assert name in error and str(policy) in error
    policy.write_text(json.dumps({"user_may_set": ["ca_bundle"]}))
    ketch("scrape", url, env=env)
