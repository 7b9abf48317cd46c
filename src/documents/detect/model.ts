import type { Description } from './describe.js';
import { FEATURE_NAMES, type WordScores } from './features.js';
import type { CandidateNode } from './tree.js';

/**
 * A decision tree as a flat list with four numbers for each branch or leaf: the feature to look at, or -1 for a leaf;
 * the value up to which the next one is followed; where to go above that value; and the score at this point.
 */
export type DecisionTree = number[];
const TREE_STRIDE = 4;

/** The linear model weighs features differently for each of these. */
export const NODE_FORMS = ['named', 'row', 'entry'] as const;
export type NodeForm = (typeof NODE_FORMS)[number];

export const formOf = ({ kind }: CandidateNode): NodeForm =>
  kind === 'headings' || kind === 'paragraphs' ? 'named' : kind === 'rows' ? 'row' : 'entry';

/**
 * What `npm run fit` writes. A score is the log odds that a candidate is an item, given that nothing around it is one.
 * It is the mean of those of the trees and of the linear model, which make different mistakes.
 */
export interface ModelData {
  /** The names of the features, in the order in which the trees and weights count them. */
  features: string[];
  trees: DecisionTree[];
  /** These are added in full. They make the model sure of short and plain documents. */
  corrections: DecisionTree[];
  /** Each feature's weight, and its mean over the corpus, from which `--explain` measures. */
  linear: Record<NodeForm, { weights: number[]; means: number[] }>;
  /** The weight of each word in a candidate's own text, and in the headings and columns around it. */
  words: Record<keyof WordScores, Record<string, number>>;
}

export function scoreTerms(terms: readonly string[], weights: ReadonlyMap<string, number>): number {
  let sum = 0;
  for (const term of terms) sum += weights.get(term) ?? 0;
  return sum;
}

const nextBranch = (tree: Float32Array, at: number, row: Float32Array): number =>
  (row[(tree[at] as number) | 0] as number) <= (tree[at + 1] as number)
    ? at + TREE_STRIDE
    : (tree[at + 2] as number) | 0;

export function scoreOfTree(tree: Float32Array, row: Float32Array): number {
  let at = 0;
  while ((tree[at] as number) >= 0) at = nextBranch(tree, at, row);
  return tree[at + 3] as number;
}

export interface Effect {
  feature: string;
  isAboveMean: boolean;
  /** Above zero, it speaks for an item. */
  size: number;
}

const doubled = (tree: DecisionTree) =>
  new Float32Array(tree).map((value, at) => (at % TREE_STRIDE === 3 ? 2 * value : value));

export class Model {
  readonly #trees: Float32Array[];
  readonly #linear: ModelData['linear'];
  readonly #words: Record<keyof WordScores, Map<string, number>>;
  readonly #scoredAround = new WeakMap<readonly string[], number>();

  constructor({ features, trees, corrections, linear, words }: ModelData) {
    if (features.join() !== FEATURE_NAMES.join())
      throw new Error('The features have changed since the model was fitted. Run npm run fit.');
    this.#trees = [...trees.map((tree) => new Float32Array(tree)), ...corrections.map(doubled)];
    this.#linear = linear;
    this.#words = { own: new Map(Object.entries(words.own)), around: new Map(Object.entries(words.around)) };
  }

  wordScores({ terms, termsAround }: Description): WordScores {
    const around = this.#scoredAround.get(termsAround) ?? scoreTerms(termsAround, this.#words.around);
    this.#scoredAround.set(termsAround, around);
    return { own: scoreTerms(terms(), this.#words.own), around };
  }

  score(form: NodeForm, row: Float32Array): number {
    const { weights } = this.#linear[form];
    let sum = 0;
    for (let column = 0; column < row.length; column++) sum += (weights[column] as number) * (row[column] as number);
    for (const tree of this.#trees) sum += scoreOfTree(tree, row);
    return sum / 2;
  }

  /** How much each feature moved the score away from that of an average candidate. */
  effects(form: NodeForm, row: Float32Array): Effect[] {
    const { weights, means } = this.#linear[form];
    const effects = FEATURE_NAMES.map((feature, column) => {
      const excess = (row[column] as number) - (means[column] as number);
      return { feature, isAboveMean: excess > 0 && row[column] !== 0, size: excess * (weights[column] as number) };
    });
    for (const tree of this.#trees) {
      for (let at = 0; (tree[at] as number) >= 0; ) {
        const next = nextBranch(tree, at, row);
        (effects[tree[at] as number] as Effect).size += (tree[next + 3] as number) - (tree[at + 3] as number);
        at = next;
      }
    }
    return effects;
  }
}
