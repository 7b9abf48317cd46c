// Holds the reader's scores on the labelled corpus, which is kept beside the checkout and not in it. Build first.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const everything = (floor) =>
  Object.fromEntries(
    ['precision', 'recall', 'closed', 'status', 'target', 'priority', 'id', 'owner', 'exact'].map((column) => [
      column,
      floor,
    ]),
  );

const FLOORS = {
  reference: everything(100),
  public: { precision: 95, recall: 95, closed: 95, target: 90, id: 90, priority: 90, owner: 90 },
};

const corpus = resolve(process.argv[2] ?? '../shared/corpus');
if (existsSync(join(corpus, 'score.mjs'))) {
  const { scanFolder, score } = await import(pathToFileURL(join(corpus, 'score.mjs')).href);
  for (const [folder, floors] of Object.entries(FLOORS)) {
    const { rates, summary } = score(scanFolder(join(corpus, folder)));
    console.log(`${folder}: ${summary}`);
    // A column with nothing to judge is NaN, and fails.
    for (const [column, floor] of Object.entries(floors).filter(([name, least]) => !(rates[name] >= least))) {
      console.error(`${folder}: ${column} is ${rates[column].toFixed(1)}, and its floor is ${floor}.`);
      process.exitCode = 1;
    }
  }
} else {
  console.error(`There is no corpus at ${corpus}. Name its folder.`);
  process.exitCode = 2;
}
