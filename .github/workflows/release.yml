# A tag such as v0.1.0 gives a draft release with an archive and a VS Code extension for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A binary needs the C library that it was built with or a later one, so Linux is an older release.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: .ci/archive
      - name: Check the version, and try the program
        run: |
          test "$(target/release/mlir-analyzer --version)" = "mlir-analyzer ${GITHUB_REF_NAME#v}"
          target/release/mlir-analyzer preview examples/lowering.mlir
      - name: Build the VS Code extension
        run: |
          node editors/vscode/build.mjs
          mv editors/vscode/mlir-analyzer.vsix "target/dist/mlir-analyzer-${GITHUB_REF_NAME#v}-$(rustc --print host-tuple).vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.vsix

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz *.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
