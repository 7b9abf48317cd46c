import { detect } from '../src/documents/detect/detect.js';
import type { Model } from '../src/documents/detect/model.js';
import { parseDocument } from '../src/documents/pipeline.js';
import type { Answers, Choice } from '../src/model/document.js';
import type { Label, LabelledDocument } from './corpus.js';

/** How many items were read, how many are labelled, and how many are both. */
export interface Counts {
  read: number;
  labelled: number;
  right: number;
}

export interface Evaluation {
  guess: Counts;
  sure: Counts;
  reviewed: Counts;
  questions: number;
}

const ROUNDS = 3;

const labelAt = (labels: readonly Label[], line: number) =>
  labels.find((label) => label.line === line || label.alsoAt.includes(line));

function count(lines: readonly number[], labels: readonly Label[]): Counts {
  const judged = lines.map((line) => labelAt(labels, line)).filter((label) => !label?.optional);
  const right = new Set(judged.filter((label) => label !== undefined)).size;
  return { read: judged.length, labelled: labels.filter(({ optional }) => !optional).length, right };
}

/** Items found, less lines that are no item. An optional item, or a second mention of one, counts neither way. */
function gainOf({ lines }: Choice, labels: readonly Label[]): number {
  const strays = lines.filter((line) => !labelAt(labels, line));
  const found = lines.filter((line) => {
    const label = labelAt(labels, line);
    return label?.line === line && !label.optional;
  });
  return found.length - strays.length;
}

/** Reads the document with the model, then answers its questions as the labels would, and reads it again. */
export function evaluate({ path, text, labels }: LabelledDocument, model: Model): Evaluation {
  const parsed = parseDocument(text, {});
  if (parsed.refusal) throw new Error(`${path}: ${parsed.refusal.message}`);
  const { outline, context } = parsed;
  const read = (answers: Answers) => {
    const { items, questions } = detect(outline, path, { ...context, options: { answers } }, model);
    const linesOf = (some: typeof items) => some.map(({ main }) => context.page.lineAt(main.extent.start));
    return { questions, all: linesOf(items), sure: linesOf(items.filter(({ isSure }) => isSure)) };
  };
  const answers: Answers = {};
  const first = read(answers);
  let [last, questions] = [first, 0];
  for (let round = 0; round < ROUNDS && last.questions.length > 0; round++) {
    questions += last.questions.length;
    for (const { choices } of last.questions) {
      const [answer] = choices.toSorted((a, b) => gainOf(b, labels) - gainOf(a, labels));
      Object.assign(answers, answer?.answers);
    }
    last = read(answers);
  }
  return {
    guess: count(first.all, labels),
    sure: count(first.sure, labels),
    reviewed: count(last.sure, labels),
    questions,
  };
}

export function summarize(all: readonly Evaluation[]): string {
  const sum = (of: (each: Evaluation) => number) => all.reduce((total, each) => total + of(each), 0);
  const line = (name: string, part: Exclude<keyof Evaluation, 'questions'>) => {
    const rate = (base: keyof Counts) =>
      ((100 * sum((each) => each[part].right)) / sum((each) => each[part][base])).toFixed(1);
    return `${name.padEnd(13)} precision ${rate('read')}, recall ${rate('labelled')}`;
  };
  const questions = (sum((each) => each.questions) / all.length).toFixed(2);
  return [
    line('Best guess', 'guess'),
    line('Sure only', 'sure'),
    `${line('After review', 'reviewed')}, with ${questions} questions a document`,
  ].join('\n');
}
