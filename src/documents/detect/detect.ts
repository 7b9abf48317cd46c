import type { Question } from '../../model/document.js';
import type { Context } from '../context.js';
import type { Candidate, Passed } from '../fields/candidate.js';
import type { Section } from '../markdown/outline.js';
import type { Range } from '../markdown/span.js';
import { describe } from './describe.js';
import { estimate } from './families.js';
import { FEATURE_NAMES, featuresOf } from './features.js';
import { type FoundItem, gatherItems } from './gather.js';
import { formOf, Model, type ModelData } from './model.js';
import fitted from './model.json' with { type: 'json' };
import { askQuestions } from './questions.js';
import { passedOver, whyTaken } from './reasons.js';
import { select } from './select.js';
import { buildTree, type CandidateNode, type CandidateTree, isListed, isNode, nodesUnder } from './tree.js';

export interface Detection {
  items: FoundItem[];
  questions: Question[];
  /** What the user's comments, options and answers leave out. */
  leftOut: Range[];
  /** Why each item was taken, and what was passed over. This is worked out only when asked for. */
  explain(): { reasons: Map<Candidate, string>; passed: Passed[] };
}

let shipped: Model | undefined;
const shippedModel = (): Model => {
  shipped ??= new Model(fitted as ModelData);
  return shipped;
};

const ASIDE_DISCOUNT = 2;

/** Under a heading such as "Non-goals" or "Legend", a bullet needs more than its wording and its neighbours to be an item. */
function discountAsides({ nodes }: CandidateTree, scores: number[]): void {
  for (const { index, kind, parent, candidate } of nodes) {
    const isAside = isNode(parent) && parent.topic?.kind === 'aside' && parent.topic.isGeneric;
    if (isAside && kind === 'bullets' && candidate.facts.length === 0)
      scores[index] = (scores[index] ?? 0) - ASIDE_DISCOUNT;
  }
}

/** The score that an option's best match is raised to, and the least that all its matches gain. */
const INSISTED = { score: 3, gain: 2 };

/** The shape and includeSections options say where the items are, so the likeliest candidates there are items. */
function insist({ nodes }: CandidateTree, scores: number[], { options }: Context): void {
  const named = nodes.filter(({ kind, name }) => kind === 'headings' && isListed(name, options.includeSections));
  const regions =
    named.length > 0
      ? named.map((node) => [...nodesUnder(node)])
      : options.shape && options.shape !== 'file'
        ? [nodes]
        : [];
  const scoreOf = ({ index }: CandidateNode) => scores[index] ?? 0;
  for (const region of regions) {
    const allowed = region.filter(({ veto }) => veto === null);
    // What has a likelier candidate under it is a section, and must not gain.
    const likeliest = allowed.filter(
      (node) => ![...nodesUnder(node)].some((each) => !each.veto && scoreOf(each) > scoreOf(node)),
    );
    const gain = Math.max(
      INSISTED.gain,
      INSISTED.score - likeliest.reduce((best, node) => Math.max(best, scoreOf(node)), -Infinity),
    );
    for (const node of likeliest) scores[node.index] = scoreOf(node) + gain;
  }
}

/** Which parts of a document are items, how surely, and what to ask about the rest. */
export function detect(outline: Section, path: string, context: Context, model = shippedModel()): Detection {
  const tree = buildTree(outline, context);
  const descriptions = describe(tree, path, context);
  const fill = featuresOf(
    tree.nodes,
    descriptions,
    descriptions.map((each) => model.wordScores(each)),
  );
  const row = new Float32Array(FEATURE_NAMES.length);
  const rowOf = (node: CandidateNode) => {
    fill(node, row);
    return row;
  };
  const scores = tree.nodes.map((node) => model.score(formOf(node), rowOf(node)));
  discountAsides(tree, scores);
  insist(tree, scores, context);
  const estimates = estimate(tree, scores);
  const verdicts = select(tree, estimates, context);

  const { items, nodeOf, settled, repeated } = gatherItems(tree, verdicts, context);
  const leftOut = [...verdicts].flatMap(([{ candidate, children }, { isItem, byUser }]) => {
    const end = children.some((child) => verdicts.has(child)) ? candidate.headline.at.end : candidate.extent.end;
    return byUser && !isItem ? { start: candidate.extent.start, end } : [];
  });
  return {
    items,
    questions: askQuestions({ path, page: context.page, tree, estimates, verdicts, settled, repeated }),
    leftOut: [...tree.passed.filter(({ byUser }) => byUser), ...leftOut],
    explain() {
      const input = {
        verdicts,
        scores,
        settled,
        effectsOf: (node: CandidateNode) => model.effects(formOf(node), rowOf(node)),
      };
      return {
        reasons: new Map(items.map(({ main }) => [main, whyTaken(nodeOf(main), input)])),
        passed: [...tree.passed, ...passedOver(tree.root, input)],
      };
    },
  };
}
