import { boxLine, findingKey, type Offer } from '../../model/dashboard.js';
import { byPlace, type Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, nameOf } from '../../model/item.js';
import { dueOn, type ProjectResult } from '../../model/run.js';
import { documentUrl } from '../../model/source.js';
import { figure, listOf } from '../../model/words.js';
import { escapeMarkdown, markdownLink } from '../markdown-syntax.js';
import { shorten } from '../wording.js';
import { withoutCommands, withoutRemedy } from './remedies.js';

/** In characters. No document can make one line crowd out the others. */
const LONGEST = { name: 120, message: 500, url: 500 };

interface DashboardSection {
  heading: string;
  intro?: string;
  rules: string[];
  /** It is there to be read, and asks nothing of anyone. */
  isForInformation?: true;
}

/** No rule here may count days in its message, or the dashboard would be rewritten every night. */
const SECTIONS: DashboardSection[] = [
  {
    heading: 'Held changes',
    intro: 'A tick approves the changes under it, and none that come later.',
    rules: ['brake'],
  },
  {
    heading: 'Questions',
    intro: 'It is not clear which of these lines are items. Tick one answer for each question.',
    rules: ['open-questions'],
  },
  {
    heading: 'Close calls',
    intro: 'Nothing is done about these until someone says whether they are the same work.',
    rules: ['ambiguous-match', 'same-title', 'unclaimed-issue'],
  },
  {
    heading: 'Drift',
    intro: "The document and the issue differ. To keep the issue's value, put it in the document.",
    rules: ['conflict', 'drift', 'undone'],
  },
  { heading: 'Overdue', rules: ['overdue'] },
  {
    heading: 'Left out',
    intro: 'These are no longer read as items, and their issues are still open.',
    rules: ['left-out'],
  },
  {
    heading: 'Other problems',
    rules: [
      'missing-document',
      'unreadable-document',
      'issue-gone',
      'removed',
      'auto-closed',
      'unread-item',
      'untitled-item',
      'shared-document',
      'repository-config',
    ],
  },
  {
    heading: 'Answers',
    intro: 'These are in effect, and are kept here until the configuration has them.',
    rules: ['answered'],
    isForInformation: true,
  },
  { heading: 'Last run that changed issues', rules: ['undo'], isForInformation: true },
];

export interface DashboardRow {
  /** Markdown for one line. Without it, the boxes stand alone. */
  text: string | null;
  offer?: Offer | undefined;
}

export interface FilledSection extends DashboardSection {
  rows: DashboardRow[];
}

const plain = (text: string, most = LONGEST.message): string => escapeMarkdown(shorten(text, most));
const link = (label: string, url: string | null | undefined): string =>
  markdownLink(shorten(label, LONGEST.name), url && url.length <= LONGEST.url ? url : null);

/** By heading and not by line, so that an edit elsewhere in the document changes no link. */
function linksOf({ webUrl, departed }: ProjectResult, { path, item: key }: Finding, item: Item | undefined): string[] {
  const issue = item?.issue ?? departed?.[key ?? ''];
  const url = webUrl && path && documentUrl(webUrl, path, { anchor: item?.anchor ?? null });
  return [...(issue ? [link(issue.ref, issue.url)] : []), ...(path && (url || item) ? [link(path, url)] : [])];
}

function overdueText(item: Item, { tracked }: ProjectResult): string {
  const owners = item.owners.length > 0 ? ` · ${plain(listOf(item.owners, 4), LONGEST.name)}` : '';
  const priority = item.priority ? `**${item.priority}** ` : '';
  return `Due ${dueOn(item, tracked)}: ${priority}${plain(nameOf(item), LONGEST.name)}${owners}`;
}

/** Each section that has anything to show, with all of its rows. */
export function sectionsOf(result: ProjectResult, offers: readonly Offer[]): FilledSection[] {
  const items = new Map(result.items.map((item) => [item.key, item]));
  const settling = new Map(offers.map((offer) => [offer.finding, offer]));
  const standalone = groupBy(
    offers.filter(({ finding }) => finding === undefined),
    ({ rule }) => rule,
  );
  const findings = groupBy(result.findings, ({ rule }) => rule);

  const rowOf = (finding: Finding): DashboardRow => {
    const [item, offer] = [items.get(finding.item ?? ''), settling.get(findingKey(finding))];
    const message = (offer ? withoutRemedy : withoutCommands)(finding.message);
    const text = finding.rule === 'overdue' && item ? overdueText(item, result) : plain(message);
    return { text: [text, ...linksOf(result, finding, item)].join(' · '), offer };
  };
  const ownRow = (offer: Offer): DashboardRow => ({
    text:
      offer.text === undefined ? null : plain(offer.text) + (offer.url ? ` · ${link('see the lines', offer.url)}` : ''),
    offer,
  });
  const dueOf = ({ rule, item: key }: Finding) => {
    const item = rule === 'overdue' && items.get(key ?? '');
    return (item && dueOn(item, result.tracked)) || '';
  };
  // Offers of their own say all that the rule's findings do.
  const rowsUnder = (rule: string) =>
    standalone.get(rule)?.map(ownRow) ??
    (findings.get(rule) ?? []).toSorted((a, b) => dueOf(a).localeCompare(dueOf(b)) || byPlace(a, b)).map(rowOf);
  return SECTIONS.map((section) => ({ ...section, rows: section.rules.flatMap(rowsUnder) })).filter(
    ({ rows }) => rows.length > 0,
  );
}

/** How many rows a section shows, and how many names a list. */
export interface DashboardRoom {
  rows: number;
  names: number;
}

/** Text that starts a list item must not start a heading, a rule or another list. */
const asItem = (text: string): string =>
  `- ${text
    .trim()
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2')}`;

function rowLines({ text, offer }: DashboardRow, room: DashboardRoom): string[] {
  const { boxes = [], names = [] } = offer ?? {};
  const hidden = names.length - room.names;
  const listed = [
    ...names.slice(0, room.names).map((name) => asItem(plain(name, LONGEST.name))),
    ...(hidden > 0 ? [`- …and the next ${figure(hidden)}`] : []),
  ];
  const lines = [
    ...boxes.map(({ label, issue, token }) =>
      boxLine(plain(label) + (issue ? ` ${link(issue.ref, issue.url)}` : ''), token),
    ),
    ...listed.map((line) => `  ${line}`),
  ];
  return text === null ? lines : [asItem(text), ...lines.map((line) => `  ${line}`)];
}

export function sectionText({ heading, intro, rows, isForInformation }: FilledSection, room: DashboardRoom): string {
  const hidden = rows.length - room.rows;
  return [
    `## ${heading}${rows.length > 1 && !isForInformation ? ` (${figure(rows.length)})` : ''}`,
    intro,
    rows
      .slice(0, room.rows)
      .flatMap((row) => rowLines(row, room))
      .join('\n'),
    hidden > 0 && `…and ${figure(hidden)} more, which are listed as these are settled.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
