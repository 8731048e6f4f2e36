"""The tag index holds what exists nowhere else: sharing, crashes, full disks and strange files."""

import json
import os
import random
import select
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.marks import needs_mounts, needs_sandbox
from support.program import BUILD, wait_until, worker
from support.server import page

A, B = "https://a.test/a", "https://a.test/b"


def database(ketch):
    return closing(sqlite3.connect(ketch.tags_path, isolation_level=None))


def urls(ketch, tag="t", **options):
    return {p["url"] for p in ketch.json("tag", "show", "--limit=0", tag, **options)["pages"]}


def many(count):
    pages = [{"url": f"{A}{i}", "description": "word " * 30} for i in range(count)]
    return json.dumps({"tag": "many", "pages": pages})


def is_sound(ketch):
    with database(ketch) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def commits(ketch):
    """SQLite counts them in the file's header."""
    return int.from_bytes(ketch.tags_path.read_bytes()[24:28], "big")


def doctor_row(ketch):
    return next(row for row in ketch.json("doctor", "--quick") if row["surface"] == "tags")


def test_twelve_processes_share_a_new_index(ketch):
    for front in [ketch.start("tag", "add", "t", f"{A}{i}") for i in range(12)]:
        ketch.finish(front)
    assert len(urls(ketch)) == 12 and is_sound(ketch)


def test_pages_that_arrive_together_share_a_commit_and_a_known_page_needs_none(ketch, site):
    pages = [site.route(f"/{i}", page()) for i in range(64)]
    ketch("scrape", *pages)
    ketch("scrape", "--tag=t", "--concurrency=32", *pages)
    before = commits(ketch)
    assert urls(ketch) == set(pages) and before < 32
    ketch("scrape", *pages)
    assert commits(ketch) == before


def test_a_crawl_fetches_on_while_its_bookmarks_wait_but_no_more_at_once(ketch, site):
    ketch("tag", "add", "other", A)
    links = "".join(f"<a href={site.route(f'/{i}', site.held(page(i)))}>{i}</a>" for i in range(9))
    seed = site.route("/", page(text=links))
    with database(ketch) as db:
        db.execute("BEGIN IMMEDIATE")
        front = ketch.start("crawl", "--tag=t", "--concurrency=2", seed)
        wait_until(lambda: {"/0", "/1"} <= set(site.paths))
        assert not select.select([front.stdout, front.stderr], [], [], 0.05)[0]
    assert front.stdout.peek(1) and sorted(site.paths) == ["/", "/0", "/1", "/robots.txt"]
    site.release()
    ketch.finish(front)
    assert len(urls(ketch)) == 10


def test_what_was_printed_survives_sigkill(ketch, site):
    rng = random.Random(1)
    pages = [site.route(f"/{i}", page()) for i in range(200)]
    for tag in "abcdef":
        front = ketch.start("scrape", "--tag", tag, *pages)
        printed = (line[5:].decode().strip() for line in front.stdout if line.startswith(b"url: "))
        confirmed = {next(printed) for _ in range(rng.randint(1, 40))}
        front.kill()
        ketch.finish(front, code=None)
        assert confirmed <= urls(ketch, tag)
    assert is_sound(ketch)


@pytest.mark.parametrize("older", [[], [A]], ids=["first write", "later write"])
def test_a_write_that_is_killed_halfway_is_undone(ketch, older):
    for url in older:
        ketch("tag", "add", "t", url)
    (ketch.home / "many.json").write_text(many(30_000))
    front = ketch.start("tag", "import", "many.json", env={"KETCH_RETRIES": "0"})
    store = worker(front.pid, "ketch-store")
    wait_until(lambda: ketch.tags_path.stat().st_size > 200_000)
    os.kill(store, signal.SIGKILL)
    assert "ketch-store" in ketch.finish(front, code=5).error
    journal = ketch.tags_path.with_name("tags.db-journal")
    assert journal.stat().st_size > 0, "the next command must find something to roll back"
    ketch("tag", "add", "t", B)
    assert (urls(ketch), urls(ketch, "many")) == ({*older, B}, set())
    assert journal.stat().st_size == 0 and is_sound(ketch)


@needs_mounts
def test_a_full_disk_loses_nothing(ketch):
    folder = ketch.tags_path.parent
    folder.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=512k", "tmpfs", folder], check=True)
    try:
        ketch("tag", "add", "t", A)
        ketch.env["KETCH_RETRIES"] = "0"
        assert "disk is full" in ketch("tag", "import", stdin=many(5000), code=5).error
        with pytest.raises(OSError):
            (folder / "filler").write_bytes(bytes(1 << 20))
        assert "disk is full" in ketch("tag", "add", "t", B, code=5).error
        assert (urls(ketch), urls(ketch, "many")) == ({A}, set())
        (folder / "filler").unlink()
        ketch("tag", "add", "t", B)
        assert urls(ketch) == {A, B} and is_sound(ketch)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def rewrite(change):
    return lambda ketch: ketch.tags_path.write_bytes(change(ketch.tags_path.read_bytes()))


def run_sql(script, afresh=False):
    def spoil(ketch):
        if afresh:
            ketch.tags_path.unlink()
        with database(ketch) as db:
            db.executescript(script)
    return spoil


@pytest.mark.parametrize("spoil, words", [
    (rewrite(lambda data: bytes(16) + b"\xed\xda\x0c\xed\x02" + bytes(32747)), "tag import"),
    (rewrite(lambda data: b"x"), "not SQLite"),
    (rewrite(lambda data: data[:5000]), "backup"),
    (rewrite(lambda data: data[:4096] + b"\xa5" * (len(data) - 4096)), "backup"),
    (run_sql("PRAGMA user_version = 99"), "newer ketch"),
    (run_sql("CREATE TABLE mine(a)", afresh=True), "another program"),
    (run_sql("PRAGMA journal_mode = WAL; CREATE TABLE mine(a)", afresh=True), "tag index"),
], ids=["bbolt", "one byte", "cut short", "overwritten", "newer", "foreign", "foreign with WAL"])
def test_a_strange_file_is_refused_and_left_as_it_is(ketch, providers, site, spoil, words):
    pages = [site.route(f"/{i}", page()) for i in range(2)]
    ketch("tag", "add", "t", *pages)
    spoil(ketch)
    before = ketch.tags_path.read_bytes()
    for args in ("add", "t", A), ("show", "t"), ("list",), ("remove", "t"), ("export",):
        assert words in ketch("tag", *args, code=5).error
    ketch("tag", "import", stdin=many(1), code=5)

    plain, tagged = ketch("scrape", *pages), ketch("scrape", "--tag=t", *pages)
    assert (plain.err, plain.out) == ("", tagged.out)
    assert tagged.err.startswith('warn: tag "t": ') and tagged.err.count("\n") == 1
    warning = json.loads(ketch("scrape", "--json", "--tag=t", pages[0]).err)["warning"]
    assert words in warning.pop("message")
    assert warning == {"code": "tag_write_failed", "tag": "t", "url": pages[0]}

    assert words in ketch("cache").frontmatter["note"]
    assert doctor_row(ketch)["status"] == "misconfigured"
    assert ketch.tags_path.read_bytes() == before


def test_a_background_crawl_records_that_it_could_not_tag(ketch, site):
    (ketch.home / "notes").write_text("Mine")
    job = ketch.json("crawl", "--background", "--tag=t", site.route("/a", page()),
                     env={"KETCH_TAGS_PATH": str(ketch.home / "notes")})["crawl_id"]
    ketch("crawl", "wait", job, code=5)
    assert "cannot use the tag index" in ketch("crawl", "status", job).out


def test_doctor_counts_and_finds_damage_that_a_count_would_miss(ketch, providers):
    assert doctor_row(ketch)["status"] == "skipped"
    ketch("tag", "add", "t", A, B)
    assert doctor_row(ketch)["detail"] == f"{ketch.tags_path}, 1 tag, 2 entries"
    with database(ketch) as db:
        block, = db.execute("SELECT rootpage FROM sqlite_schema WHERE name='bookmarks'").fetchone()
    rewrite(lambda data: data[:(block - 1) * 4096] + bytes(4096) + data[block * 4096:])(ketch)
    assert ketch.json("cache")["tags"]["entries"] == 2
    assert doctor_row(ketch)["status"] == "misconfigured"


def test_a_busy_index_holds_tag_commands_and_delays_a_plain_batch_once(ketch, site):
    ketch("tag", "add", "t", A)
    pages = [site.route(f"/{i}", page()) for i in range(100)]
    with database(ketch) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert "--timeout" in ketch("tag", "add", "--timeout=1500ms", "t", B, code=6).error
        assert ketch.json("cache")["tags"] == {
            "path": str(ketch.tags_path), "count": None, "entries": None, "locked": True}
        assert ketch("scrape", "--concurrency=1", *pages).err == ""


def test_a_running_ketch_holds_no_lock_and_follows_a_replaced_file(ketch, site):
    ketch("tag", "add", "t", A)
    backup = ketch.tags_path.read_bytes()

    def edit(request):
        wait_until(lambda: pages[0] in urls(ketch))  # a page is tagged while the next is fetched
        run_sql("DELETE FROM bookmarks")(ketch)  # which also deletes the journal
        return page()

    def restore(request):
        wait_until(lambda: pages[1] in urls(ketch))
        kept.extend(urls(ketch))
        ketch.tags_path.unlink()
        ketch.tags_path.write_bytes(backup)
        return page()

    kept = []
    pages = site.route("/1", page()), site.route("/2", edit), site.route("/3", restore)
    assert ketch("scrape", "--tag=t", "--concurrency=1", *pages).err == ""
    assert (kept, urls(ketch)) == ([pages[1]], {A, pages[2]})


def test_the_index_may_be_a_link_or_read_only(ordinary):
    real = ordinary.home / "dotfiles/tags.db"
    ordinary("tag", "add", "t", A, env={"KETCH_TAGS_PATH": str(real)})
    (ordinary.home / "link").symlink_to(real)
    env = {"KETCH_TAGS_PATH": "~/link"}
    ordinary("tag", "add", "t", B, env=env)
    real.with_name("tags.db-journal").unlink()
    real.chmod(0o400)
    real.parent.chmod(0o500)
    assert urls(ordinary, env=env) == {A, B}
    assert "permissions" in ordinary("tag", "remove", "t", env=env, code=5).error
    real.parent.chmod(0o700)
    for env in {"KETCH_TAGS_PATH": "/proc/tags.db"}, {"KETCH_TAGS_PATH": "."}, {"HOME": None}:
        assert "tag index" in ordinary("tag", "add", "t", A, env=env, code=5).err


@needs_sandbox
def test_the_real_worker_cannot_open_the_config_beside_its_file(ketch):
    """SQLite reads a journal that it finds, so one that turns up late shows what can be opened."""
    ketch.configure(brave_api_key="key")
    ketch("tag", "add", "t", A)
    journal = ketch.tags_path.with_name("tags.db-journal")
    config = ketch.config_path.read_bytes()
    request = b'{"type":"tags_list","id":1}'

    def outcome(sandbox):
        command = [BUILD / "libexec/ketch/ketch-store", sandbox, f"tags={ketch.tags_path}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as store:
            store.stdout.read(int.from_bytes(store.stdout.read(4), "big"))
            journal.unlink()
            os.link(ketch.config_path, journal)
            return store.communicate(len(request).to_bytes(4, "big") + request)[0]

    assert b"unable to open" in outcome("on") and ketch.config_path.read_bytes() == config
    assert b"tags_survey" in outcome("off"), "it must work without a sandbox, or it shows nothing"
