"""One 140 KB page from nginx: ketch, uncached and cached, against curl."""

import random

from measure import compare, report, stage

PAGE_BYTES = 140_000
ROUNDS = 200


def sample_page():
    """Half scripts and styles, then menus and an article, as on a median real page."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(2000)]

    def text(count):
        return " ".join(rng.choices(words, k=count))

    def menu():
        items = "".join(f'<li class="menu-item item-{i}"><a class="menu-link" href="/{text(1)}/">'
                        f"<span>{text(2)}</span></a></li>\n" for i in range(150))
        return f'<nav class="menu"><ul>{items}</ul></nav>'

    sections = "".join(f'<h2>{text(4)}</h2><p>{text(50)}, <a href="/{text(1)}">{text(2)}</a>.</p>'
                       f"<ul><li><b>{text(2)}</b> {text(12)}<li>{text(9)}</ul>\n"
                       for _ in range(50))
    body = f"<body>{menu()}<main><h1>Sample</h1>{sections}</main><footer>{menu()}</footer></body>"
    script = f"if (a < b) {{ c['{text(1)}'] = 1; }}\n" * PAGE_BYTES
    script = script[:PAGE_BYTES - len(body)]
    return f"<!DOCTYPE html><title>Sample</title><script>{script}</script>{body}"


def main():
    with stage() as (ketch, nginx):
        (nginx.root / "page.html").write_text(sample_page())
        url = nginx.http + "/page.html"
        assert ketch.json("scrape", url)["words"] > 3000
        scrape = [*ketch.command, "scrape", "--fail"]
        commands = {
            "curl -s": ["curl", "-s", "--fail", url],
            "ketch, --no-cache": [*scrape, "--no-cache", url],
            "ketch, a miss that is stored": [*scrape, url],
            "ketch, cached": [*scrape, url],
        }

        def prepare(name):
            if "miss" in name:
                ketch("cache", "clear")

        report(compare(commands, ketch.env, ROUNDS, prepare), "curl -s")
        url = nginx.https + "/page.html"
        report(compare({"curl -s, TLS": ["curl", "-s", "--fail", url],
                        "ketch, --no-cache, TLS": [*scrape, "--no-cache", url]},
                       ketch.env | {"SSL_CERT_FILE": str(nginx.certificate)}, ROUNDS),
               "curl -s, TLS")
