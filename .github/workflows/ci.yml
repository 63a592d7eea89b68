name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 } # The released commits are built from the history.
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      - uses: actions/setup-go@v5
        with:
          go-version-file: test/interop/go/bridge/go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/destale-tests
          key: programs-${{ hashFiles('test/interop/go/**') }}
          restore-keys: programs-
      - name: Let the tests make network namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Fetch the recorded states and conversations
        env:
          ARCHIVE: ${{ vars.SHARED_DATA_URL }}
        run: |
          mkdir -p ../shared
          curl --fail --location "${ARCHIVE:?set SHARED_DATA_URL to a tarball of the data folder}" | tar -xz -C ../shared
      - run: .ci/run
