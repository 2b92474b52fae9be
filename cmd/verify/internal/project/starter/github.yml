# Runs the gate of rankspec.toml on each pull request. The report goes to the job's summary and to an
# artifact, neither of which needs a token that can write, so a fork's pull request gets them too.
name: rankspec

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install verify
        run: go install github.com/rankspec/rankspec/cmd/verify@VERSION

      # Start your rankers here, if they run in this job. GitHub gives a fork's pull request no secrets.

      - name: Gate
        run: verify gate
      - name: Show the report
        if: ${{ !cancelled() && hashFiles('rankspec-report/report.md') != '' }}
        run: cat rankspec-report/report.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the reports and the runs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: rankspec-report
          path: rankspec-report/
