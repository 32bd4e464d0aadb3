name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux (make ${{ matrix.goals }})
    runs-on: ubuntu-24.04
    container: swift:6.3-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        goals: [test test-slow test-vectors conformance conformance-parse, test-foundation-regex, lint check-apple]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends make
      - uses: actions/checkout@v5
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install micromamba, with which the conformance run gets MongoDB
        if: contains(matrix.goals, 'conformance')
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: make ${{ matrix.goals }}

  macos:
    name: macOS (make test)
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - name: Choose the newest Xcode
        run: sudo xcode-select --switch "$(printf '%s\n' /Applications/Xcode_*.app | grep -vi beta | sort -V | tail -n 1)"
      - name: Build with nothing from Homebrew
        run: swift build --target WhereforeClient
      - name: Install PostgreSQL for the tests
        run: |
          brew install postgresql@17
          echo "$(brew --prefix postgresql@17)/bin" >>"$GITHUB_PATH"
      - run: make test

  devices:
    name: Build for ${{ matrix.platform }}
    runs-on: macos-26
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # The build for watchOS includes arm64_32, where Int has 32 bits.
        platform: [iOS, watchOS]
    steps:
      - uses: actions/checkout@v5
      - name: Choose the newest Xcode
        run: sudo xcode-select --switch "$(printf '%s\n' /Applications/Xcode_*.app | grep -vi beta | sort -V | tail -n 1)"
      - name: Build the libraries
        run: |
          for scheme in WhereforeClient WhereforeLint; do
            xcodebuild build -quiet -scheme "$scheme" -destination 'generic/platform=${{ matrix.platform }}'
          done
