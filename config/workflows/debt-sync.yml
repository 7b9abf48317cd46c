# Syncs with no server: each night, with a digest and the HTML report, and at once after a push or a tick on the dashboard.
# Copy it to .github/workflows/, and replace OWNER/debtsync@REF with the repository and commit of debtsync.
name: Debt sync

on:
  schedule:
    - cron: "17 2 * * *"
  push:
    branches: [main] # the branch that is synced
    paths: ["**.md", debtsync.yaml]
  issues:
    types: [edited]
  workflow_dispatch:
    inputs:
      args:
        description: Flags for this run, such as --allow-creates 120
        default: ""

permissions:
  contents: read # write, with writeBack
  issues: write
  # pull-requests: write # with writeBack

jobs:
  sync:
    # Of all edits to issues, only a tick on the dashboard counts. debtsync's own rewrite leaves no box ticked.
    if: >-
      github.event_name != 'issues' || (
        startsWith(github.event.issue.title, 'Debt dashboard: ') &&
        contains(github.event.issue.labels.*.name, 'debtsync') &&
        contains(github.event.issue.body, '- [x]'))
    # Two runs at once could each create the same issue, and a cancelled one would leave its work half done.
    concurrency:
      group: debtsync
      cancel-in-progress: false
    env:
      IS_CHANGE: ${{ github.event_name == 'push' || github.event_name == 'issues' }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # tags for released milestones, and history for the report's chart

      # The ledger remembers what each channel has been told. Without it, every night's digest is a first one.
      - uses: actions/cache/restore@v5
        with:
          path: .debtsync
          key: debtsync-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: debtsync-

      - uses: OWNER/debtsync@REF
        with:
          command: sync
          args: ${{ env.IS_CHANGE == 'true' && '--defer-digest' || inputs.args }}
          token: ${{ secrets.DEBTSYNC_TOKEN }} # optional; a Projects board needs it
        env:
          LINEAR_API_KEY: ${{ secrets.LINEAR_API_KEY }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}

      # A run that failed halfway has the most to remember.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .debtsync
          key: debtsync-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: OWNER/debtsync@REF
        if: ${{ !cancelled() && env.IS_CHANGE != 'true' }}
        with:
          command: report
          args: --out debt.html
          token: ${{ secrets.DEBTSYNC_TOKEN }}
        env:
          LINEAR_API_KEY: ${{ secrets.LINEAR_API_KEY }}

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && env.IS_CHANGE != 'true' }}
        with:
          name: debt-report
          path: debt.html
