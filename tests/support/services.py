"""Replies of the archive and the sites that have readers, as their contracts describe them."""

import base64

from support.markdown import render
from support.server import Reply

DATE = "2026-01-02T03:04:05Z"
TOKEN = "ghp_0123456789abcdefghij"
REPO = "https://github.com/acme/ring"
REPOSITORY = {"full_name": "acme/ring", "description": "Queues in C", "private": False,
              "visibility": "public", "stargazers_count": 12, "forks_count": 3, "language": "C",
              "topics": ["queue", "c"], "license": {"spdx_id": "MIT"}, "default_branch": "main",
              "homepage": "https://ring.test/", "archived": False, "updated_at": DATE}
NOT_FOUND = Reply({"message": "Not Found", "status": "404"}, 404)
STAMP = "20250102030405"
MEMENTO = {"Memento-Datetime": "Thu, 02 Jan 2025 03:04:05 GMT"}


def file(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"type": "file", "name": name, "size": len(data), "encoding": "base64",
            "content": base64.encodebytes(data).decode(), "html_url": f"{REPO}/blob/main/{name}"}


def comment(body, author="bo", **members):
    return {"user": {"login": author}, "created_at": DATE, "body": body} | members


def issue(body="Steps", **members):
    return comment(body, "ann", number=7, title="Overflow", state="open", comments=0,
                   labels=[{"name": "bug"}]) | members


def paged(items):
    """A GitHub list, cut as the request asks."""
    def reply(request):
        size, page = int(request.query["per_page"]), int(request.query.get("page", 1))
        link = '<https://elsewhere.test/next>; rel="next"' if page * size < len(items) else None
        return Reply(items[(page - 1) * size:page * size], headers={"Link": link})
    return reply


class GitHub:
    """Starts with the public repository acme/ring, which has no README."""

    def __init__(self, providers):
        self.providers = providers
        self.route("", REPOSITORY)

    def route(self, below, reply):
        self.providers.route("github", f"/repos/acme/ring{below}", reply)

    @property
    def requests(self):
        return self.providers.requests("github")

    @property
    def targets(self):
        return [request.target.removeprefix("/github/repos/acme/ring") for request in self.requests]


def posts(*items, **members):
    return {"items": list(items), "has_more": False, "quota_remaining": 299} | members


def question(body="<p>Why?</p>", **members):
    return {"question_id": 5, "title": "Is &quot;x&quot; &lt;b&gt; safe?", "body": body, "score": 4,
            "tags": ["c", "ub"], "answer_count": 0, "creation_date": 1767323045,
            "owner": {"display_name": "Ann O&#39;Lee"}, "content_license": "CC BY-SA 4.0"} | members


def answer(number, body="<p>Yes.</p>", **members):
    return {"answer_id": number, "question_id": 5, "is_accepted": False, "score": 1, "body": body,
            "owner": {"display_name": "Bo"}, "creation_date": 1767323999} | members


def atom(*entries):
    return Reply('<feed xmlns="http://www.w3.org/2005/Atom"><opensearch:totalResults>'
                 f'{len(entries)}</opensearch:totalResults>{"".join(entries)}</feed>',
                 type="application/atom+xml")


PAPER = f"""<entry><id>http://arxiv.org/abs/2601.00001v2</id><title>On
  Rings</title><summary>We study rings
  with $n_1 * n_2$ slots.</summary><published>{DATE}</published>
  <updated>2026-02-03T04:05:06Z</updated><author><name>Ann Lee</name></author>
  <author><name>Bo Li</name></author><category term="cs.DS"/><category term="cs.OS"/>
  <arxiv:doi>10.1/x</arxiv:doi></entry>"""


def project(**info):
    return {"info": {"name": "ring", "version": "2.1.0", "summary": "Queues", "license": None,
                     "description": "# Ring\n\nFast.", "license_expression": "MIT",
                     "description_content_type": "text/markdown", "requires_python": ">=3.9",
                     "requires_dist": ["attrs>=23"], "yanked": False, "home_page": "",
                     "project_urls": {"Source": "https://ring.test/src"}} | info,
            "urls": [{"upload_time_iso_8601": DATE}]}


def manifest(**members):
    return {"name": "ring", "version": "2.1.0", "description": "Queues", "license": "MIT",
            "dependencies": {"tiny": "^1.0.0"}, "engines": {"node": ">=20"},
            "repository": {"type": "git", "url": "git+https://ring.test/ring.git"}} | members


def package(readme="# Ring\n\nFast."):
    return {"name": "ring", "dist-tags": {"latest": "2.1.0"}, "readme": readme}


def snapshot(status="200", timestamp=STAMP):
    return {"archived_snapshots": {"closest": {
        "available": True, "status": status, "timestamp": timestamp,
        "url": "http://elsewhere.test/not-followed"}}}


def sections(markdown):
    """The headings that a renderer finds at the level at which readers write theirs, or above."""
    lines = render(markdown).splitlines()
    return [line[4:-5] for line in lines if line.startswith(("<h1>", "<h2>"))]
