import type { Context } from '../context.js';
import { has } from '../fields/fact.js';
import { type Answer, findAnswers, takes } from './answers.js';
import { type Estimate, LIKELY, SURE } from './families.js';
import { type CandidateNode, type CandidateTree, nodesUnder, type Parent } from './tree.js';

/** What became of a node. One that is inside an item has no verdict. */
export interface NodeVerdict {
  isItem: boolean;
  /** How likely it is an item. It is 0 or 1 where the model had no say. */
  probability: number;
  /** Why, where the model had no say. */
  reason?: string;
  byUser?: boolean;
}

export type NodeVerdicts = Map<CandidateNode, NodeVerdict>;

const certain = (isItem: boolean, reason: string, byUser = false): NodeVerdict => ({
  isItem,
  probability: Number(isItem),
  reason,
  byUser,
});

const isSubtask = ({ kind, candidate, veto }: CandidateNode): boolean =>
  kind === 'nested' && veto === null && candidate.shape === 'checklist' && has(candidate.facts, 'owners', 'target');

/** Walks down the tree and takes no item inside another, but for a sub-task with its own owner or target. */
export function select(tree: CandidateTree, estimates: readonly Estimate[], { options }: Context): NodeVerdicts {
  const verdicts: NodeVerdicts = new Map();
  const answers = findAnswers(tree, options.answers);
  const aboveAnswers = new Set<Parent>();
  for (const [{ parent }, { kinds }] of answers) {
    for (let above = parent; above && kinds.length > 0; above = above.parent) aboveAnswers.add(above);
  }

  const judge = (node: CandidateNode, reach: number, answer: Answer | undefined): NodeVerdict => {
    const { chance = 0, isOdd = false } = estimates[node.index] ?? {};
    const own = answers.get(node);
    if (node.veto && !node.veto.hidesChildren) return certain(false, node.veto.reason, node.veto.byUser);
    if (node.kind === 'headings' && options.headingLevel !== undefined) {
      const isItem = node.level === options.headingLevel;
      return certain(isItem, `the headingLevel option ${isItem ? 'names its level' : 'leaves it out'}`, true);
    }
    if (own) return certain(false, `the answer for "${own.key}" makes it a section`, true);
    if (aboveAnswers.has(node) && chance < SURE) return certain(false, 'an answer names the items under it', true);
    if (answer && !takes(answer.kinds, node))
      return certain(false, `the answer for "${answer.key}" leaves it out`, true);
    if (answer && !isOdd) return certain(true, `the answer for "${answer.key}" takes it`, true);
    return { isItem: reach * chance >= LIKELY, probability: reach * chance };
  };

  /** `reach` is how likely it is that nothing above is an item. */
  const visit = (parent: Parent, reach: number, answer: Answer | undefined): void => {
    for (const node of parent.children) {
      const verdict = judge(node, reach, answer);
      if (verdict.isItem && node.veto) verdicts.set(node, certain(false, node.veto.reason, true));
      else verdicts.set(node, verdict);
      if (verdict.isItem) {
        if (node.veto || node.kind === 'headings' || node.kind === 'paragraphs') continue;
        for (const subtask of [...nodesUnder(node)].filter(isSubtask))
          verdicts.set(subtask, certain(true, 'a sub-task with its own owner or target'));
        continue;
      }
      const inherited = node.kind !== 'headings' || answer?.coversSubsections ? answer : undefined;
      visit(node, reach - verdict.probability, answers.get(node) ?? inherited);
    }
  };
  visit(tree.root, 1, answers.get(tree.root));
  if (options.keep) keepItems(tree, verdicts, options.keep);
  return verdicts;
}

const isContentsEntry = ({ candidate: { shape, headline } }: CandidateNode): boolean =>
  shape === 'list' && /^\[[^\]]*\]\(#[^)]*\)$/.test(headline.at.text);

/** An item that has an issue stays an item, whatever the model now thinks. Only the user can leave it out. */
function keepItems({ nodes }: CandidateTree, verdicts: NodeVerdicts, hasIssue: (title: string) => boolean): void {
  const titleOf = ({ candidate }: CandidateNode) => candidate.headline.title;
  const isItem = (node: CandidateNode) => verdicts.get(node)?.isItem === true;
  const shapes = new Map(nodes.filter(isItem).map((node) => [titleOf(node), node.candidate.shape]));
  const kept = new Set(
    nodes.filter((node) => {
      if (node.veto?.byUser || !hasIssue(titleOf(node))) return false;
      const verdict = verdicts.get(node);
      if (verdict?.isItem) return true;
      if (isContentsEntry(node)) return false;
      // Where an item of this title has been found, another line with it is only a mention, unless it is written alike.
      const found = shapes.get(titleOf(node));
      return !verdict?.byUser && (found === undefined || (verdict !== undefined && found === node.candidate.shape));
    }),
  );
  const regained = [...kept].filter((node) => !isItem(node));
  const displaced = new Set<Parent>(regained.flatMap((node) => [...nodesUnder(node)]));
  for (const { parent } of regained)
    for (let above: Parent | null = parent; above; above = above.parent) displaced.add(above);
  for (const node of nodes) {
    if (kept.has(node)) verdicts.set(node, certain(true, KEPT));
    else if (displaced.has(node) && isItem(node))
      verdicts.set(node, certain(false, 'it holds, or is part of, an item that has an issue'));
  }
}

export const KEPT = 'it has an issue';
