/** One small document of each kind that debtsync exists for, with the titles of its open items. */
export const KINDS = {
  'a checklist with fields': {
    titles: ['Pool the database connections', 'Delete the old price importer'],
    files: {
      'DEBT.md': `---
owner: "@maria"
---
# Shop debt tracker

## Open

### P1

- [ ] Pool the database connections
  - Owner: @sam
  - Target: 2027-03-01
  - Exit criteria: no request opens a connection of its own
- [x] Pin the base image
  - Owner: @sam

### P3

- [ ] Delete the old price importer
  - Owner: @maria
  - Target: 2027-09-30
`,
    },
  },
  'a board of tables': {
    titles: ['Checkout timeouts', 'Search ranking'],
    files: {
      'DEBT.md': `# Technical debt board

## Must-fix before 2.0

| ID | Area | Why it matters | Risk | Action | Exit criteria |
| --- | --- | --- | --- | --- | --- |
| D1 | Checkout timeouts | Slow banks lose us orders | Low | Queue the payment call | No order is lost in a load test |
| D2 | Search ranking | Three copies of the formula disagree | Medium | Keep one | One module ranks |
`,
    },
  },
  'a roadmap': {
    titles: ['Serve images from the edge', 'Translate the order e-mails'],
    files: {
      'ROADMAP.md': `# Roadmap

## Theme 1: Speed

Pages should open within a second on a phone.

- [x] Compress the scripts
- [ ] Serve images from the edge

## Theme 2: New markets

- [ ] Translate the order e-mails
`,
    },
  },
  'an index of plans': {
    titles: ['Split the order table', 'Archive old orders'],
    files: {
      'plans/index.md': `# Storage plans

| Order | Plan | Effort | Risk | Depends on |
| --- | --- | --- | --- | --- |
| 1 | [01-split.md](01-split.md) | M | Low | -- |
| 2 | [02-archive.md](02-archive.md) | S | Low | 01 |
`,
      'plans/01-split.md': '# Split the order table\n\nOne table holds ten years of orders.\n',
      'plans/02-archive.md': '# Archive old orders\n\nMove what is older than two years to cold storage.\n',
    },
  },
  'a backlog copied from its page': {
    titles: ['Coupons are checked in two places', 'The sitemap is built on every request'],
    files: {
      'BACKLOG.txt': `Backlog
Things that we noticed and have not done.

Open

Coupons are checked in two places
• What: the cart and the checkout each have their own rules.
• Why: a coupon was accepted in one and refused in the other.
• Next: move the rules into one module.

The sitemap is built on every request
• What: each crawler makes us read all products.
• Why: it is a tenth of the database's load.
• Next: build it nightly.
`,
    },
  },
};
