import { groupBy } from '../../model/group.js';
import type { CandidateNode, CandidateTree, Parent } from './tree.js';

/** How likely a node is an item, given that nothing around it is one. */
export interface Estimate {
  chance: number;
  /** It is plainly less like an item than its siblings, so what is said of them is not said of it. */
  isOdd: boolean;
}

/** From this probability on, an item is sure. */
export const SURE = 0.9;
/** From this probability on, a candidate is taken. */
export const LIKELY = 0.42;
/** From this probability on, a candidate that is not taken is worth a question. */
export const POSSIBLE = 0.06;

/** How far below its siblings, in log odds, a score is plainly different. */
const GAP = { entry: 2.5, list: 2, heading: 1 };
/** How much a heading's score leans towards that of its siblings. */
const LEANING = 0.15;

export const chanceOf = (score: number): number => 1 / (1 + Math.exp(-score));

const clamped = (score: number): number => Math.max(-3, Math.min(3, score));
const mean = (values: readonly number[]): number => values.reduce((sum, each) => sum + each, 0) / values.length;
const greatest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);
const upperMedian = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** A family is the children of one kind under one parent. */
export const familiesUnder = ({ children }: Parent) => [...groupBy(children, ({ kind }) => kind).values()];

/** Headings and paragraphs have names of their own, and are judged one by one. */
export const standsAlone = ({ kind }: CandidateNode): boolean => kind === 'headings' || kind === 'paragraphs';

function estimateApart(scores: readonly number[]): Estimate[] {
  const [middle, best] = [upperMedian(scores), greatest(scores)];
  return scores.map((score) => {
    const chance = chanceOf(score + LEANING * (clamped(middle) - clamped(score)));
    return { chance, isOdd: chance < POSSIBLE && score < best - GAP.heading };
  });
}

/** The score of a list's usual member, unless a member is plainly an item among lines that are not. */
function typicalOf(scores: readonly number[]): number {
  const [middle, best] = [upperMedian(scores), greatest(scores)];
  return middle < -1 && best > 1.5 ? best : middle;
}

function estimateTogether(family: readonly CandidateNode[], scoreOf: (node: CandidateNode) => number): Estimate[] {
  const lists = groupBy(family, ({ candidate }) => candidate.group);
  const middles = new Map([...lists].map(([group, list]) => [group, typicalOf(list.map(scoreOf))]));
  const best = greatest([...middles.values()]);
  const isOdd = (node: CandidateNode) => {
    const middle = middles.get(node.candidate.group) ?? 0;
    return middle < Math.min(0, best - GAP.list) || scoreOf(node) < Math.min(-0.5, middle - GAP.entry);
  };
  const shared = chanceOf(mean(family.filter((node) => !isOdd(node)).map(scoreOf)));
  return family.map((node) => (isOdd(node) ? { chance: 0, isOdd: true } : { chance: shared, isOdd: false }));
}

/** Siblings go together, unless one is plainly different. A node that has been vetoed has no say. */
export function estimate({ root, nodes }: CandidateTree, scores: readonly number[]): Estimate[] {
  const estimates = nodes.map((): Estimate => ({ chance: 0, isOdd: true }));
  const scoreOf = ({ index }: CandidateNode) => scores[index] ?? 0;
  for (const all of [root, ...nodes].flatMap((parent) => (parent.children.length > 0 ? familiesUnder(parent) : []))) {
    const family = all.filter(({ veto }) => veto === null || veto.hidesChildren);
    const found = standsAlone(all[0]) ? estimateApart(family.map(scoreOf)) : estimateTogether(family, scoreOf);
    for (const [at, { index }] of family.entries()) estimates[index] = found[at] as Estimate;
  }
  return estimates;
}
