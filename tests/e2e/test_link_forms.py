"""Links that only a browser's lenient reading resolves."""

import pytest

from support.markdown import convert


@pytest.mark.parametrize("href, url", [
    ("https:/a", "https://example.com/a"), ("HTTPS:a", "https://example.com/docs/a"),
    ("https:?a", "https://example.com/docs/page?a"), ("https:a:b", "https://example.com/docs/a:b"),
    ("https:javascript:a", "https://example.com/docs/javascript:a"),
    ("http:/b.test/a", "http://b.test/a"), ("http:b.test/a", "http://b.test/a"),
    ("https:///b.test/a", "https://b.test/a"), (" ////b.test/a", "https://b.test/a"),
    (r"/\/b.test\a", "https://b.test/a"), ("2024:a.html", "https://example.com/docs/2024:a.html"),
    ("mailto:a@b.test", "mailto:a@b.test"),
])
def test_a_link_is_resolved_as_in_a_browser(ketch, href, url):
    assert convert(ketch, f'<a href="{href}">x</a>') == f"[x]({url})"
