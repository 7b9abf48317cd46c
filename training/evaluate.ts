import { detect } from '../src/documents/detect/detect.js';
import type { Model } from '../src/documents/detect/model.js';
import { parseDocument } from '../src/documents/pipeline.js';
import type { Answers, Choice, Question } from '../src/model/document.js';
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

/** The choice that takes the most labelled items and the fewest other lines. */
function truthfulChoice({ choices }: Question, labels: readonly Label[]): Choice {
  const worth = (line: number) => {
    const label = labelAt(labels, line);
    return label ? Number(!label.optional && label.line === line) : -1;
  };
  const total = ({ lines }: Choice) => lines.reduce((sum, line) => sum + worth(line), 0);
  return choices.reduce((best, choice) => (total(choice) > total(best) ? choice : best));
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
    for (const question of last.questions) Object.assign(answers, truthfulChoice(question, labels).answers);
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
