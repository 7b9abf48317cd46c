import type { Change, Outcome } from '../model/change.js';
import type { Finding } from '../model/finding.js';
import { abridge, groupBy } from '../model/group.js';
import type { IssueLink } from '../model/item.js';
import { isComplete, type ProjectResult, type RunResult } from '../model/run.js';
import { countOf } from '../model/words.js';
import { bySeverity, shorten, tallyChanges, tallyFindings, verbOf } from './wording.js';

export interface ChangeGroup {
  outcome: Outcome;
  verb: string;
  /** Said once for the group: a brake gives one reason for hundreds of changes. */
  reason: string | null;
  shown: { title: string; issue: IssueLink | null; detail: string }[];
  rest: number;
}

/** What needs a person comes last, next to the summary. */
const OUTCOMES: Outcome[] = ['applied', 'planned', 'held', 'failed'];

function detailOf({ type, fields, status, restores }: Change): string {
  if (type !== 'update') return status === 'dropped' ? 'as not planned' : '';
  const detail = (field: string) => {
    const value = field === 'body' || field === 'dependsOn' ? undefined : restores?.[field];
    return (
      field.replace(/^field:/, '') + (value === undefined ? '' : ` → ${shorten(String(value ?? '') || 'none', 60)}`)
    );
  };
  return fields.map(detail).join(', ') || 'marker only';
}

/** A project's changes by outcome, type and reason, with at most about `limit` of each spelt out. */
export function outlineChanges({ changes, items, departed }: ProjectResult, limit: number): ChangeGroup[] {
  const issues = new Map(items.map(({ key, issue }) => [key, issue]));
  const sorted = changes.toSorted((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
  const groups = groupBy(sorted, ({ outcome, type, reason }) => `${outcome} ${type} ${reason}`);
  return [...groups.values()].map((group) => {
    const [first] = group;
    const { shown, rest } = abridge(group, limit);
    const lines = shown.map((each) => ({
      title: each.title,
      issue: issues.get(each.item) ?? departed?.[each.item] ?? null,
      detail: detailOf(each),
    }));
    return { outcome: first.outcome, verb: verbOf(first), reason: first.reason, shown: lines, rest };
  });
}

/** Findings by rule, most severe first, so that a thousand of one rule cannot hide one of another. */
export function outlineFindings<F extends Finding>(findings: readonly F[], limit: number) {
  const groups = groupBy(findings.toSorted(bySeverity), ({ severity, rule }) => `${severity} ${rule}`);
  return [...groups.values()].map((group) => ({ rule: group[0].rule, ...abridge(group, limit) }));
}

export const isQuiet = ({ changes, findings, error, pullRequestUrl }: ProjectResult): boolean =>
  changes.length === 0 && findings.length === 0 && error === null && pullRequestUrl === null;

export function summarizeRun({ projects }: RunResult): string {
  const items = countOf(projects.flatMap((project) => project.items).length, 'item');
  const scope = projects.length === 1 ? items : `${items} in ${countOf(projects.length, 'project')}`;
  const changes = tallyChanges(projects.flatMap((project) => project.changes));
  const findings = tallyFindings(projects.flatMap((project) => project.findings));
  const failed = projects.filter(({ error }) => error !== null).length;
  const ending = failed > 0 ? ` ${countOf(failed, 'project')} failed.` : ' The run is incomplete.';
  return `${scope}: ${changes}; ${findings}.${projects.every(isComplete) ? '' : ending}`;
}
