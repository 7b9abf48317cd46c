export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Rules that are met while reconciling or running. The rules over documents are the files of `src/findings`. */
export const RUN_RULES = {
  drift: 'warning',
  conflict: 'error',
  removed: 'warning',
  'left-out': 'info',
  undone: 'warning',
  'undo-kept': 'info',
  'ambiguous-match': 'warning',
  'same-title': 'warning',
  'unclaimed-issue': 'warning',
  'shared-document': 'warning',
  'unread-item': 'warning',
  'untitled-item': 'warning',
  'issue-gone': 'warning',
  'bad-issue-link': 'warning',
  'auto-closed': 'warning',
  'duplicate-issue': 'info',
  'closed-by-change': 'info',
  'item-deleted': 'info',
  'target-moved': 'info',
  brake: 'error',
  'tracker-limited': 'warning',
  'write-back': 'warning',
  dashboard: 'warning',
  'repository-gone': 'warning',
  'repository-config': 'warning',
  onboarding: 'info',
} as const satisfies Record<string, Severity>;
export type RunRule = keyof typeof RUN_RULES;

export interface Finding {
  rule: string;
  severity: Severity;
  /** The item's key; null for a finding about a document or a project. */
  item: string | null;
  path: string | null;
  line: number | null;
  /** Plain text that stands alone: it names the item, and says what to do. */
  message: string;
  /** Tells apart one item's findings under one rule, and stays the same from night to night: a field, a path. */
  subject: string | null;
}

export function runFinding(
  rule: RunRule,
  about: { key?: string; path?: string; line?: number },
  message: string,
  subject: string | null = null,
): Finding {
  const { key = null, path = null, line = null } = about;
  return { rule, severity: RUN_RULES[rule], item: key, path, line, message, subject };
}

/** By path, then by line. Findings about a whole project come first. */
export const byPlace = (a: Pick<Finding, 'path' | 'line'>, b: Pick<Finding, 'path' | 'line'>): number =>
  a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : (a.path ?? '').localeCompare(b.path ?? '', 'en');
