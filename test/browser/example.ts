import { addDays } from '../../src/model/day.js';

export const TODAY = '2026-12-25';

/** Title, priority, owner, and then in days from today: added, target, closed. Last, what it depends on. */
const DEBTS = [
  ['Refunds are not idempotent', 'P0', '@ines', -60, -9, null],
  ['Session keys are never rotated', 'P0', '@tomas', -38, 6, null],
  ['Replace the hand-written retry loop', 'P1', '@ines', -260, -41, null],
  ['Split the orders table by month', 'P1', '@priya', -230, -16, null],
  ['Move invoices to the job queue', 'P1', '@priya', -120, 13, null, 3],
  ['Archive orders older than two years', 'P2', '@priya', -95, 52, null, 4],
  ['Drop the v1 checkout API', 'P2', '@tomas', -260, -72, null],
  ['Remove the v1 feature flags', 'P3', '@tomas', -200, 21, null, 7],
  ['Delete the legacy tax tables', 'P3', null, -170, null, null, 7],
  ['Search indexes rebuild on every deploy', 'P2', '@wen', -150, -24, null],
  ['Payment tests depend on the clock', 'P2', '@ines', -140, -5, null],
  ['One config loader instead of three', 'P3', null, -260, -30, null],
  ['Upgrade to Postgres 17', 'P1', '@wen', -80, 27, null],
  ['Thumbnails are made in the request', 'P2', '@wen', -20, 80, null],
  ['Document the stock reservation states', 'P3', null, -110, null, null],
  ['Emails are built from strings', 'P2', '@tomas', -215, null, null],
  ['Cart totals are rounded twice', 'P0', '@ines', -260, -190, -185],
  ['Backups are never restored in a test', 'P1', '@wen', -260, -110, -68],
  ['Admin pages load every order', 'P1', '@priya', -245, -90, -52],
  ['Webhooks are not signed', 'P1', '@tomas', -185, -60, -45],
  ['Two date libraries', 'P3', '@wen', -260, null, -31],
  ['The build takes nineteen minutes', 'P2', '@priya', -160, -20, -27],
  ['Staging shares a database with QA', 'P2', '@ines', -130, -10, -12],
  ['Logs hold customer addresses', 'P0', '@tomas', -102, -75, -74],
] as const;

const day = (offset) => addDays(TODAY, offset);

const SECTIONS = {
  Payments: [1, 3, 5, 11, 17, 20],
  Data: [4, 6, 9, 13, 18, 23],
  Storefront: [7, 8, 10, 14, 15, 16, 19],
  Platform: [2, 12, 21, 22, 24],
};

function documentOn(offset) {
  const items = DEBTS.map(([title, priority, owner, added, target, closed, dependsOn], index) => {
    if (added > offset) return [];
    const isDone = closed !== null && closed <= offset;
    const fields = [
      `Priority: ${priority}`,
      owner && `Owner: ${owner}`,
      target !== null && `Target: ${day(target)}`,
      isDone && `Closed: ${day(closed)}`,
      dependsOn && `Depends on: TD-${dependsOn}`,
    ];
    return [
      `- [${isDone ? 'x' : ' '}] TD-${index + 1}: ${title}`,
      ...fields.filter(Boolean).map((each) => `  - ${each}`),
    ];
  });
  const sections = Object.entries(SECTIONS).map(
    ([name, numbers]) => `## ${name}\n\n${numbers.flatMap((number) => items[number - 1]).join('\n')}\n`,
  );
  return ['# Technical debt\n', ...sections].join('\n');
}

/** A made-up shop's document, on each day that it changed. */
export function exampleVersions() {
  const offsets = new Set(DEBTS.flatMap(([, , , added, , closed]) => (closed === null ? [added] : [added, closed])));
  return [...offsets].sort((a, b) => a - b).map((offset) => ({ day: day(offset), text: documentOn(offset) }));
}

export function largeDocument(length) {
  const item = (_, index) =>
    [
      `- [ ] TD-${index + 1}: Untangle module ${index + 1} of the ${['cart', 'café', 'search'][index % 3]} service`,
      `  - Priority: P${index % 4}`,
      `  - Owner: @owner${index % 60}`,
      `  - Target: ${day((index % 400) - 150)}`,
      ...(index % 10 === 9 ? [`  - Depends on: TD-${index}`] : []),
    ].join('\n');
  return `# Technical debt\n\n${Array.from({ length }, item).join('\n')}\n`;
}

export const LONG_PATH = 'services/checkout-and-payments/документация/technical-debt/OUTSTANDING_ARCHITECTURE_WORK.md';

/** Long names, other scripts, and every kind of Markdown in an item's text. */
export const AWKWARD = `# Debt

## Платёжный шлюз

### W-1: Переписать обработку возвратов и сверку платежей

- Priority: P1
- Owner: @konstantin-aleksandrovich, @maria
- Target: ${day(-3)}

The **ledger** calls \`reconcile()\` twice. See [the runbook](../runbook.md).

${'Each retry writes the same rows again and holds the lock for longer. '.repeat(25)}The last word is zeppelin.

\`\`\`
${'very_long_identifier_'.repeat(12)}
\`\`\`

| Step | Cost |
| --- | --- |
| Lock | <img src=x onerror="document.title=1"> </script> |

### W-2: 決済モジュールの重複コードを整理して単体テストを追加する

- Priority: P1
- Owner: 山田太郎
- Target: ${day(40)}

### W-3: إعادة كتابة وحدة الفواتير القديمة

- Priority: P2
- Owner: Platform team
- Status: Done
`;
