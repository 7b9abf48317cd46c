import { readFileSync } from 'node:fs';
import type { LabelledDocument } from './corpus.js';

/** It ends the first line of each item in a made-up document. */
export const ITEM_MARK = ' <<';

export function labelledFromMarks(name: string, path: string, marked: string, weight: number): LabelledDocument {
  const lines = marked.split('\n');
  const labels = lines.flatMap((line, at) =>
    line.endsWith(ITEM_MARK) ? { line: at + 1, alsoAt: [], optional: false } : [],
  );
  const text = lines.map((line) => (line.endsWith(ITEM_MARK) ? line.slice(0, -ITEM_MARK.length) : line)).join('\n');
  return { name, repository: name, path, text, labels, weight, isPlain: true };
}

/** The small documents of examples.txt, each of which starts with `=== FILE what it shows`. */
export function exampleDocuments(): LabelledDocument[] {
  const text = readFileSync(new URL('examples.txt', import.meta.url), 'utf8');
  return text
    .split(/^=== /m)
    .slice(1)
    .map((example) => {
      const [name = '', ...lines] = example.split('\n');
      return labelledFromMarks(name, name.split(' ')[0] ?? '', lines.join('\n'), 2);
    });
}
