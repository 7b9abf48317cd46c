import { chanceOf } from '../src/documents/detect/families.js';
import { type ModelData, NODE_FORMS, type NodeForm } from '../src/documents/detect/model.js';
import type { FeatureSample } from './boosting.js';

const PENALTY = 45;
/** A rare feature is not scaled up beyond this, which would let it escape the penalty. */
const LEAST_SPREAD = 0.35;
const [STEPS, SWEEPS] = [7, 4];

/** One weight, with the rows that it bears on and its feature's scaled value in each. */
interface Term {
  column: number;
  /** Null for the weight that all forms share. */
  form: NodeForm | null;
  spread: number;
  rows: Int32Array;
  values: Float32Array;
  weight: number;
}

const mean = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
const columnOf = (samples: readonly FeatureSample[], column: number) =>
  new Float32Array(samples.map(({ row }) => row[column] as number));

function termsOf(samples: readonly FeatureSample[], column: number): Term[] {
  const all = columnOf(samples, column);
  const middle = mean(all);
  const spread = Math.max(LEAST_SPREAD, Math.sqrt(mean(all.map((value) => (value - middle) ** 2))));
  const used = Int32Array.from(all.keys()).filter((row) => all[row] !== 0);
  return [null, ...NODE_FORMS].map((form) => {
    const rows = form ? used.filter((row) => samples[row]?.form === form) : used;
    return {
      column,
      form,
      spread,
      rows,
      values: new Float32Array(rows).map((row) => (all[row] as number) / spread),
      weight: 0,
    };
  });
}

/**
 * Logistic regression with a squared penalty. Each feature has a weight that all forms share and one for each form, so
 * that tables learn from lists and can still differ. Each Newton step is solved by sweeps of coordinate descent.
 */
export function fitLinear(samples: readonly FeatureSample[]): ModelData['linear'] {
  const columns = Array.from(samples[0]?.row.keys() ?? []);
  const terms = columns.flatMap((column) => termsOf(samples, column));
  const scores = new Float64Array(samples.length);
  for (let step = 0; step < STEPS; step++) {
    const chances = scores.map(chanceOf);
    const slopes = chances.map((chance, row) => (samples[row]?.weight ?? 0) * (chance - (samples[row]?.target ?? 0)));
    const curvatures = chances.map(
      (chance, row) => (samples[row]?.weight ?? 0) * Math.max(0.02, chance * (1 - chance)),
    );
    for (let sweep = 0; sweep < SWEEPS; sweep++) for (const term of terms) improve(term, scores, slopes, curvatures);
  }
  const rounded = (value: number) => Number(value.toFixed(3));
  const modelOf = (form: NodeForm) => {
    const own = samples.filter((sample) => sample.form === form);
    const weights = columns.map(() => 0);
    for (const term of terms)
      if ((term.form ?? form) === form) (weights[term.column] as number) += term.weight / term.spread;
    return { weights: weights.map(rounded), means: columns.map((column) => rounded(mean(columnOf(own, column)))) };
  };
  return { named: modelOf('named'), row: modelOf('row'), entry: modelOf('entry') };
}

function improve(term: Term, scores: Float64Array, slopes: Float64Array, curvatures: Float64Array): void {
  const { rows, values } = term;
  let [slope, curvature] = [PENALTY * term.weight, PENALTY];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const value = values[at] as number;
    slope += (slopes[row] as number) * value;
    curvature += (curvatures[row] as number) * value * value;
  }
  const change = -slope / curvature;
  term.weight += change;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const moved = change * (values[at] as number);
    (scores[row] as number) += moved;
    (slopes[row] as number) += moved * (curvatures[row] as number);
  }
}
