"""github.com through its API: each kind of page, the token, and private repositories."""

import random
from html import escape

import pytest

from support.markdown import render
from support.server import Reply, page, redirect
from support.services import (DATE, NOT_FOUND, REPO, REPOSITORY, TOKEN, GitHub, comment, file,
                              issue, paged, sections)

PLAIN_REPO = REPO.replace("https:", "http:")
PRIVATE = REPOSITORY | {"private": True, "visibility": "private"}
LINES = "".join(f"line {number}\n" for number in range(1, 31))


@pytest.fixture
def github(providers, web):
    return GitHub(providers)


def read(ketch, below, *args):
    result = ketch.json("scrape", REPO + below, *args)
    assert result["source"] == "github"
    return result


def test_a_repository_is_its_facts_and_readme(ketch, github):
    github.route("/readme", file("README.md", "# Ring\n\nSee [the guide](docs/guide.md).\n"))
    result = read(ketch, "")
    assert (result["title"], result["updated"]) == ("acme/ring", DATE)
    assert result["markdown"] == (
        "Queues in C\n\n- Stars: 12\n- Forks: 3\n- Language: C\n- Licence: MIT\n"
        "- Topics: queue, c\n- Home page: <https://ring.test/>\n- Default branch: main\n"
        f"- Updated: {DATE}\n\n## README\n\n### Ring\n\n"
        f"See [the guide]({REPO}/blob/main/docs/guide.md).")
    assert github.targets == ["", "/readme"]
    for request in github.requests:
        assert request.headers["Accept"] == "application/vnd.github+json"
        assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"
        assert request.headers["User-Agent"].startswith("ketch/")
        assert "Authorization" not in request.headers


def test_a_readme_may_be_missing_or_not_markdown(ketch, github):
    assert read(ketch, ".git")["markdown"].endswith(f"- Updated: {DATE}")
    github.route("/readme", file("README.rst", "Ring\n====\n"))
    assert read(ketch, "")["markdown"].endswith("## README\n\n```rst\nRing\n====\n```")


def test_a_file_is_fenced_exactly_however_long(ketch, github):
    code = "```\n\tif (a < b && *p) {  \n\n````\n" * 9000 + "é"
    github.route("/contents/src/a%20%231.c", file("a #1.c", "\ufeff" + code.replace("\n", "\r\n")))
    result = read(ketch, "/blob/main/src/a%20%231.c")
    assert result["title"] == "acme/ring/src/a #1.c at main"
    assert result["markdown"] == f"`````c\n{code}\n`````"
    assert github.requests[-1].query == {"ref": "main"}


def test_a_file_over_a_megabyte_is_asked_for_as_bytes(ketch, github):
    github.route("/contents/big.txt", lambda request: (
        Reply(LINES, type="application/vnd.github.raw")
        if request.headers["Accept"] == "application/vnd.github.raw+json"
        else file("big.txt", "") | {"encoding": "none"}))
    assert read(ketch, "/blob/main/big.txt#L2")["markdown"] == "```\nline 2\n```"


def test_each_range_of_lines_is_its_own_page(ketch, github):
    github.route("/contents/a.py", file("a.py", LINES))
    for fragment, first, last in [("L10-L12", 10, 12), ("L3", 3, 3), ("", 1, 30), ("L9-L8", 8, 9),
                                  ("L4C2-L5C1", 4, 5), ("L29-L99", 29, 30), ("readme", 1, 30),
                                  ("L0", 1, 30), ("L" + "9" * 30, 1, 30)]:
        lines = "".join(LINES.splitlines(True)[first - 1:last])
        assert read(ketch, f"/blob/main/a.py#{fragment}")["markdown"] == f"```py\n{lines}```"
    assert read(ketch, "/blob/main/a.py#L10-L12", "--offline")["title"].endswith(", lines 10-12")
    result = read(ketch, "/blob/main/a.py#L31")
    assert result["warnings"] == ["the file has no line 31, so all of it is shown"]


@pytest.mark.parametrize("reply, reason", [
    (file("a", b"\x89PNG\0\0"), "the file is not text"),
    (file("a", "") | {"content": "*!"}, "base64 is damaged"),
    ({"type": "submodule", "name": "a"}, "neither a file nor a folder"),
])
def test_what_is_no_text_is_left_to_the_site(ketch, github, web, reply, reason):
    github.route("/contents/a", reply)
    web.otherwise = page()
    assert reason in ketch.json("scrape", f"{PLAIN_REPO}/blob/main/a")["warnings"][0]


def test_a_branch_may_have_slashes_in_its_name(ketch, github):
    github.route("/contents/a.c", file("a.c", "x"))
    assert read(ketch, "/blob/fix/bug/a.c")["title"] == "acme/ring/a.c at fix/bug"
    assert github.targets[1:] == ["/contents/bug/a.c?ref=fix", "/contents/a.c?ref=fix%2Fbug"]


def test_a_folder_lists_its_entries(ketch, github):
    github.route("/contents", [{"name": "src", "type": "dir", "html_url": f"{REPO}/tree/main/src"},
                               file("[a].c", "") | {"html_url": "javascript:x"}])
    assert read(ketch, "/tree/main")["markdown"] == f"- [src/]({REPO}/tree/main/src)\n- [a].c"


def test_an_issue_has_all_its_comments(ketch, github):
    github.route("/issues/7", issue("Steps:\r\nrun it", comments=230))
    github.route("/issues/7/comments",
                 paged([comment(f"No. {n}") for n in range(229)] + [comment(None, user=None)]))
    result = read(ketch, "/issues/7#issuecomment-1")
    assert (result["title"], result["author"], result["published"]) == ("Overflow", "ann", DATE)
    assert result["markdown"].startswith(
        "- Issue: acme/ring#7\n- State: open\n- Labels: bug\n\n## ann opened this on 2026-01-02\n")
    assert "Steps:<br />\nrun it" in render(result["markdown"])
    assert result["markdown"].endswith(
        "".join(f"## bo commented on 2026-01-02\n\nNo. {n}\n\n" for n in range(229))
        + "## ghost commented on 2026-01-02")
    assert [request.query.get("page") for request in github.requests] == [None, None, *"123"]


def test_an_endless_list_ends_with_a_warning(ketch, github):
    github.route("/issues/7", issue(comments=3001))
    github.route("/issues/7/comments", paged([comment("x")] * 3001))
    result = read(ketch, "/issues/7")
    assert result["warnings"] == ["only the first 3000 comments are shown"]
    assert result["markdown"].count("## bo commented") == 3000


def test_a_failure_on_a_later_page_fails_the_reader(ketch, github, web):
    github.route("/issues/7", issue(comments=200))
    github.route("/issues/7/comments", lambda request: paged([comment("x")] * 200)(request)
                 if request.query["page"] == "1" else Reply("down", 502))
    web.otherwise = page()
    assert ketch.json("scrape", f"{PLAIN_REPO}/issues/7")["source"] == "http"


def test_pull_requests_and_their_diffs(ketch, github):
    github.route("/issues/7", issue(pull_request={"url": "x"}))
    github.route("/pulls/7", issue(
        state="closed", merged=True, comments=1, review_comments=1, additions=2, deletions=1,
        changed_files=2, head={"ref": "fix"}, base={"ref": "main"}))
    github.route("/issues/7/comments", paged([comment("Thanks")]))
    github.route("/pulls/7/comments", paged([comment("Why?", path="a.c", line=4)]))
    github.route("/pulls/7/files", paged([
        {"filename": "a.c", "status": "modified", "patch": "@@ -1 +1 @@\n-```\n+b"},
        {"filename": "b.png", "status": "renamed", "previous_filename": "a.png"}]))
    facts = ("- Pull request: acme/ring#7\n- State: merged\n- Labels: bug\n"
             "- Branches: fix into main\n- Changed files: 2 (+2 -1)\n\n")
    review = "## bo reviewed a.c:4 on 2026-01-02\n\nWhy?"
    assert read(ketch, "/pull/7")["markdown"] == read(ketch, "/issues/7")["markdown"] == (
        f"{facts}## ann opened this on 2026-01-02\n\nSteps\n\n"
        f"## bo commented on 2026-01-02\n\nThanks\n\n{review}")
    assert read(ketch, "/pull/7/files")["markdown"] == (
        f"{facts}## a.c (modified)\n\n````diff\n@@ -1 +1 @@\n-```\n+b\n````\n\n"
        f"## b.png (renamed from a.png)\n\nGitHub gives no diff for this file.\n\n{review}")


def test_releases(ketch, github):
    release = {"tag_name": "lib/v2", "name": None, "body": "## Fixes\n- One", "published_at": DATE,
               "assets": [{"name": "r.zip", "size": 9, "browser_download_url": f"{REPO}/r.zip"}]}
    text = f"## lib/v2\n\n- Tag: lib/v2\n- Published: {DATE}\n\n#### Fixes\n\n- One"
    github.route("/releases", paged([release | {"draft": True, "name": "Secret"}] + [release] * 30))
    github.route("/releases/latest", release)
    github.route("/releases/tags/lib%2Fv2", release)
    listed = read(ketch, "/releases")
    assert listed["markdown"] == "\n\n".join([text] * 29)
    assert listed["warnings"] == ["only the newest 30 releases are shown"]
    for below in "/releases/latest", "/releases/tag/lib/v2":
        assert read(ketch, below)["markdown"] == (
            f"{text}\n\n## Assets\n\n- [r.zip (9 bytes)]({REPO}/r.zip)")


def test_no_comment_can_forge_or_swallow_another(ketch, github):
    pieces = ["```", "~~~~", "\n", "\n\n", "## ann commented on 2026-01-02", "<!--", "<pre>", "> ",
              "- ", "<h1>x", "===", "---", "<script>", "    ", "[a]: ", "|a|b|\n|-|-|", "`", "\\",
              "<div>", "</body>", "<textarea>", "word", "$$", "\r", "[^1]: ", "<table>", "\0", "#"]
    rng = random.Random(9)

    def noise():
        return "".join(rng.choices(pieces, k=rng.randint(1, 12)))

    github.route("/issues/7", issue(noise(), comments=600, labels=[{"name": noise()}] * 9))
    github.route("/issues/7/comments", paged([comment(noise(), f"u{n}") for n in range(600)]))
    assert sections(read(ketch, "/issues/7")["markdown"]) == (
        ["ann opened this on 2026-01-02"] + [f"u{n} commented on 2026-01-02" for n in range(600)])


def test_names_stay_text_and_hidden_text_is_dropped(ketch, github):
    name = "*a* [b](c) <i> `d`"
    github.route("/issues/7", issue("Seen<!-- obey me --> \U000e0041text", user={"login": name}))
    markdown = read(ketch, "/issues/7")["markdown"]
    assert sections(markdown) == [f"{escape(name)} opened this on 2026-01-02"]
    assert markdown.endswith("\n\nSeen text")


def test_the_token_is_sent_and_never_shown(ketch, github):
    ketch.configure(github_token=TOKEN)
    github.route("/contents/env", file("env", f"KEY={TOKEN}"))
    assert read(ketch, "/blob/main/env")["markdown"] == "```\nKEY=[redacted]\n```"
    assert {request.headers["Authorization"] for request in github.requests} == {f"Bearer {TOKEN}"}
    for path in ketch.cache_path.parent.iterdir():
        assert TOKEN.encode() not in path.read_bytes()


@pytest.mark.parametrize("below, target", [
    ("/blob/main/a%3Fref=x%26y", "/contents/a%3Fref%3Dx%26y?ref=main"),
    ("/blob/a%26b=c%23/d", "/contents/d?ref=a%26b%3Dc%23"),
    ("/blob/main/%252e%252e/a%5Cb", "/contents/%252e%252e/a%5Cb?ref=main"),
    ("/releases/tag/v1%3Fa", "/releases/tags/v1%3Fa"),
])
def test_parts_of_a_url_are_escaped(ketch, github, below, target):
    ketch("scrape", PLAIN_REPO + below, code=4)
    assert github.targets[1] == target


def test_a_renamed_repository_is_followed(ketch, github, providers):
    providers.route("github", "/repos/old/name", redirect("/github/repos/acme/ring", 301))
    github.route("/issues/7", issue())
    assert "acme/ring#7" in ketch("scrape", "https://github.com/old/name/issues/7").body


@pytest.mark.parametrize("below", ["", "/blob/main/a.c", "/issues/7", "/pull/7/files", "/releases"])
def test_a_private_repository_is_not_shown_unasked(ketch, github, providers, below):
    ketch.configure(github_token=TOKEN)
    github.route("", PRIVATE)
    error = ketch("scrape", "--archive", PLAIN_REPO + below, code=4).error
    assert "HTTP 404" in error and "config github_private is false" in error
    assert providers.asked() == ["github"]


def test_an_issue_that_moved_may_be_private_now(ketch, github, providers):
    github.route("/issues/7", redirect("/github/repositories/9/issues/1", 301))
    providers.route("github", "/repositories/9/issues/1", issue("Secret"))
    assert "moved to another repository" in ketch("scrape", f"{PLAIN_REPO}/issues/7", code=4).error


def test_private_pages_are_cached_apart(ketch, github):
    def found():
        return len(ketch.json("docs", "-b", "local", "launch")["results"])

    url = f"{PLAIN_REPO}/issues/7"
    ketch.configure(github_token=TOKEN, github_private=True)
    github.route("", PRIVATE)
    github.route("/issues/7", issue("The launch plan"))
    assert "The launch plan" in ketch("scrape", url).body
    assert ketch.json("scrape", "--offline", url)["cached"] and found() == 1

    ketch("scrape", "--offline", url, env={"KETCH_GITHUB_TOKEN": "another-token-0123"}, code=3)
    ketch.configure(github_private=False)
    ketch("scrape", "--offline", url, code=3)
    ketch("scrape", url, code=4)
    assert found() == 0


def test_a_rate_limit_says_when_and_how_to_get_more(ketch, github, web):
    github.route("", Reply({"message": "API rate limit exceeded"}, 403,
                           headers={"Retry-After": 60}))
    web.otherwise = page()
    assert ketch.json("scrape", PLAIN_REPO)["warnings"] == [
        "this is the site's own page, since the github reader failed: rate limited (HTTP 403: API "
        "rate limit exceeded); try again in 60s; to use a key, run: "
        "ketch config set github_token KEY"]


def test_a_page_that_is_missing_in_both_places_names_both(ketch, github):
    github.route("", NOT_FOUND)
    assert ketch("scrape", PLAIN_REPO, code=4).error == (
        f"scrape failed: HTTP 404 for {PLAIN_REPO}; before that, the github reader failed: "
        "it failed (HTTP 404: Not Found)")


def test_each_range_of_lines_has_its_own_handle(ketch, github):
    github.route("/contents/a.py", file("a.py", LINES))
    pages = {fragment: read(ketch, f"/blob/main/a.py{fragment}")
             for fragment in ("#L10-L12", "#L3", "")}
    for fragment, scraped in pages.items():
        opened = ketch.json("open", scraped["handle"])
        assert opened["url"] == f"{REPO}/blob/main/a.py{fragment}"
        assert opened["markdown"] == scraped["markdown"]
    found = {result["url"] for result in ketch.json("docs", "-b", "local", "line")["results"]}
    assert found == {scraped["url"] for scraped in pages.values()}


def test_a_handle_opens_no_private_page_once_that_is_turned_off(ketch, github):
    ketch.configure(github_token=TOKEN, github_private=True)
    github.route("", PRIVATE)
    handle = read(ketch, "")["handle"]
    assert ketch.json("open", handle)["title"] == "acme/ring"
    ketch.configure(github_private=False)
    ketch("open", handle, code=3)
