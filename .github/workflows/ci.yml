# This has been checked with actionlint, and has not yet been run.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/quick
        env:
          # Only Linux has a sandbox, and there its tests may not be skipped.
          FISHKING_TEST_SANDBOX: 1
      - run: pip install . pytest
      - run: pytest python/tests

  build:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # A binary needs at least the C library that it was built with, so Linux's is pinned.
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # The sdist takes every file that git does not ignore, so it is made before anything is built.
      - if: runner.os == 'Linux'
        run: pipx run maturin sdist --out target/upload
      - run: cargo build --profile dist --locked
      # An artifact loses its files' modes, so the binary travels inside a tar file.
      - run: |
          mkdir -p target/upload
          binary=fishking
          if [ "$RUNNER_OS" = Windows ]; then binary=fishking.exe; fi
          tar -czf "target/upload/fishking-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C target/dist "$binary"
      - uses: PyO3/maturin-action@v1
        with:
          args: --out target/upload
          manylinux: auto
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - uses: actions/upload-artifact@v4
        with:
          name: fishking-${{ runner.os }}-${{ runner.arch }}
          path: target/upload
