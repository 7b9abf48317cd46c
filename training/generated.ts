import type { LabelledDocument } from './corpus.js';
import { ITEM_MARK, labelledFromMarks } from './examples.js';
import { seededRandom } from './random.js';

// Real documents are long and varied. Short and plain ones, which nobody would be in doubt about, are made up here.

const listOf = (text: string): string[] => text.split('|').map((each) => each.trim());

const TITLES = [
  listOf(`Replace the session store | Retry failed exports | Index the invoices table | Drop the old uploader |
    Split the mailer | Pin the base image | Rotate the signing keys | Cache the price list | Upgrade the router |
    Review the access rules | Use one date library | Keep audit entries for a year | Record who exported | Run the tests in CI |
    Mend the conveyor | Speed up the berth lookup | Label the shelves | Document the tariff | Teach the parser tabs`),
  listOf(`Slow checkout | Flaky signup test | Old fonts | Sessions never expire | Two config loaders | No smoke test |
    Totals drift by a cent | The importer reads each file whole | Global state | Long paths fail | Dead module | Stale flag`),
  listOf(
    'Gift cards | Offline mode | Group bookings | Dark theme | Saved baskets | Single sign-on | Webhooks | Bulk edit',
  ),
  listOf(
    'One | Two | Three | Alpha | Beta | First | Second | Item 1 | Item 2 | Task 3 | Thing 4 | A | B | Login | Cache | x',
  ),
  listOf(
    'Doppelte Abrechnung | Tests lentos | Réparer le cache | Медленный поиск | 缺少事务 | 検索が遅い | Stara baza | Vecchio router',
  ),
];
const FILES = listOf(
  'DEBT.md | DEBT.md | TODO.md | BACKLOG.md | ROADMAP.md | tech-debt.md | a.md | notes.md | plan.md',
);
const HEADERS = listOf(
  '| | # Debt | # Debt | # Technical debt | # TODO | # Backlog | # Roadmap | # Known issues | # Shop',
);
const WORK = listOf(
  'Open | Active | Backlog | P1 | High priority | Later | Done | Resolved | Q3 2026 | Phase 1 | v2.1 | Now | Blocked',
);
const AREAS = listOf(
  'Payments | Backend | Storage | Audit log | CLI commands | Security | Chores | Build | Frontend | A | Small things | Billing service | Mobile clients | Data pipeline | Kiosk',
);
const SENTENCES = listOf(
  'It scans every row. | Two customers still use it. | Found in the audit. | Nobody owns this yet, and it breaks about once a month.',
);
const FIELDS =
  listOf(`Owner: @ana | Target: 2026-05-01 | Priority: High | Status: Open | Status: Done | Severity: Low | Effort: M |
  Why: it wakes people at night | Depends on: TD-1 | Location: \`src/app.ts\``);
const TAGS = listOf('@ana | (due: 2026-05-01) | [P1] | (P2, @li) | ✅');
const COLUMNS: [string, string[]][] = [
  ['Status', ['Open', 'Done', 'In progress']],
  ['Priority', ['P1', 'Low', 'High']],
  ['Owner', ['@ana', 'Li', 'Platform team', '']],
  ['Target', ['2026-05-01', 'Q3 2026', '']],
  ['Notes', ['See the wiki', '']],
];
const OTHER_SECTIONS = [
  ['Legend', '- `P0`: fix today', '- `P1`: fix this month'],
  ['Legend', '| Priority | Meaning |', '|---|---|', '| P0 | Fix today |', '| P1 | Fix this month |'],
  ['How to add an item', '1. Copy the last entry', '2. Give it an owner'],
  ['References', '- [Design notes](design.md)', '- The operations handbook'],
  ['Summary', '| Priority | Count |', '|---|---|', '| High | 3 |', '| Low | 5 |'],
  ['About', 'This file lists what we owe.'],
  ['Non-goals', '- A mobile app', '- Hosting for others'],
  ['Definition of done', '- [ ] Tests pass', '- [ ] The manual is updated'],
  ['Principles', '- Small steps', '- Never break the build'],
  ['Changelog', '- 2026-01-04: first version', '- 2026-02-01: reviewed'],
  ['Goals', '- Fewer alarms at night', '- Faster releases'],
  ['Template', '### TD-90: Name the problem', '', '- **Priority:** High', '- **Owner:** @someone'],
  ['Adding an item', 'Copy this:', '', '### TD-00: What hurts', '', '**Status:** Open'],
  ['Glossary', '- Tenant: one customer', '- Retry budget'],
  ['Glossary', '- Use case'],
  ['Guidelines', '- Look at this list each week'],
];

function generate(seed: number): LabelledDocument {
  const random = seededRandom(seed);
  const pick = <Value>(values: readonly Value[]): Value => values[Math.floor(random() * values.length)] as Value;
  const some = <Value>(values: readonly Value[], share: number): Value[] => values.filter(() => random() < share);
  const shape = pick(['checklist', 'checklist', 'checklist', 'list', 'list', 'table', 'table', 'headings', 'headings']);
  const [titles, hasIds] = [pick(TITLES), random() < 0.35];
  const [fieldShare, tagShare, proseShare] = [pick([0, 0, 0.1, 0.3]), pick([0, 0, 0.3, 0.8]), pick([0, 0.5, 1])];
  const columns = [pick(COLUMNS.slice(0, 4)), ...some(COLUMNS, pick([0, 0.4, 0.6]))].filter(
    (column, at, all) => all.indexOf(column) === at,
  );
  const header = [
    ...(hasIds ? ['ID'] : []),
    pick(['Title', 'Item', 'Debt', 'Task', 'Description']),
    ...columns.map(([name]) => name),
  ];
  const sections = pick([0, 0, 1, 1, 2, 3]);
  const level = sections > 0 || random() < 0.3 ? '###' : '##';
  const label = pick([(field: string) => `- ${field}`, (field: string) => `**${field.replace(':', ':**')}`]);
  let number = 0;

  const item = (): string[] => {
    const [id, title] = [`TD-${++number}`, pick(titles)];
    if (shape === 'table')
      return [
        `| ${[...(hasIds ? [id] : []), title, ...columns.map(([, values]) => pick(values))].join(' | ')} |${ITEM_MARK}`,
      ];
    const name = hasIds ? `${id}: ${title}` : title;
    const fields = some(FIELDS, fieldShare);
    if (shape === 'headings') {
      const prose = random() < proseShare || (!hasIds && fields.length === 0) ? [pick(SENTENCES), ''] : [];
      const told = hasIds || titles === TITLES[0] || titles === TITLES[1] ? fields : ['Status: Open', ...fields];
      return [`${level} ${name}${ITEM_MARK}`, '', ...told.map(label), '', ...prose];
    }
    const box = shape === 'checklist' ? pick(['[ ] ', '[ ] ', '[x] ']) : '';
    const steps = shape === 'checklist' && random() < 0.08 ? [`  - ${pick(['[ ] ', '[x] ', ''])}${pick(titles)}`] : [];
    return [
      `- ${box}${name}${random() < tagShare ? ` ${pick(TAGS)}` : ''}${ITEM_MARK}`,
      ...fields.map((field) => `  - ${field}`),
      ...steps,
    ];
  };
  const items = () => [
    ...(shape === 'table' ? [`| ${header.join(' | ')} |`, `|${'---|'.repeat(header.length)}`] : []),
    ...Array.from({ length: pick([1, 1, 2, 2, 3, 4, 9]) }, item).flat(),
    '',
  ];
  const other = () => {
    const [name, ...lines] = pick(OTHER_SECTIONS);
    return random() < 0.15 ? [`## ${name}`, '', ...lines, ''] : [];
  };
  const names = pick([WORK, WORK, AREAS, [...WORK, ...AREAS]]);
  const body =
    sections === 0
      ? [...items(), ...other()]
      : [
          ...other(),
          ...Array.from({ length: sections }, () => [`## ${pick(names)}`, '', ...items()]).flat(),
          ...other(),
        ];
  // Under another file name, bare bullets may be anything.
  const path = pick(shape === 'list' || shape === 'headings' ? FILES.slice(0, 6) : FILES);
  return labelledFromMarks(`generated ${seed}`, path, [pick(HEADERS), '', ...body].join('\n'), 0.2);
}

export const generatedDocuments = (): LabelledDocument[] =>
  Array.from({ length: 600 }, (_, seed) => generate(seed + 1));
