import type { FindingOptions } from '../findings/options.js';
import { RULES } from '../findings/registry.js';
import type { Answers, Facts, Question } from '../findings/rule.js';
import type { Day } from '../model/day.js';
import type { Document } from '../model/document.js';
import type { Finding } from '../model/finding.js';
import { isFinished } from '../model/item.js';
import type { People } from '../model/people.js';
import type { Tracked } from '../model/run.js';
import type { Source } from '../model/source.js';

export interface Inspection {
  documents: readonly Document[];
  snapshot: Facts['snapshot'];
  source: Pick<Source, 'tags' | 'existing'>;
  options: FindingOptions;
  people: People;
  today: Day;
  /** Empty when there is no tracker. */
  tracked: Readonly<Record<string, Tracked>>;
}

async function answer(questions: readonly Question[], source: Inspection['source']): Promise<Answers> {
  const paths = [...new Set(questions.flatMap((question) => question.paths ?? []))];
  const [tags, existing] = await Promise.all([
    questions.some((question) => question.tags) ? source.tags() : null,
    paths.length > 0 ? source.existing(paths) : null,
  ]);
  return { tags, existing };
}

const byPlace = (a: Finding, b: Finding): number =>
  (a.path ?? '').localeCompare(b.path ?? '', 'en') || (a.line ?? 0) - (b.line ?? 0);

/** Runs the rules that are not off over one project. Findings come in the order of the documents' lines. */
export async function inspectDocuments({ source, ...known }: Inspection): Promise<Finding[]> {
  const items = known.documents.flatMap((document) => document.items);
  const facts: Facts = {
    ...known,
    items,
    unfinished: items.filter(({ status }) => !isFinished(status)),
    byKey: new Map(items.map((item) => [item.key, item])),
  };
  const enabled = RULES.flatMap((rule) => {
    const severity = known.options.rules[rule.name] ?? rule.severity;
    return severity === 'off' ? [] : { rule, severity };
  });
  const questions = enabled.flatMap(({ rule }) => rule.ask?.(facts) ?? []);
  const answers = await answer(questions, source);
  return enabled
    .flatMap(({ rule, severity }) => rule.find(facts, answers).map((seen) => ({ rule: rule.name, severity, ...seen })))
    .sort(byPlace);
}
