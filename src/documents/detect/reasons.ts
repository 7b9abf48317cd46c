import type { ItemKind } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { countOf, listOf } from '../../model/words.js';
import type { Passed } from '../fields/candidate.js';
import { rangeOf } from '../markdown/block.js';
import { POSSIBLE, standsAlone } from './families.js';
import type { Effect } from './model.js';
import type { NodeVerdicts } from './select.js';
import { type CandidateNode, nodesUnder, type Parent } from './tree.js';

export interface ReasonInput {
  verdicts: NodeVerdicts;
  scores: readonly number[];
  settled: ReadonlySet<CandidateNode>;
  effectsOf: (node: CandidateNode) => Effect[];
}

export const NOUNS: Record<ItemKind, [singular: string, plural?: string]> = {
  headings: ['heading'],
  rows: ['table row'],
  checkboxes: ['checkbox', 'checkboxes'],
  bullets: ['bullet'],
  nested: ['nested bullet'],
  paragraphs: ['paragraph'],
};

const MOST_REASONS = 3;
// The model weighs many small signs against each other. Only those that a person can check and would follow are told.
const SIGN_OF_ITEM =
  /^(?:an? (?:ID|number|status|priority|owner|target|issue link|checkbox|bold|label|title column|effort|column of target|section that lists|section of finished|heading for work|phase|briefer)|marks|planning|fields|labels|columns|known words|prose first|words for a fault|the verb of a task|the \w+ of an item)/;
const SIGN_AGAINST =
  /^(?:an? (?:legend|summary|section that discusses|plan above|name |status or priority as|fuller|blank|measurement|date at|column that|column of figures|link to|ID or status above|list of work|quote)|the (?:name of|first column|fields of|verb of a routine|opening|words of|wording of something)|another|better marked|nothing|subheadings|checkboxes)/;
const SUBJECTS: Record<string, string> = {
  own: 'it has',
  siblings: 'its neighbours have',
  alike: 'its neighbours have',
  parent: 'what it stands under has',
  children: 'what is under it has',
};

/** The traits that weigh most in one direction. A trait that a node shares with its neighbours counts as its own. */
function mainReasons(effects: readonly Effect[], direction: 1 | -1): string {
  const owned = new Set(effects.flatMap(({ feature, isAboveMean }) => (isAboveMean ? feature : [])));
  const told = effects.flatMap(({ feature, isAboveMean, size }) => {
    const [view = '', trait = ''] = feature.split(': ');
    const isAround = view === 'parent' || view === 'children';
    const isTold = isAboveMean
      ? direction > 0
        ? !isAround && SIGN_OF_ITEM.test(trait)
        : SIGN_AGAINST.test(trait) || (view === 'children' && SIGN_OF_ITEM.test(trait))
      : direction < 0 && view === 'own' && SIGN_OF_ITEM.test(trait);
    if (!isTold) return [];
    const isShared = (view === 'siblings' || view === 'alike') && owned.has(`own: ${trait}`);
    // What a line lacks says less to a reader than what it has.
    if (!isAboveMean) return { subject: 'it lacks', trait, size: (size * direction) / 2 };
    return { subject: SUBJECTS[isShared ? 'own' : view] ?? '', trait, size: size * direction };
  });
  const summed = [...groupBy(told, ({ subject, trait }) => `${subject} ${trait}`).values()].map((same) => ({
    ...same[0],
    size: same.reduce((sum, { size }) => sum + size, 0),
  }));
  const main = summed
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_REASONS);
  if (main.length === 0) return `its form and place are ${direction > 0 ? 'like' : 'unlike'} those of items`;
  const clauses = [...groupBy(main, ({ subject }) => subject)];
  return clauses.map(([subject, all]) => `${subject} ${listOf(all.map(({ trait }) => trait))}`).join('; ');
}

const percent = (probability: number): string => `${Math.min(99, Math.round(100 * probability))}%`;

export function whyTaken(node: CandidateNode, { verdicts, effectsOf }: ReasonInput): string {
  const { reason, probability = 0 } = verdicts.get(node) ?? {};
  const [noun] = NOUNS[node.kind];
  return reason
    ? `a ${noun}: ${reason}`
    : `a ${noun}, ${percent(probability)} likely: ${mainReasons(effectsOf(node), 1)}`;
}

/** The reason is that of the candidate among them which came nearest to being an item. */
function whyPassed(nodes: readonly CandidateNode[], { verdicts, scores, effectsOf }: ReasonInput): string {
  const leaves = nodes.flatMap((node) => [node, ...nodesUnder(node)]).filter((node) => verdicts.has(node));
  const nearest = leaves.reduce((best, node) => ((scores[node.index] ?? 0) > (scores[best.index] ?? 0) ? node : best));
  const { reason, probability = 0 } = verdicts.get(nearest) ?? {};
  const doubt = probability >= POSSIBLE ? `only ${percent(probability)} likely: ` : '';
  return reason ?? doubt + mainReasons(effectsOf(nearest), -1);
}

/** One entry for each section, list or table that holds no item, and for each line that was left out of one that does. */
export function passedOver({ children }: Parent, input: ReasonInput): Passed[] {
  const { verdicts, settled } = input;
  const isUsed = (node: CandidateNode) => settled.has(node) || verdicts.get(node)?.isItem === true;
  const holdsUsed = (node: CandidateNode) => [...nodesUnder(node)].some(isUsed);
  const groups = groupBy(children, (node) => (standsAlone(node) ? node : node.candidate.group));
  return [...groups.values()].flatMap((group) => {
    const rest = group.filter((node) => !isUsed(node));
    const [passed, open] = [rest.filter((node) => !holdsUsed(node)), rest.filter(holdsUsed)];
    const runs = passed.length === group.length ? [passed] : passed.map((node) => [node]);
    const entries = runs.map((nodes) => ({
      ...rangeOf(nodes.map(({ candidate }) => candidate.extent)),
      text: nodes.length > 1 ? countOf(nodes.length, ...NOUNS[group[0].kind]) : (nodes[0]?.name ?? ''),
      reason: whyPassed(nodes, input),
      byUser: false,
    }));
    return [...entries, ...open.flatMap((node) => passedOver(node, input))];
  });
}
