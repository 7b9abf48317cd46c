import { match } from '../../src/reconcile/matching/match.js';
import { itemSide } from '../../src/reconcile/matching/sides.js';
import { manyDebts } from '../support/documents.js';
import { aDocument, anItem } from '../support/items.js';
import { atLeast, atMost, figure, median, progress, TIMES, table } from './figures.js';

const ROUNDS = 5;

function issueOf(item, at) {
  const { identity } = itemSide(item);
  const marker = { ...identity, project: 'shop', born: identity.key, adopted: false, baselines: {} };
  const handle = { id: `${at}`, ref: `#${at + 1}`, url: '' };
  return { ...handle, createdAt: '', claim: { kind: 'marked', marker }, lifecycle: 'live', closure: null };
}

/** No item has an ID, and none keeps a word of its title or its place: only its text says which issue is its own. */
function retitled(size) {
  progress(`${figure(size)} items retitled`);
  const debts = manyDebts(size);
  const issues = debts.map(anItem).map(issueOf);
  const items = debts.map(({ body }, at) => anItem({ title: `Pay off debt ${at + size + 1}`, body, line: at }));
  const input = { ours: issues, documents: [aDocument(items.toReversed())], issues, named: new Map(), remembered: [] };
  const rounds = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    const { pairs } = match(input);
    const { user, system } = process.cpuUsage(before);
    const right = [...pairs].filter(([{ item }, { issue }]) => issue === issues[item.line]).length;
    return { right, wrong: pairs.size - right, ms: (user + system) / 1000 };
  });
  return { size, ...rounds[0], ms: median(rounds.map(({ ms }) => ms)) };
}

export function benchMatching() {
  const [small, large] = [1000, 10_000].map(retitled);
  const rows = [small, large].map(({ size, right, wrong, ms }) => [size, right, wrong, ms].map((each) => figure(each)));
  return {
    text: `### Every item retitled at once\n\n${table(['Items', 'Kept their issue', "Took another's", 'CPU (ms)'], rows)}`,
    targets: [
      atLeast('All retitled: items that keep their issue', large.right, large.size),
      // What n log n would take.
      atMost('All retitled: matching time for ten times the items', large.ms / small.ms, 13, TIMES),
    ],
  };
}
