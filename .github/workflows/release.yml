# For a tag such as v0.3.0: the archives of scripts/release.py as a release, and the page on GitHub Pages.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: python scripts/release.py --out target/archives
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/archives

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pages: write
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v4
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*/darkswitch-* ubuntu-22.04/darkswitch.html
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - run: install -D ubuntu-22.04/darkswitch.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - uses: actions/deploy-pages@v4
