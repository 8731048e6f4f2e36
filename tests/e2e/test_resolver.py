"""Name servers, as the confined fetcher meets them."""

import time

from support.marks import needs_names, needs_sandbox

pytestmark = [needs_names, needs_sandbox]


def test_a_late_answer_is_a_timeout_and_no_forbidden_call(ketch, dns):
    def late(name):
        time.sleep(2)
        return b""

    dns.record = late
    ketch.configure(request_timeout="500ms", retries=0)
    error = ketch("scrape", "http://late.test/", code=4).error
    assert "timed out" in error and "SIGSYS" not in error
