import type { Description } from '../src/documents/detect/describe.js';
import { chanceOf } from '../src/documents/detect/families.js';
import { FEATURE_NAMES, featuresOf, type WordScores } from '../src/documents/detect/features.js';
import { type DecisionTree, formOf, Model, type ModelData, scoreTerms } from '../src/documents/detect/model.js';
import { type FeatureSample, fitTrees, type TreeSettings } from './boosting.js';
import { fitLinear } from './linear.js';
import { hashOf } from './random.js';
import type { SampledDocument } from './samples.js';
import { fitWords } from './words.js';

/** A few hundred documents are easily learned by heart, so each tree sees little, and each branch has few choices. */
const GENERAL: TreeSettings = {
  trees: 300,
  depth: 6,
  learningRate: 0.06,
  repositories: 0.6,
  features: 0.045,
  cuts: 0.15,
  seed: 1,
};
const CORRECTING: TreeSettings = {
  trees: 25,
  depth: 5,
  learningRate: 0.3,
  repositories: 1,
  features: 0.15,
  cuts: 0.5,
  seed: 0,
};
/** While correcting, how much more a plain document counts, and how firmly a real one keeps its scores. */
const WEIGHTS = { plain: 4, stillWrong: 3, real: 3 };
const CORRECTING_ROUNDS = 4;
const TOLERATED_ERROR = 0.06;
const WORD_FOLDS = 6;
const LIGHTEST_WORD = 0.02;

function fitBothWordModels(documents: readonly SampledDocument[]) {
  const real = documents.filter(({ isPlain }) => !isPlain);
  const fitOne = (termsOf: (description: Description) => string[]) =>
    fitWords(
      real.flatMap(({ samples, descriptions, repository }) =>
        samples.map(({ node, isItem, weight }) => ({
          terms: termsOf(descriptions[node.index] as Description),
          isItem,
          weight,
          repository,
        })),
      ),
    );
  return { own: fitOne(({ terms }) => terms()), around: fitOne(({ termsAround }) => termsAround) };
}

function featureSamples(
  { tree, descriptions, samples, repository }: SampledDocument,
  scoreWords: (each: Description) => WordScores,
): FeatureSample[] {
  const fill = featuresOf(tree.nodes, descriptions, descriptions.map(scoreWords));
  return samples.map(({ node, isItem, weight }) => {
    const row = new Float32Array(FEATURE_NAMES.length);
    fill(node, row);
    return { row, form: formOf(node), target: Number(isItem), weight, repository };
  });
}

/** The model must learn how far words can be trusted in a new document, so a document's word scores come from others. */
function samplesWithUnseenWords(documents: readonly SampledDocument[]): Map<SampledDocument, FeatureSample[]> {
  const foldOf = ({ repository }: SampledDocument) => hashOf(`words ${repository}`) % WORD_FOLDS;
  const scorers = Array.from({ length: WORD_FOLDS }, (_, fold) => {
    const { own, around } = fitBothWordModels(documents.filter((each) => foldOf(each) !== fold));
    return ({ terms, termsAround }: Description) => ({
      own: scoreTerms(terms(), own),
      around: scoreTerms(termsAround, around),
    });
  });
  return new Map(documents.map((each) => [each, featureSamples(each, scorers[foldOf(each)] as (typeof scorers)[0])]));
}

const rounded = (weights: Map<string, number>) =>
  Object.fromEntries(
    [...weights]
      .filter(([, weight]) => Math.abs(weight) >= LIGHTEST_WORD)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([term, weight]) => [term, Number(weight.toFixed(2))]),
  );

/**
 * Fits the general model on all documents. It is too cautious to be sure of every plain one, so further trees then
 * correct it on those, while they are held to the scores that it already gives the real ones.
 */
export function fitModel(documents: readonly SampledDocument[]): ModelData {
  const unseen = samplesWithUnseenWords(documents);
  const samples = [...unseen.values()].flat();
  const { own, around } = fitBothWordModels(documents);
  const words = { own: rounded(own), around: rounded(around) };
  const general = {
    features: FEATURE_NAMES,
    trees: fitTrees(samples, GENERAL),
    corrections: [],
    linear: fitLinear(samples),
    words,
  };

  const model = new Model(general);
  const scoreOf = ({ form, row }: FeatureSample) => model.score(form, row);
  const anchors = [...unseen].flatMap(([{ isPlain }, real]) =>
    isPlain
      ? []
      : real.map((each) => ({ ...each, target: chanceOf(scoreOf(each)), weight: each.weight * WEIGHTS.real })),
  );
  const plain = documents
    .flatMap((document) => (document.isPlain ? featureSamples(document, (each) => model.wordScores(each)) : []))
    .map((each) => ({ ...each, weight: each.weight * WEIGHTS.plain }));
  const corrected = { ...general, corrections: [] as DecisionTree[] };
  for (let round = 0; round < CORRECTING_ROUNDS; round++) {
    const current = new Model(corrected);
    const all = [...anchors, ...plain];
    const scores = all.map(({ form, row }) => current.score(form, row));
    for (const [at, each] of plain.entries()) {
      const error = Math.abs(each.target - chanceOf(scores[anchors.length + at] ?? 0));
      if (round > 0 && error > TOLERATED_ERROR) each.weight *= WEIGHTS.stillWrong;
    }
    corrected.corrections.push(...fitTrees(all, { ...CORRECTING, seed: round }, scores));
  }
  return corrected;
}
