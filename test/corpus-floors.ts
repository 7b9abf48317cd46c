// Holds the reader's scores on the labelled corpus, which is kept beside the checkout and not in it. Build first.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const COLUMNS = ['precision', 'recall', 'closed', 'status', 'target', 'priority', 'id', 'owner', 'exact'];
const MOST_QUESTIONS = 2;

const corpus = resolve(process.argv[2] ?? '../shared/corpus');
if (!existsSync(join(corpus, 'score.mjs'))) {
  console.error(`There is no corpus at ${corpus}. Name its folder.`);
  process.exit(2);
}
const { reviewFolder, scanFolder, score, sureOnly } = await import(pathToFileURL(join(corpus, 'score.mjs')).href);

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/** Prints the summary alone: nobody who works on the reader may see what it misses in the check folder. */
function hold(name, documents, floors: Record<string, number>) {
  const { rates, summary } = score(documents);
  console.log(`${name}: ${summary}`);
  for (const [column, floor] of Object.entries(floors)) {
    // A column with nothing to judge is NaN, and fails.
    if (!(rates[column] >= floor))
      fail(`${name}: ${column} is ${rates[column].toFixed(1)}, and its floor is ${floor}.`);
  }
}

const reference = scanFolder(join(corpus, 'reference'));
hold('reference', reference, Object.fromEntries(COLUMNS.map((column) => [column, 100])));
if (reference.some(({ items }) => items.some(({ sure }) => !sure))) fail('reference: an item is not sure.');
hold('dialects', scanFolder(join(corpus, 'dialects')), { exact: 100 });

const unseen = scanFolder(join(corpus, 'check'));
hold('check', unseen, { precision: 89, recall: 89, closed: 98, target: 90 });
hold('check, sure only', sureOnly(unseen), { precision: 96, recall: 60 });
const { documents, questionsEach } = reviewFolder(join(corpus, 'check'));
hold(`check, after ${questionsEach.toFixed(2)} questions a document`, documents, { precision: 96, recall: 95 });
if (questionsEach > MOST_QUESTIONS) fail(`check: there are more than ${MOST_QUESTIONS} questions a document.`);
