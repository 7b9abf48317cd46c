# yaml-language-server: $schema=./debtsync.schema.json
# One team: documents read from GitHub, issues on a board, and tracker changes brought home by a pull request.
version: 2
timezone: Europe/Berlin
schedule: "0 7 * * 1-5"

projects:
  - name: shop
    repository: acme/shop
    documents:
      - docs/DEBT.md
      - { path: docs/BACKLOG.md, onRemoved: close } # this one deletes what ships
    writeBack: true
    require: [owner, target]
    tracker:
      type: github
      board:
        owner: acme
        number: 1
        fields: { Effort: Effort }

people:
  "@maria": { github: maria, slack: U024BE7LH }

channels:
  - { type: slack, urlEnv: SLACK_WEBHOOK_URL }
