import type { Checkup } from './checkup.js';
import type { Day } from './day.js';
import { groupBy } from './group.js';
import type { Priority } from './item.js';
import type { Person } from './people.js';
import { figure } from './words.js';

/** Plain text on one line. Only the other properties can make it bold, a link or a mention, never the text itself. */
export interface DigestSpan {
  text: string;
  strong?: boolean;
  url?: string;
  /** The accounts to notify. */
  mention?: Person;
}

/** One line of a digest, and its subject as data, for webhooks. */
export interface DigestEntry {
  line: DigestSpan[];
  projects: string[];
  rule: string | null;
  item: {
    key: string;
    title: string;
    priority: Priority | null;
    owners: string[];
    target: Day | null;
    daysLate: number | null;
    issueUrl: string | null;
    documentUrl: string | null;
  } | null;
}

export type SectionKind =
  | 'alerts'
  | 'recovered'
  | 'overdue'
  | 'drift'
  | 'upcoming'
  | 'findings'
  | 'still-late'
  | 'unsettled'
  | 'added'
  | 'paid-off'
  | 'dropped'
  | 'period'
  | 'undated'
  | 'progress';

export interface DigestSection {
  kind: SectionKind;
  heading: string;
  /** The most important first, since a service may have room for only some. */
  entries: DigestEntry[];
  /** How many of them a chat shows. */
  most: number;
}

export interface Digest {
  today: Day;
  title: string;
  /** What a notification shows. It holds counts, and nothing from a document. */
  headline: string;
  sections: DigestSection[];
  /** The totals, and the day. */
  footer: string;
  /** Set when it is about one project only. */
  project?: string | undefined;
  reportUrl?: string | undefined;
}

export interface Channel {
  /**
   * `id` is the same for every attempt at one run's digest. Throws a `ServiceError`, whose `mayHaveLanded` says
   * whether sending again could post the digest twice.
   */
  send(digest: Digest, id: string): Promise<void>;
  /** Tests what can be tested without posting. It does not throw. */
  checkUp(): Promise<Checkup[]>;
}

export const plainText = (line: readonly DigestSpan[]): string => line.map(({ text }) => text).join('');

/** A section as people read it: its heading, at most `room` lines, and a count of the rest. */
export function excerpt({ kind, heading, entries, most }: DigestSection, room = most) {
  const shown = Math.min(room, most);
  const hidden = entries.slice(shown);
  const byRule = [...groupBy(hidden, ({ rule }) => rule)].flatMap(([rule, { length }]) =>
    rule === null ? [] : `${figure(length)} ${rule}`,
  );
  const kinds = byRule.length > 1 ? ` (${byRule.slice(0, 4).join(', ')}${byRule.length > 4 ? ', …' : ''})` : '';
  return {
    // The lines of `period` are totals already.
    heading: entries.length > 1 && kind !== 'period' ? `${heading} (${figure(entries.length)})` : heading,
    lines: entries.slice(0, shown).map(({ line }) => line),
    rest: hidden.length > 0 ? `…and ${figure(hidden.length)} more${kinds}` : null,
  };
}
