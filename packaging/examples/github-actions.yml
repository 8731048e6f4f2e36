# UNTESTED on GitHub. The tests run only its last command, against a local site.
#
# Saves a site as Markdown once a week. Set the repository's variables KETCH_TARBALL and
# KETCH_SHA256 to the URL of a tarball from `make dist` and to its sum.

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
      - name: Install ketch
        env:
          TARBALL: ${{ vars.KETCH_TARBALL }}
          SHA256: ${{ vars.KETCH_SHA256 }}
        run: |
          curl --fail --location --output ketch.tar.gz "$TARBALL"
          echo "$SHA256  ketch.tar.gz" | sha256sum --check
          tar -xzf ketch.tar.gz
          make -C ketch-*/ deps install PREFIX="$HOME/.local"
          echo "$HOME/.local/bin" >> "$GITHUB_PATH"
      - name: Crawl
        run: ketch crawl --timeout 10m --out site https://example.com/docs/
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: site
