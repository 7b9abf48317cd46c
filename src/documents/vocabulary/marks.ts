import type { Priority, Status } from '../../model/item.js';

/** Marks that mean the same everywhere. */
export const STATUS_MARKS: Record<Status, string[]> = {
  open: ['⬜', '☐', '🔲', '📋', '🔜', '🆕'],
  in_progress: ['🚧', '🔄', '🔨', '🏗', '◐'],
  blocked: ['⛔', '🛑', '⏸'],
  done: ['✅', '✔', '✓', '☑', '☒'],
  dropped: ['🗑'],
};

/** What these mean where the document has no legend for them. */
export const LOOSE_STATUS_MARKS: Record<string, Status> = { '❌': 'open', '⏳': 'open', '🚫': 'dropped' };

export const PRIORITY_MARKS: Record<string, Priority> = {
  '🔴': 'P1',
  '🟠': 'P1',
  '🟡': 'P2',
  '🟢': 'P3',
  '🔵': 'P3',
  '🔺': 'P0',
  '⏫': 'P1',
  '🔼': 'P2',
  '🔽': 'P3',
  '⏬': 'P4',
};

/** By the character between the brackets. */
export const BOXES: Record<string, Status> = {
  x: 'done',
  '✓': 'done',
  '✔': 'done',
  '✅': 'done',
  '√': 'done',
  '☑': 'done',
  х: 'done',
  '~': 'in_progress',
  '/': 'in_progress',
  '>': 'in_progress',
  '-': 'dropped',
  '!': 'blocked',
  '': 'open',
  '?': 'open',
  '*': 'open',
  '.': 'open',
  '<': 'open',
};

/** Characters that are a box without brackets. */
export const BALLOT_BOXES: Record<string, Status> = {
  '☐': 'open',
  '□': 'open',
  '▢': 'open',
  '❏': 'open',
  '❑': 'open',
  '☑': 'done',
  '☒': 'done',
  '🗹': 'done',
};

/** The words that Logseq and Org put where others put a box. An edit writes the first of a status. */
export const KEYWORDS: Record<string, Status> = {
  TODO: 'open',
  LATER: 'open',
  DOING: 'in_progress',
  NOW: 'in_progress',
  'IN-PROGRESS': 'in_progress',
  WAITING: 'blocked',
  WAIT: 'blocked',
  DONE: 'done',
  CANCELED: 'dropped',
  CANCELLED: 'dropped',
};

/** GitHub draws these as emoji. */
export const SHORTCODES: Record<string, string> = {
  white_check_mark: '✅',
  heavy_check_mark: '✔',
  ballot_box_with_check: '☑',
  construction: '🚧',
  x: '❌',
  no_entry: '⛔',
  hourglass: '⏳',
  red_circle: '🔴',
  orange_circle: '🟠',
  yellow_circle: '🟡',
  green_circle: '🟢',
  warning: '⚠',
};

/** Prefixes of names that look like an item's ID, and are those of standards and records that it cites. */
export const CITED_PREFIXES = new Set(
  'ADR AES BASE CVE CWE ECMA ES GHSA GPT HTTP IEEE IPV ISO MD OAUTH PEP PR RFC RSA SHA SOC TLS UTF V WCAG X'.split(' '),
);

/** Prefixes that make an ID of what has a doubtful form or place. */
export const USUAL_PREFIXES = new Set('ARCH BL BUG DEBT DT FEAT GAP ISSUE KI PERF SEC TASK TD TECH'.split(' '));
