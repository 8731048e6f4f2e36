"""A batch of 300 pages, without and with a policy of forty rules and the audit log."""

import json

from bench_scrape import sample_page
from measure import compare, report, stage

PAGES = 300
ROUNDS = 31


def main():
    with stage() as (ketch, nginx):
        (nginx.root / "page.html").write_text(sample_page())
        urls, policy = ketch.home / "urls", ketch.home / "policy.json"
        urls.write_text("".join(f"{nginx.http}/page.html?{n}\n" for n in range(PAGES)))
        policy.write_text(json.dumps({
            "allow_domains": [f"allowed-{n}.example" for n in range(19)] + ["localhost"],
            "deny_domains": [f"denied-{n}.example" for n in range(20)],
            "audit_log": str(ketch.home / "audit.log"),
        }))
        scrape = [*ketch.command, "scrape", "--fail", "--no-cache", urls]
        report(compare({"no policy": ["env", *scrape],
                        "policy and audit log": ["env", f"KETCH_POLICY={policy}", *scrape]},
                       ketch.env, ROUNDS), "no policy")
