import type { FindingOptions } from '../findings/options.js';
import { RULES } from '../findings/registry.js';
import type { Facts, RepositoryFacts, RepositoryQuery } from '../findings/rule.js';
import type { Day } from '../model/day.js';
import type { Document } from '../model/document.js';
import { byPlace, type Finding } from '../model/finding.js';
import { isFinished } from '../model/item.js';
import type { People } from '../model/people.js';
import { awaitsAnswer, isIssueClosed, type Tracked } from '../model/run.js';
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

async function lookUp(queries: readonly RepositoryQuery[], source: Inspection['source']): Promise<RepositoryFacts> {
  const paths = [...new Set(queries.flatMap((query) => query.paths ?? []))];
  const [tags, existing] = await Promise.all([
    queries.some((query) => query.tags) ? source.tags() : null,
    paths.length > 0 ? source.existing(paths) : null,
  ]);
  return { tags, existing };
}

/** Runs the rules that are not off over one project. Findings come in the order of the documents' lines. */
export async function inspectDocuments({ source, ...known }: Inspection): Promise<Finding[]> {
  const { documents, tracked, options } = known;
  const all = documents.flatMap((document) => document.items);
  const items = all.filter((item) => !awaitsAnswer(item, { unsure: options.unsure, tracked }));
  const facts: Facts = {
    ...known,
    items,
    unfinished: items.filter((item) => !isFinished(item.status) && !isIssueClosed(item, tracked)),
    byKey: new Map(all.map((item) => [item.key, item])),
  };
  const enabled = RULES.flatMap((rule) => {
    const severity = options.rules[rule.name] ?? rule.severity;
    return severity === 'off' ? [] : { rule, severity };
  });
  const queries = enabled.flatMap(({ rule }) => rule.needs?.(facts) ?? []);
  const repository = await lookUp(queries, source);
  return enabled
    .flatMap(({ rule, severity }) =>
      rule.find(facts, repository).map((match) => ({ rule: rule.name, severity, ...match })),
    )
    .sort(byPlace);
}
