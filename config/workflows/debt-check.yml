# Annotates a pull request with the findings that it introduces, and fails on new errors only.
# Copy it to .github/workflows/, and replace OWNER/debtsync@REF with the repository and commit of debtsync.
name: Debt check

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  issues: read # to learn which item "Fixes #12" means

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # for the commits' messages; without it, only the description is read
      - uses: OWNER/debtsync@REF
        with:
          command: check
