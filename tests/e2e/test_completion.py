"""Completion: the candidates, and the Tab key in each real shell."""

import os
import pty
import select
import subprocess

import pytest

from support.program import PATIENCE_S, all_commands

# How each is started with nothing of the machine's, and how it then loads ketch's script.
SHELLS = {
    "bash": ("bash --norc -i", "source <(ketch completion bash)"),
    "zsh": ("zsh -fi", "autoload compinit; compinit -Du; source <(ketch completion zsh)"),
    "zsh, from fpath": ("zsh -fi", "ketch completion zsh > .cache/_ketch; fpath+=(~/.cache); "
                                   "autoload compinit; compinit -Du"),
    "fish": ("fish --no-config -i", "ketch completion fish | source"),
}
TABS = {
    "scr": "scrape",
    "--json cache cl": "--json cache clear",
    "help config uns": "help config unset",
    "scrape https://a.test/b=c --no-ca": "scrape https://a.test/b=c --no-cache",
    "scrape --extract-mode co": "scrape --extract-mode complete",
    "scrape --extract-mode=fu": "scrape --extract-mode=full",
    "search 'two words' -b bra": "search two words -b brave",
    "config set private_h": "config set private_hosts",
    "config set private_hosts d": "config set private_hosts deny",
    "extract pa": "extract page.html",
    "scrape --cookie-file=pa": "scrape --cookie-file=page.html",
    "crawl --out ou": "crawl --out out",
    "search pa": "search pa",
}


def candidates(ketch, *words):
    lines = ketch("completion", "words", "--", *words).out.splitlines()
    return [line.split("\t")[0] for line in lines]


def test_every_command_and_flag_is_offered(ketch):
    for path, command in all_commands(ketch.json("help")):
        names = [sub["name"] for sub in command["commands"]]
        assert candidates(ketch, "help", *path, "") == names
        assert not names or candidates(ketch, *path, "") == names
        flags = {f"--{flag['name']}" for flag in command["flags"]} | {"--json", "--polite"}
        assert flags <= set(candidates(ketch, *path, "-"))


@pytest.mark.parametrize("line, expected", [
    ("docs -b ", ["context7", "local", "search"]),
    ("config set docs_backend l", ["local"]),
    ("config set polite ", ["true", "false"]), ("config get polite ", []),
    ("config set nonesuch ", []), ("search --safesearch=s", ["--safesearch=strict"]),
    ("search --multi=", []), ("scrape --max-chars ", []), ("scrape --max-chars 5 ", [":files"]),
    ("extract -- --", [":files"]), ("crawl --out ", [":folders"]), ("help nonesuch ", []),
    ("scrape --nonesuch --no-ca", ["--no-cache"]), ("crawl https://a.test st", [])])
def test_candidates_follow_the_place_on_the_line(ketch, line, expected):
    ketch.configure(limit="a broken config is no obstacle")
    assert candidates(ketch, *line.split(" ")) == expected


def test_an_unknown_shell_is_refused(ketch):
    assert "ketch completion --help" in ketch("completion", "powershell", code=2).error


def converse(command, keys, ketch):
    """Types at a shell on a terminal, until it exits."""
    ours, theirs = pty.openpty()
    variables = ketch.env | {"PATH": f"{ketch.home}/bin:/usr/bin:/bin", "TERM": "dumb"}
    with subprocess.Popen(["setsid", "--ctty", *command.split()], cwd=ketch.home, env=variables,
                          stdin=theirs, stdout=theirs, stderr=theirs) as shell:
        os.close(theirs)
        try:
            os.write(ours, keys.encode())
            while select.select([ours], [], [], PATIENCE_S)[0] and os.read(ours, 4096):
                pass
        except OSError:
            pass  # the shell has closed the terminal
        finally:
            shell.kill()
            os.close(ours)


@pytest.mark.parametrize("shell", SHELLS)
def test_the_tab_key(ketch, shell):
    for folder in "bin", "out", ".cache", ".local/share/fish/generated_completions":
        (ketch.home / folder).mkdir(parents=True)
    for name in "page.html", "outline.txt":
        (ketch.home / name).touch()
    # Only completion reaches the real program. Any other line is noted, and not run.
    spy = ketch.home / "bin/ketch"
    spy.write_text(f'#!/bin/sh\n[ "$1" != completion ] || exec {ketch.command[0]} "$@"\n'
                   'echo "$*" >> lines\n')
    spy.chmod(0o755)
    command, loading = SHELLS[shell]
    converse(command, "".join([f"{loading}\n", *(f"ketch {t}\t\n" for t in TABS), "exit\n"]), ketch)
    lines = (ketch.home / "lines").read_text().splitlines()
    assert [line.rstrip("/") for line in lines] == list(TABS.values())
