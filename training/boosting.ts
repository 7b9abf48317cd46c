import { chanceOf } from '../src/documents/detect/families.js';
import { type DecisionTree, type NodeForm, scoreOfTree } from '../src/documents/detect/model.js';
import { seededRandom } from './random.js';

export interface FeatureSample {
  row: Float32Array;
  form: NodeForm;
  /** How likely it should be an item: 0 or 1 for a label. */
  target: number;
  weight: number;
  /** Each tree sees some of the repositories, whole. */
  repository: string;
}

export interface TreeSettings {
  trees: number;
  depth: number;
  learningRate: number;
  /** The share of the repositories that one tree sees. */
  repositories: number;
  /** The share of the features that one branch tries, and of the cuts of a feature that has many. */
  features: number;
  cuts: number;
  seed: number;
}

const BINS = 12;
const PENALTY = 2;
const LIGHTEST_LEAF = 0.4;
const LEAST_GAIN = 0.3;

/** The values between which a feature is cut, at even shares of its distinct values. */
function cutsOf(values: Float32Array): number[] {
  const sorted = values.toSorted();
  const distinct = [...new Set(sorted)];
  const inner = sorted.filter((value) => value !== 0);
  const picked =
    distinct.length <= BINS
      ? distinct
      : [0, ...Array.from({ length: BINS }, (_, at) => inner[Math.floor((at * inner.length) / BINS)] as number)];
  const edges = [...new Set(picked)].sort((a, b) => a - b);
  return [
    ...new Set(edges.slice(1).map((edge, at) => Math.fround(Number(((edge + (edges[at] as number)) / 2).toFixed(3))))),
  ];
}

/** Gradient-boosted decision trees for the logistic loss, on binned features. They add to the scores in `start`. */
export function fitTrees(
  samples: readonly FeatureSample[],
  settings: TreeSettings,
  start: readonly number[] = [],
): DecisionTree[] {
  const columns = Array.from({ length: samples[0]?.row.length ?? 0 }, (_, column) => column).flatMap((column) => {
    const values = new Float32Array(samples.map(({ row }) => row[column] as number));
    const cuts = cutsOf(values);
    const bins = new Uint8Array(values.length);
    for (let row = 0; row < values.length; row++) {
      while ((values[row] as number) > (cuts[bins[row] as number] ?? Infinity)) (bins[row] as number)++;
    }
    return cuts.length > 0 ? { column, cuts, bins } : [];
  });
  const random = seededRandom(settings.seed);
  const repositories = [...new Set(samples.map(({ repository }) => repository))];
  const [scores, slopes, curvatures] = [0, 0, 0].map(() => new Float64Array(samples.length)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  scores.set(start);
  const histogram = new Float64Array(2 * (BINS + 2));
  const worth = (slope: number, curvature: number) => (slope * slope) / (curvature + PENALTY);

  function bestSplit(rows: Int32Array, slope: number, curvature: number) {
    let best = null;
    let most = worth(slope, curvature) + LEAST_GAIN;
    for (const each of columns) {
      if (random() > settings.features) continue;
      const { bins, cuts } = each;
      histogram.fill(0);
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at] as number;
        const bin = 2 * (bins[row] as number);
        (histogram[bin] as number) += slopes[row] as number;
        (histogram[bin + 1] as number) += curvatures[row] as number;
      }
      let [leftSlope, leftCurvature] = [0, 0];
      for (let bin = 0; bin < cuts.length; bin++) {
        leftSlope += histogram[2 * bin] as number;
        leftCurvature += histogram[2 * bin + 1] as number;
        const [rightSlope, rightCurvature] = [slope - leftSlope, curvature - leftCurvature];
        if (Math.min(leftCurvature, rightCurvature) < LIGHTEST_LEAF) continue;
        if (cuts.length > 2 && random() > settings.cuts) continue;
        const gain = worth(leftSlope, leftCurvature) + worth(rightSlope, rightCurvature);
        if (gain > most) [best, most] = [{ ...each, bin }, gain];
      }
    }
    return best;
  }

  function grow(tree: DecisionTree, rows: Int32Array, depth: number): void {
    let [slope, curvature] = [0, 0];
    for (const row of rows) {
      slope += slopes[row] as number;
      curvature += curvatures[row] as number;
    }
    const at = tree.length;
    tree.push(-1, 0, 0, Number(((-settings.learningRate * slope) / (curvature + PENALTY)).toFixed(3)));
    const split = depth < settings.depth ? bestSplit(rows, slope, curvature) : null;
    if (!split) return;
    const { column, cuts, bins, bin } = split;
    grow(
      tree,
      rows.filter((row) => (bins[row] as number) <= bin),
      depth + 1,
    );
    tree.splice(at, 3, column, Number(cuts[bin]?.toFixed(3)), tree.length);
    grow(
      tree,
      rows.filter((row) => (bins[row] as number) > bin),
      depth + 1,
    );
  }

  return Array.from({ length: settings.trees }, () => {
    const seen = new Set(repositories.filter(() => random() < settings.repositories));
    const rows: number[] = [];
    for (const [row, { target, weight, repository }] of samples.entries()) {
      if (!seen.has(repository)) continue;
      const chance = chanceOf(scores[row] as number);
      slopes[row] = weight * (chance - target);
      curvatures[row] = weight * chance * (1 - chance);
      rows.push(row);
    }
    const tree: DecisionTree = [];
    grow(tree, new Int32Array(rows), 0);
    const exact = new Float32Array(tree);
    for (const [at, { row }] of samples.entries()) (scores[at] as number) += scoreOfTree(exact, row);
    return tree;
  });
}
