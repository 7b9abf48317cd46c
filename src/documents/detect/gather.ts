import type { Context } from '../context.js';
import type { Candidate } from '../fields/candidate.js';
import type { MergedItem } from '../items/item-index.js';
import { merge } from '../items/merge.js';
import { attachNotes } from '../items/notes.js';
import { SURE } from './families.js';
import { KEPT, type NodeVerdicts } from './select.js';
import { type CandidateNode, type CandidateTree, isNode, nodesUnder } from './tree.js';

export interface FoundItem extends MergedItem {
  isSure: boolean;
}

/** Reads the chosen nodes in full, and makes one item of those that are the same. */
export function gatherItems(tree: CandidateTree, verdicts: NodeVerdicts, context: Context) {
  const isItem = (node: CandidateNode) => verdicts.get(node)?.isItem === true;
  const nodes = new Map<Candidate, CandidateNode>();
  for (const node of tree.nodes.filter((each) => verdicts.has(each))) {
    const inside = node.children.length > 0 ? [...nodesUnder(node)].filter(isItem) : [];
    if (isItem(node)) nodes.set(node.readWhole(new Set(inside.map(({ candidate }) => candidate.extent.start))), node);
    // A line that is no item may still repeat one, and say more of it.
    else if (!node.veto && inside.length === 0 && !node.topic?.isGeneric) nodes.set(node.candidate, node);
  }
  const nodeOf = (candidate: Candidate) => nodes.get(candidate) as CandidateNode;
  const verdictOf = (candidate: Candidate) => verdicts.get(nodeOf(candidate));
  const merged = merge(
    [...nodes.keys()],
    (candidate) => isItem(nodeOf(candidate)),
    (candidate) => verdictOf(candidate)?.reason === KEPT,
  );

  const mains = new Set(merged.map(({ main }) => main));
  const bullets = [...nodes.keys()].filter((each) => each.shape === 'list' && !mains.has(each));
  const prose = tree.prose.filter(({ parent }) => !isNode(parent) || verdicts.get(parent)?.isItem === false);
  attachNotes(merged, [...prose.map(({ text }) => text), ...bullets.map(({ headline }) => headline.at)], context);

  /** The nodes about which there is nothing to ask: the repeats, and the items that are sure. */
  const settled = new Set<CandidateNode>();
  const repeated = new Set<CandidateNode>();
  const items = merged.map((item): FoundItem => {
    const repeats = item.repeats.map(({ candidate }) => candidate);
    const isSure = [item.main, ...repeats].some((each) => (verdictOf(each)?.probability ?? 0) >= SURE);
    for (const each of isSure ? [item.main, ...repeats] : repeats) settled.add(nodeOf(each));
    for (const each of repeats) repeated.add(nodeOf(each));
    return { ...item, isSure };
  });
  return { items, nodeOf, settled, repeated };
}
