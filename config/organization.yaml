# yaml-language-server: $schema=./debtsync.schema.json
# Every repository of an organisation. Each belongs to the first entry that selects it,
# and is synced once its team merges the pull request that adds its own debtsync.yaml.
version: 2
limits: { creates: 200, onboardings: 5 }

defaults:
  documents: [docs/DEBT.md, TECH_DEBT.md]
  github:
    app: { id: 12345, installationId: 67890 }

projects:
  - name: infrastructure
    organization: { name: acme, topics: [infrastructure] }
    tracker: { type: linear, team: OPS }

  - name: services
    organization: { name: acme, include: ["service-*"] }
    tracker: { type: linear, team: ENG }
    minPriority: P1 # unless a repository says otherwise

  - name: others # no tracker: only in the digest, once a week, so no team is asked
    organization: { name: acme, onboarding: false }
    schedule: "0 8 * * 1"

channels:
  - { type: slack, urlEnv: SLACK_WEBHOOK_URL }
  - { type: teams, urlEnv: TEAMS_WEBHOOK_URL, projects: [infrastructure], minPriority: P1 }
