import { type Day, isDay } from '../../model/day.js';
import type { DigestEntry, DigestSection, SectionKind } from '../../model/digest.js';
import { SEVERITIES } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import type { People } from '../../model/people.js';
import { targetOf } from '../../model/run.js';
import { countOf, figure } from '../../model/words.js';
import type { Alerts } from './alerts.js';
import { findingEntry, itemEntry, plainEntry, type Voice } from './entries.js';
import type { Noted, Review } from './review.js';

const MOST_LINES = 20;
/** For what the channel has seen before, or need not act on. */
const FEW_LINES = 5;
const LINES_PER_RULE = 3;

/** Where news of each rule goes. Any other rule's goes under `findings`. */
const TOPICS: Readonly<Record<string, SectionKind>> = {
  overdue: 'overdue',
  drift: 'drift',
  conflict: 'drift',
  removed: 'drift',
  'auto-closed': 'drift',
  'issue-gone': 'drift',
  'due-soon': 'upcoming',
  'revisit-due': 'upcoming',
  'review-due': 'upcoming',
  unblocked: 'upcoming',
};

const RECORDED_ON = /^(?:date )?(?:created|added|opened|identified|discovered|reported|logged)(?: on| at)?$/i;

export interface Material {
  reviews: readonly Review[];
  /** The projects whose reminder is due. */
  reminded: ReadonlySet<Review>;
  alerts: Alerts;
  people: People;
  /** Whether the channel lists what is open, and not only findings under some rules. */
  listsUndated: boolean;
}

type Spoken = Noted & { voice: Voice };

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** `~` sorts after every priority and day. */
const byUrgency = ({ item: a }: DigestEntry, { item: b }: DigestEntry): number =>
  compare(a?.priority ?? '~', b?.priority ?? '~') || compare(a?.target ?? '~', b?.target ?? '~');

/** By rule, gravest first. When not all fit, a few of each rule lead, so that a thousand of one hide no other. */
function listFindings(findings: readonly Spoken[]): DigestEntry[] {
  const gravity = ({ finding }: Spoken) => SEVERITIES.indexOf(finding.severity);
  const byRule = groupBy(
    findings.toSorted((a, b) => gravity(a) - gravity(b)),
    ({ finding }) => finding.rule,
  );
  const lists = [...byRule.values()].map((alike) =>
    alike.map(({ voice, finding, item }) => findingEntry(voice, finding, item)).sort(byUrgency),
  );
  if (findings.length <= MOST_LINES) return lists.flat();
  return [
    ...lists.flatMap((list) => list.slice(0, LINES_PER_RULE)),
    ...lists.flatMap((list) => list.slice(LINES_PER_RULE)),
  ];
}

/** The earliest day on which the document, the tracker or a digest is known to have had the item. */
function knownSince(item: Item, { project }: Review, firstSeen: Day): Day {
  const written = Object.entries(item.fields).flatMap(([name, text]) =>
    RECORDED_ON.test(name) ? text.slice(0, 10) : [],
  );
  return (
    [firstSeen, project.tracked[item.key]?.createdOn ?? firstSeen, ...written.filter(isDay)].sort()[0] ?? firstSeen
  );
}

export const isUndated = (item: Item, { project }: Review): boolean =>
  targetOf(item, project.tracked) === null && item.revisitOn === null;

function listUndated(review: Review, voice: Voice): { since: Day; entry: DigestEntry }[] {
  return review.open
    .filter(({ item }) => isUndated(item, review))
    .map(({ item, since: firstSeen }) => {
      const since = knownSince(item, review, firstSeen);
      const notes = [
        since < review.today && `open since ${since}`,
        item.revisitWhen && `revisit when: ${item.revisitWhen}`,
      ];
      return { since, entry: itemEntry(voice, item, notes.filter(Boolean).join('; ')) };
    });
}

const listPayoffs = ({ paidOff, shipped }: Review, voice: Voice): DigestEntry[] => [
  ...paidOff.map((item) => itemEntry(voice, item, item.status === 'dropped' ? 'dropped' : '')),
  ...shipped.map((title) => plainEntry(voice, title)),
];

export const isImporting = ({ project }: Review): boolean =>
  project.error === null && project.changes.some(({ outcome }) => outcome === 'planned');

function listProgress(review: Review, voice: Voice): DigestEntry[] {
  const { changes, pullRequestUrl } = review.project;
  const made = changes.filter(({ outcome }) => outcome === 'applied').length;
  const total = made + changes.filter(({ outcome }) => outcome === 'planned').length;
  const count = `${figure(made)} of ${countOf(total, 'change')} made`;
  const offer = "A pull request brings the tracker's changes into the documents.";
  return [
    ...(isImporting(review)
      ? [plainEntry(voice, `Import in progress: ${count}. The rest follow as rate limits allow.`)]
      : []),
    ...(pullRequestUrl ? [plainEntry(voice, offer, { label: 'Review it', url: pullRequestUrl })] : []),
  ];
}

/** News first, then what is still late, then what was paid off. Empty sections are left out. */
export function sectionsOf({ reviews, reminded, alerts, people, listsUndated }: Material): DigestSection[] {
  const voiceOf = ({ project, today }: Review, notifies = false): Voice => ({
    project,
    today,
    namesProject: reviews.length > 1,
    people: notifies ? people : {},
  });
  // An owner is notified of news, and of what is late with each reminder; never because someone else has news.
  const findings = reviews.flatMap((review) =>
    review.findings.map((noted) => {
      const isLate = noted.finding.rule === 'overdue';
      const older = isLate ? 'still-late' : reminded.has(review) ? 'unsettled' : null;
      const kind = noted.isNews ? (TOPICS[noted.finding.rule] ?? 'findings') : older;
      return { ...noted, kind, review, voice: voiceOf(review, noted.isNews || (isLate && reminded.has(review))) };
    }),
  );
  const byKind = groupBy(findings, ({ kind }) => kind);
  const section = (kind: SectionKind, heading: string, most: number, entries?: DigestEntry[]): DigestSection => ({
    kind,
    heading,
    most,
    entries: entries ?? listFindings(byKind.get(kind) ?? []),
  });
  const undated = (listsUndated ? [...reminded] : [])
    .flatMap((review) => listUndated(review, voiceOf(review)))
    .sort((a, b) => compare(a.since, b.since) || byUrgency(a.entry, b.entry));
  const isIntroduction = byKind.get('overdue')?.some(({ review }) => review.isFirst);

  return [
    section('alerts', 'Needs attention', MOST_LINES, [...alerts.begun, ...alerts.standing]),
    section('recovered', 'Back to normal', MOST_LINES, alerts.ended),
    section('overdue', isIntroduction ? 'Overdue' : 'Newly overdue', MOST_LINES),
    section('drift', 'Drift between document and tracker', MOST_LINES),
    section('upcoming', 'Coming up', MOST_LINES),
    section('findings', 'Worth a look', MOST_LINES),
    section('still-late', 'Still late', reminded.size > 0 ? MOST_LINES : FEW_LINES),
    section('unsettled', 'Still unsettled', 2 * FEW_LINES),
    section(
      'paid-off',
      'Paid off',
      MOST_LINES,
      reviews.flatMap((review) => listPayoffs(review, voiceOf(review))).sort(byUrgency),
    ),
    section(
      'undated',
      'Oldest with no date',
      FEW_LINES,
      undated.map(({ entry }) => entry),
    ),
    section(
      'progress',
      'Under way',
      FEW_LINES,
      reviews.flatMap((review) => listProgress(review, voiceOf(review))),
    ),
  ].filter(({ entries }) => entries.length > 0);
}
