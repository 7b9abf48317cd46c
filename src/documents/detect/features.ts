import { type Description, SETTING_NAMES } from './describe.js';
import { OWN_TRAITS } from './traits.js';
import { type CandidateNode, isNode } from './tree.js';

/** What the two models of words make of a node. */
export interface WordScores {
  own: number;
  around: number;
}

const TRAITS = [...Object.keys(OWN_TRAITS), 'the wording of an item', 'the headings of an item'];
const MARKS = TRAITS.indexOf('marks of tracked work');
const WORDING = TRAITS.length - 2;

/** Whose traits a feature gives: the node's own, or the mean over some other nodes. */
export const VIEWS = ['own', 'siblings', 'alike', 'parent', 'children'] as const;

const COMPARISONS = [
  'many siblings',
  'many of its make',
  'most of the candidates in its make',
  'better marked candidates under it',
  'better marked candidates elsewhere',
  'better marked candidates earlier',
  'likelier wording under it',
  'likelier wording than its siblings',
  'a longer title than those under it',
  'checkboxes somewhere under it',
  'a late place in the document',
  'checkboxes elsewhere',
  'likelier headings elsewhere',
  'a list of work elsewhere',
  'many lists and sections',
];

export const FEATURE_NAMES = [
  ...VIEWS.flatMap((view) => TRAITS.map((trait) => `${view}: ${trait}`)),
  ...[...SETTING_NAMES, ...COMPARISONS].map((name) => `own: ${name}`),
];

const TITLE = TRAITS.indexOf('a long title');
const BOX = TRAITS.indexOf('a checkbox');
/** One well marked line does not show how a document writes its items, but a few do. */
const FEW = 3;

/** The sum of the traits of some nodes. */
class Totals {
  readonly sums = new Float64Array(TRAITS.length);
  count = 0;
  start = Infinity;

  add(traits: readonly number[], start: number): void {
    for (let at = 0; at < traits.length; at++) (this.sums[at] as number) += traits[at] as number;
    this.count++;
    this.start = Math.min(this.start, start);
  }

  mean(trait: number): number {
    return (this.sums[trait] as number) / (this.count || 1);
  }
}

/** Nodes of one make are written the same way, wherever they stand: headings of a level, tables with the same columns. */
export const makeOf = ({ kind, level, candidate, parent }: CandidateNode): string =>
  kind === 'rows' ? candidate.group.make : `${kind} ${level} ${isNode(parent) ? parent.level : 0}`;

/** Gives a function that fills in one node's features, in the order of `FEATURE_NAMES`. */
export function featuresOf(
  nodes: readonly CandidateNode[],
  descriptions: readonly Description[],
  scores: readonly WordScores[],
): (node: CandidateNode, row: Float32Array) => void {
  const traits = descriptions.map(({ own }, at) => own.concat(scores[at]?.own ?? 0, scores[at]?.around ?? 0));
  const traitsOf = ({ index }: CandidateNode) => traits[index] as number[];
  const totalsBy = <Key>(keyOf: (node: CandidateNode) => Key) => {
    const totals = new Map<Key, Totals>();
    for (const node of nodes) {
      const total = totals.get(keyOf(node)) ?? new Totals();
      totals.set(keyOf(node), total);
      total.add(traitsOf(node), node.index);
    }
    return totals;
  };
  const makes = nodes.map(makeOf);
  const byGroup = totalsBy(({ candidate }) => candidate.group);
  const byMake = totalsBy(({ index }) => makes[index]);
  const byParent = totalsBy(({ parent }) => parent);
  const none = new Totals();
  const all = totalsBy(() => true).get(true) ?? none;

  const strengthOf = (totals: Totals) => totals.mean(MARKS) * Math.min(1, totals.count / FEW);
  const strongest = [...byMake.values()].sort((a, b) => strengthOf(b) - strengthOf(a)).slice(0, 10);
  const likeliestHeadings = scores.reduce((best, { around }) => Math.max(best, around), -Infinity);
  const hasWorkSection = nodes.some(({ candidate }) => candidate.place.standing === 'work');
  const below = nodes.map(() => ({ marks: -1, wording: -9, boxes: 0 }));
  for (const node of nodes.toReversed()) {
    const [own, above] = [below[node.index], isNode(node.parent) && below[node.parent.index]];
    const siblings = byGroup.get(node.candidate.group) ?? none;
    if (!own || !above) continue;
    above.marks = Math.max(above.marks, own.marks, siblings.mean(MARKS));
    above.wording = Math.max(above.wording, own.wording, siblings.mean(WORDING));
    above.boxes = Math.max(above.boxes, own.boxes, siblings.mean(BOX));
  }

  return (node, row) => {
    const own = traitsOf(node);
    const siblings = byGroup.get(node.candidate.group) ?? none;
    const alike = byMake.get(makes[node.index]) ?? none;
    const children = byParent.get(node) ?? none;
    const parent = isNode(node.parent) ? traitsOf(node.parent) : null;
    const width = TRAITS.length;
    for (let at = 0; at < width; at++) {
      row[at] = own[at] as number;
      row[width + at] = siblings.mean(at);
      row[2 * width + at] = alike.mean(at);
      row[3 * width + at] = parent ? (parent[at] as number) : 0;
      row[4 * width + at] = children.mean(at);
    }
    const { marks = 0, wording = 0, boxes = 0 } = below[node.index] ?? {};
    const lead = (rival: Totals | undefined) => (rival ? strengthOf(rival) : 0) - siblings.mean(MARKS);
    const comparisons = [
      Math.min(8, siblings.count),
      Math.min(20, alike.count),
      alike.count / all.count,
      marks - (own[MARKS] as number),
      lead(strongest.find((each) => each !== alike)),
      lead(strongest.find((each) => each !== alike && each.start < node.index)),
      wording - (own[WORDING] as number),
      (own[WORDING] as number) - siblings.mean(WORDING),
      (own[TITLE] as number) - children.mean(TITLE),
      boxes,
      siblings.start / nodes.length,
      Number((all.sums[BOX] as number) > (alike.sums[BOX] as number)),
      likeliestHeadings - (own[WORDING + 1] as number),
      Number(hasWorkSection && node.candidate.place.standing !== 'work'),
      Math.log2(Math.min(12, byGroup.size)),
    ];
    const { setting = [] } = descriptions[node.index] ?? {};
    row.set(setting, VIEWS.length * width);
    row.set(comparisons, VIEWS.length * width + setting.length);
  };
}
