# UNTESTED on GitHub. The tests run only its last command, against a local site.
#
# Saves a site as Markdown once a week. Put the owner of ketch's repository in place of OWNER.

name: Save the docs
on:
  schedule:
    - cron: "0 4 * * 1"
  workflow_dispatch:
permissions: {}

jobs:
  crawl:
    runs-on: ubuntu-24.04
    env:
      KETCH_PRIVATE_HOSTS: deny
      KETCH_ALLOW_DOMAINS: example.com
      KETCH_REQUEST_BUDGET: "500"
      KETCH_AUDIT_LOG: stderr
    steps:
      - uses: OWNER/ketch@v1.0.0
        with:
          ref: v1.0.0
      - name: Crawl
        run: ketch crawl --timeout 10m --out site https://example.com/docs/
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: site
