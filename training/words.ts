import { chanceOf } from '../src/documents/detect/families.js';

export interface WordSample {
  terms: readonly string[];
  isItem: boolean;
  weight: number;
  repository: string;
}

/** A word must be used this widely to get a weight, so the model holds nothing that is one author's own. */
const FEWEST_REPOSITORIES = 3;
const PENALTY = 1.5;
const PASSES = 8;

/** Logistic regression on the presence of terms, with a squared penalty, by one Newton step for each term in turn. */
export function fitWords(samples: readonly WordSample[]): Map<string, number> {
  const uses = new Map<string, { rows: number[]; repositories: Set<string> }>();
  for (const [row, { terms, repository }] of samples.entries()) {
    for (const term of terms) {
      const use = uses.get(term) ?? { rows: [], repositories: new Set() };
      uses.set(term, use);
      use.rows.push(row);
      use.repositories.add(repository);
    }
  }
  const known = [...uses].filter(([, { repositories }]) => repositories.size >= FEWEST_REPOSITORIES);
  const weights = new Map<string, number>();
  const scores = new Float64Array(samples.length);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [term, { rows, repositories }] of known) {
      const before = weights.get(term) ?? 0;
      // Many uses in a few repositories are little evidence.
      const penalty = PENALTY * (rows.length / repositories.size) ** 0.5;
      let [slope, curvature] = [penalty * before, penalty];
      for (const row of rows) {
        const { isItem, weight } = samples[row] as WordSample;
        const chance = chanceOf(scores[row] as number);
        slope += weight * (chance - Number(isItem));
        curvature += weight * chance * (1 - chance);
      }
      const step = -slope / curvature;
      weights.set(term, before + step);
      for (const row of rows) (scores[row] as number) += step;
    }
  }
  return weights;
}
