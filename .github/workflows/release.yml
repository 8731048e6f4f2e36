# A tag such as v1.1.0 builds the release, checks it, and publishes it. npm is left out unless the
# repository has the variables NPM_NAME and NPM_REGISTRY, and the secret NPM_TOKEN.

name: Release
on:
  push:
    tags: ["v*"]
permissions: {}

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    container:
      image: debian:12
      # The checks make namespaces and mounts.
      options: --privileged
    env:
      NPM_NAME: ${{ vars.NPM_NAME || 'ketch' }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag names this version
        run: grep -qxF "VERSION := ${GITHUB_REF_NAME#v}" GNUmakefile
      - name: Build and check
        run: |
          git config --global --add safe.directory "$PWD"
          make deps release
          make deps release-browser release-sources check-platforms
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            build/release/SHA256SUMS
            build/release/install.sh
            build/release/*.spdx
            build/release/*.tar
            build/release/*.tar.gz
            build/release/*.tgz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Publish the files
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
      - name: Publish the images
        run: |
          podman login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<< "$GH_TOKEN"
          version=${GITHUB_REF_NAME#v}
          for variant in '' -browser; do
            podman manifest create "list$variant"
            for arch in x86_64 aarch64; do
              podman manifest add "list$variant" "oci-archive:ketch-$version-image$variant-$arch.tar"
            done
            podman manifest push --all "list$variant" "docker://ghcr.io/${GITHUB_REPOSITORY,,}:$version$variant"
          done
      - if: vars.NPM_NAME
        uses: actions/setup-node@v4
        with:
          node-version: 22
          registry-url: ${{ vars.NPM_REGISTRY }}
      - name: Publish the npm packages
        if: vars.NPM_NAME
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          # The one that picks goes last, since it names the others.
          for package in ./*-linux-*.tgz $(find . -name '*.tgz' ! -name '*-linux-*'); do
            npm publish --access public "$package"
          done

  install:
    needs: publish
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./
        with:
          ref: ${{ github.ref_name }}
          source: ${{ github.server_url }}/${{ github.repository }}
      - run: echo '<p>It works.' | ketch extract
