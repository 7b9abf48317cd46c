import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { atMost, figure, median, progress, TIMES, table } from './figures.js';

const ROUNDS = 3;
const WORDS =
  'cache index queue retry login export ledger schema worker socket parser banner upload billing search timeout'.split(
    ' ',
  );

/** Words that differ from item to item, and are the same in every run. */
function prose(seed, count) {
  let state = seed * 2654435761;
  return Array.from({ length: count }, () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return state % 11 === 0 ? `\`src/${WORDS[state >>> 28]}.ts\`` : WORDS[state >>> 28];
  }).join(' ');
}

const day = (at) => `2026-${String((at % 12) + 1).padStart(2, '0')}-${String((at % 28) + 1).padStart(2, '0')}`;
const bullets = (at, count) => Array.from({ length: count }, (_, each) => `    - ${prose(at * 7 + each, 9)}`);

const SHAPES = {
  checklist: (at) => [
    ...(at % 100 === 0 ? [`### P${(at / 100) % 4}`, ''] : []),
    `- [${at % 4 === 0 ? 'x' : ' '}] Replace ${prose(at, 6)} ${at}`,
    '  - Owner: `@team`',
    `  - ${at % 4 === 0 ? 'Closed' : 'Target'}: \`${day(at)}\``,
    `  - Current state: ${prose(at + 1, 22)}.`,
    ...(at % 3 === 0 ? ['  - Why this matters:', ...bullets(at + 2, 1 + (at % 5))] : []),
    '  - Exit criteria:',
    ...bullets(at, 2 + (at % 2)),
    '',
  ],
  table: (at) => [
    ...(at === 0 ? ['| ID | Title | Status | Owner | Target | Notes |', '|---|---|---|---|---|---|'] : []),
    `| TD-${at} | Replace ${prose(at, 6)} | Open | @team | ${day(at)} | ${prose(at + 1, 22)} |`,
  ],
  headings: (at) => [
    `### TD-${at}: Replace ${prose(at, 6)}`,
    '',
    '**Status:** Open',
    `**Target:** ${day(at)}`,
    '',
    `${prose(at + 1, 40)}.`,
    '',
  ],
};

const READERS = {
  async debtsync() {
    const { readDocuments } = await import('../../dist/src/documents/read.js');
    return (text) => readDocuments([{ path: 'DEBT.md', bytes: Buffer.from(text) }])[0].items.length;
  },
  async remark() {
    const [{ unified }, parse, gfm] = await Promise.all([
      import('unified'),
      import('remark-parse'),
      import('remark-gfm'),
    ]);
    const processor = unified().use(parse.default).use(gfm.default).freeze();
    return (text) =>
      processor.parse(text).children.flatMap((node) => (node.type === 'list' ? node.children : [])).length;
  },
};

/** One read in this process, from cold, as a command does it. */
async function measure(reader, shape, size) {
  const read = await READERS[reader]();
  const text = `# Debt\n\n## Active\n\n${Array.from({ length: size }, (_, at) => SHAPES[shape](at).join('\n')).join('\n')}\n`;
  const before = process.cpuUsage();
  const found = read(text);
  const { user, system } = process.cpuUsage(before);
  if (found !== size) throw new Error(`${reader} found ${found} of ${size} items.`);
  return {
    kilobytes: text.length / 1000,
    ms: (user + system) / 1000,
    megabytes: process.resourceUsage().maxRSS / 1000,
  };
}

/** Each round has a process of its own, so that its peak memory is its own. */
function run(reader, shape, size) {
  progress(`${reader} reading ${figure(size)} items (${shape})`);
  const args = ['--import', 'tsx', fileURLToPath(import.meta.url), reader, shape, String(size)];
  const rounds = Array.from({ length: ROUNDS }, () =>
    JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })),
  );
  const of = (name) => median(rounds.map((round) => round[name]));
  return { reader, shape, size, kilobytes: of('kilobytes'), ms: of('ms'), megabytes: of('megabytes') };
}

export function benchReader() {
  const runs = [
    run('remark', 'checklist', 1000),
    ...Object.keys(SHAPES).flatMap((shape) => [1000, 10_000].map((size) => run('debtsync', shape, size))),
  ];
  const [remark, small, large] = runs;
  const rows = runs.map(({ reader, shape, size, kilobytes, ms, megabytes }) => [
    reader,
    shape,
    ...[size, kilobytes, ms, megabytes].map((each) => figure(each)),
  ]);
  return {
    text: `### Reading one document\n\n${table(['Reader', 'Shape', 'Items', 'Size (KB)', 'CPU (ms)', 'Peak memory (MB)'], rows)}`,
    targets: [
      atMost('Reading: time for ten times the items', large.ms / small.ms, 11, TIMES),
      atMost('Reading: peak memory for 10,000 items', large.megabytes, 400, { unit: ' MB' }),
      atMost(
        "Reading: time for 1,000 items, as a share of remark's for the whole document",
        (100 * small.ms) / remark.ms,
        50,
        { unit: '%' },
      ),
    ],
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [reader, shape, size] = process.argv.slice(2);
  console.log(reader ? JSON.stringify(await measure(reader, shape, Number(size))) : benchReader().text);
}
