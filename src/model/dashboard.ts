import type { Finding } from './finding.js';
import type { Issue } from './issue.js';
import type { IssueLink } from './item.js';

export const DASHBOARD_TITLE = 'Debt dashboard: ';

/** The issue that shows a project's team what needs a person. It is never an item's. */
export type DashboardIssue = Issue & { claim: { kind: 'dashboard' } };

export const isDashboard = (issue: Issue): issue is DashboardIssue => issue.claim.kind === 'dashboard';

export interface DashboardDraft {
  title: string;
  /** Markdown. The tracker sees to it that it notifies nobody and leaves no trace on the issues that it links to. */
  text: string;
  /** Kept out of sight, as a marker is. It holds only letters, digits, `.`, `_` and `-`. */
  state: string;
  isClosed: boolean;
}

/** A box is a line of a task list that ends in its token, as code. No tracker drops or rewrites that. */
const BOX = /^[ \t]*[-*+] \\?\[([ xX])\\?\] .*`([\w-]{8,12})`[ \t\r]*$/gm;

export const boxLine = (label: string, token: string): string => `- [ ] ${label} \`${token}\``;

export const boxesIn = (text: string): { token: string; isTicked: boolean }[] =>
  Array.from(text.matchAll(BOX), ([, mark, token = '']) => ({ token, isTicked: mark !== ' ' }));

/** The tokens of the ticked boxes. We never write a tick, so a text that has one was edited by someone. */
export const ticksIn = (text: string): string[] =>
  boxesIn(text).flatMap(({ token, isTicked }) => (isTicked ? token : []));

/** Whether someone has edited, closed or reopened the dashboard between two reads. */
export const hasChanged = (before: DashboardIssue, now: Issue): boolean =>
  !isDashboard(now) || now.claim.text !== before.claim.text || (now.closure === null) !== (before.closure === null);

export interface Box {
  /** Plain text that says what a tick does. */
  label: string;
  /** The issue whose name ends the label. */
  issue?: IssueLink | undefined;
  token: string;
  /** For a box that approves a list: the token of each entry. */
  covers?: string[] | undefined;
}

/** What a person can decide on the dashboard. It is plain data, and travels in the job that writes it. */
export interface Offer {
  /** The rule under whose heading it stands, or `answered` or `undo`. */
  rule: string;
  /** The `findingKey` of the finding that it settles. One with no finding has a `text` of its own. */
  finding?: string;
  text?: string;
  url?: string | null;
  boxes: Box[];
  /** What its box covers, by name. */
  names?: string[];
}

export const findingKey = ({ rule, item, path, subject }: Finding): string =>
  JSON.stringify([rule, item, path, subject]);
