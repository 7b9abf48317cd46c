// Fits the model that finds items, and prints how it does on documents that it was not fitted on.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Model } from '../src/documents/detect/model.js';
import { asPlain, readCorpus } from './corpus.js';
import { evaluate, summarize } from './evaluate.js';
import { exampleDocuments } from './examples.js';
import { fitModel } from './fit.js';
import { generatedDocuments } from './generated.js';
import { hashOf } from './random.js';
import { type SampledDocument, sampleDocument } from './samples.js';

const MODEL = new URL('../src/documents/detect/model.json', import.meta.url);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { folds: { type: 'string', default: '5' } },
});
const [corpus] = positionals;
const folds = Number(values.folds);
if (corpus === undefined || !Number.isInteger(folds) || folds < 0 || folds === 1) {
  console.error(
    'Usage: npm run fit -- CORPUS [--folds 5]\nCORPUS holds the folders public, wide, reference and dialects. --folds 0 prints no scores.',
  );
  process.exit(2);
}

// The corpus's check folder is for scoring, and must never be read here.
const real = ['public', 'wide'].flatMap((folder) => readCorpus(join(corpus, folder))).map(sampleDocument);
const required = ['reference', 'dialects'].flatMap((folder) => readCorpus(join(corpus, folder)));
const plain = [...required.map(asPlain), ...generatedDocuments(), ...exampleDocuments()].map(sampleDocument);

const fitted = fitModel([...real, ...plain]);
const json = `${JSON.stringify(fitted)}\n`;
writeFileSync(MODEL, json);
console.log(
  `Fitted on ${real.length} real and ${plain.length} plain documents. The model is ${Math.round(json.length / 1000)} KB.`,
);

const foldOf = ({ repository }: SampledDocument) => hashOf(repository) % folds;
const evaluations = Array.from({ length: folds }, (_, fold) => {
  const model = new Model(fitModel([...real.filter((each) => foldOf(each) !== fold), ...plain]));
  return real.filter((each) => foldOf(each) === fold).map((document) => evaluate(document, model));
});
if (folds > 0) console.log(`Cross-validated by repository, in ${folds} folds:\n${summarize(evaluations.flat())}`);
