import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { hashOf } from '../../model/marker.js';
import type { ProjectResult } from '../../model/run.js';
import type { KnownAlert } from './memory.js';

/** Something that kept a run from doing its whole job for one project. No filter but the project's hides it. */
export interface RunProblem {
  kind: KnownAlert['kind'];
  /** The same from night to night, and for every project that one failure stops. */
  cause: string;
  project: string;
  message: string;
  /** How many changes it stopped, where that is known. */
  changes: number;
  dashboardUrl: string | null;
}

const KINDS = new Map<string, RunProblem['kind']>([
  ['brake', 'held'],
  ['missing-document', 'unread'],
  ['unreadable-document', 'unread'],
  ['no-items', 'unread'],
  ['repository-gone', 'unread'],
]);

export const isRunProblem = ({ rule }: Finding): boolean => KINDS.has(rule);

/** Counts, times, ports and request ids differ between two occurrences of one failure. The 2 of `shop2` does not. */
export const withoutFigures = (message: string): string =>
  message.replace(/\b(?:[\da-f]{4,}[:-]){2,}[\da-f]+\b|(?<![\w/-])\d[\dTZ:.,-]*/gi, '#');

export function runProblemsOf({ name, error, changes, findings, dashboardUrl = null }: ProjectResult): RunProblem[] {
  const problem = (kind: RunProblem['kind'], cause: (string | null)[], message: string, stopped = 0): RunProblem => ({
    kind,
    cause: hashOf(JSON.stringify([kind, ...cause])),
    project: name,
    message,
    changes: stopped,
    dashboardUrl,
  });
  const reasons = changes.flatMap(({ outcome, reason }) =>
    outcome === 'failed' ? (reason ?? 'No reason was given.') : [],
  );
  const reported = findings.filter(isRunProblem);
  // `no-items` adds nothing once a document is known to be missing or unreadable.
  const isExplained = error !== null || reported.some(({ rule }) => rule.endsWith('-document'));
  return [
    ...(error === null ? [] : [problem('failed', [withoutFigures(error)], error)]),
    ...[...groupBy(reasons, withoutFigures)].map(([cause, alike]) =>
      problem('unwritten', [cause], alike[0] ?? cause, alike.length),
    ),
    ...reported.flatMap(({ rule, subject, path, message }) => {
      const kind = KINDS.get(rule);
      if (!kind || (rule === 'no-items' && isExplained)) return [];
      return problem(kind, [name, rule, path, subject ?? withoutFigures(message)], message);
    }),
  ];
}
