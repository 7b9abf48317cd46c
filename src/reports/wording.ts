import type { Change } from '../model/change.js';
import { byPlace, type Finding, SEVERITIES } from '../model/finding.js';
import { countOf, cut, figure } from '../model/words.js';

/** Text that is safe to show on one line. Controls move a terminal's cursor, and direction overrides disguise text. */
export const clean = (text: string): string =>
  text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '');

/** Clean text of at most `most` characters. */
export const shorten = (text: string, most: number): string => cut(clean(text), most);

/** `docs/DEBT.md:41`, or as much of it as is known. */
export const placeOf = ({ path, line }: Pick<Finding, 'path' | 'line'>): string =>
  path === null ? '' : line ? `${path}:${line}` : path;

/** Most severe first, then in the documents' order. */
export const bySeverity = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPlace(a, b);

/** `1 error, 4 warnings`, or `no findings`. */
export function tallyFindings(findings: readonly Finding[]): string {
  const parts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length === 0 ? [] : [countOf(length, severity === 'info' ? 'note' : severity)];
  });
  return parts.join(', ') || 'no findings';
}

const VERBS: Record<Change['type'], { planned: string; applied: string }> = {
  create: { planned: 'create', applied: 'created' },
  adopt: { planned: 'adopt', applied: 'adopted' },
  update: { planned: 'update', applied: 'updated' },
  close: { planned: 'close', applied: 'closed' },
  reopen: { planned: 'reopen', applied: 'reopened' },
  link: { planned: 'link', applied: 'linked' },
  'close-twin': { planned: 'close as a twin', applied: 'closed as a twin' },
};

export const verbOf = ({ type, outcome }: Pick<Change, 'type' | 'outcome'>): string =>
  VERBS[type][outcome === 'applied' ? 'applied' : 'planned'];

/** `7 created, 1 to close, 2 held`, or `no changes`. */
export function tallyChanges(changes: readonly Change[]): string {
  const tally = new Map<string, number>();
  for (const change of changes) {
    const verb = verbOf(change);
    const label = { planned: `to ${verb}`, applied: verb, held: 'held', failed: 'failed' }[change.outcome];
    tally.set(label, (tally.get(label) ?? 0) + 1);
  }
  return [...tally].map(([label, total]) => `${figure(total)} ${label}`).join(', ') || 'no changes';
}
