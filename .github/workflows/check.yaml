# Every pull request, and every push to main, goes through the gate that contributors run.
name: check

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The upgrade test builds the previous release.
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache-dependency-path: tests/e2e/frameworks/go/go.sum
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The test of the image runs it in a user namespace.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Other projects' CRDs and test data are not ours to commit, so the tests that need them are reported as ignored.
      - run: .ci/run --without-data
