name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish bash-completion
      - run: npm ci
      - run: npm test
      - run: npm run test:install

  # Lint, types, and the proofs against the real agent CLIs.
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      # The network namespace and Codex's sandbox both need user namespaces.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Some tests mount a small disk, or write as root in another user's repository.
      - run: sudo env "PATH=$PATH" .ci/run

  # This also has actionlint check action.yml.
  action:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./
