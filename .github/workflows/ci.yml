name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-latest
    # .ci/install wants Debian's Chromium. Ubuntu's is a snap.
    container: golang:1.26-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Prepare the container
        run: |
          git config --global --add safe.directory '*'
          apt-get update -qq
          apt-get install -y -qq bzip2
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Unpack the public data beside the checkout
        env:
          DATA_URL: ${{ vars.RANKSPEC_DATA_URL }}
        run: |
          mkdir -p ../shared
          curl -fsSL -o ../shared.tar.gz "${DATA_URL:?Set the repository variable RANKSPEC_DATA_URL; see CONTRIBUTING.md}"
          tar -xzf ../shared.tar.gz -C ../shared
      - run: .ci/run
