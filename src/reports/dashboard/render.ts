import type { Offer } from '../../model/dashboard.js';
import { isFinished, PRIORITIES } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { awaitsAnswer, type ProjectResult } from '../../model/run.js';
import { countOf, figure } from '../../model/words.js';
import { escapeMarkdown, markdownLink } from '../markdown-syntax.js';
import { shorten } from '../wording.js';
import { type DashboardRoom, sectionsOf, sectionText } from './sections.js';

/** The first with which the text fits is used. */
const ROOMS: DashboardRoom[] = [
  { rows: 50, names: 200 },
  { rows: 30, names: 100 },
  { rows: 15, names: 50 },
  { rows: 5, names: 10 },
  { rows: 1, names: 3 },
];
const LONGEST_ERROR = 2000;

export interface RenderedDashboard {
  text: string;
  /** A hash of what it shows, less the notes. The text holds it as it is, whatever a tracker makes of the rest. */
  version: string;
  needsPerson: boolean;
}

function counts(result: ProjectResult): string {
  const items = result.items.filter((item) => !awaitsAnswer(item, result));
  const open = items.filter(({ status }) => !isFinished(status));
  const some = (count: number, label: string) => (count > 0 ? [`${figure(count)} ${label}`] : []);
  const byPriority = PRIORITIES.flatMap((level) =>
    some(open.filter(({ priority }) => priority === level).length, level),
  );
  return [
    `**${countOf(open.length, 'open item')}**${byPriority.length > 0 ? ` (${byPriority.join(', ')})` : ''}`,
    ...some(result.findings.filter(({ rule }) => rule === 'overdue').length, 'overdue'),
    ...some(open.filter(({ issue }) => issue === null).length, 'with no issue'),
    ...some(result.items.length - items.length, 'waiting for an answer'),
    ...some(items.filter(({ status }) => status === 'done').length, 'done'),
    ...some(items.filter(({ status }) => status === 'dropped').length, 'dropped'),
  ].join(' · ');
}

function opening(result: ProjectResult): string[] {
  const { error, changes, pullRequestUrl } = result;
  if (error !== null) {
    const cause = error
      .slice(0, LONGEST_ERROR)
      .split('\n')
      .filter((line) => line.trim());
    return [
      '## Not synced',
      'No issue is created, changed or closed until this is corrected:',
      ...cause.map((line) => `> ${escapeMarkdown(line.trim())}`),
    ];
  }
  const failed = changes.filter(({ outcome }) => outcome === 'failed').length;
  return [
    counts(result),
    ...(failed > 0 ? [`${countOf(failed, 'change')} could not be made. The next run tries again.`] : []),
    ...(pullRequestUrl
      ? [`${markdownLink('A pull request', pullRequestUrl)} brings changes home from the tracker.`]
      : []),
  ];
}

function finished(parts: readonly string[], notes: readonly string[], needsPerson: boolean): RenderedDashboard {
  const version = hashOf(parts.join('\n'));
  const footer =
    'The next run of debtsync acts on ticks, if everyone who edited this text has write access. ' +
    `It replaces any other edit, so write in a comment. Close this issue to turn it off. \`${version}\``;
  const quoted = notes.map((note) => `> ${escapeMarkdown(shorten(note, LONGEST_ERROR))}`);
  return { text: [...quoted, ...parts, '---', footer].join('\n\n'), version, needsPerson };
}

/**
 * The dashboard's text, of at most `limit` characters besides the notes. It depends on no date or count of days.
 * `notes` say what became of the last ticks. They stay until there is another reason to write.
 */
export function renderDashboard(
  result: ProjectResult,
  offers: readonly Offer[],
  { notes, limit }: { notes: readonly string[]; limit: number },
): RenderedDashboard {
  const sections = sectionsOf(result, offers);
  const needsPerson = result.error !== null || sections.some(({ isForInformation }) => !isForInformation);
  const top = [...opening(result), ...(needsPerson ? [] : ['Nothing needs a person.'])];
  for (const room of ROOMS) {
    const parts = [...top, ...sections.map((section) => sectionText(section, room))];
    if (parts.join('\n\n').length <= limit) return finished(parts, notes, needsPerson);
  }
  return finished([...top, 'There is more than fits here. Run `debtsync plan` to see it.'], notes, needsPerson);
}

/** In place of a dashboard that would show private documents to everyone. */
export const renderWithheld = (): RenderedDashboard =>
  finished(['Nothing is shown here, because the documents are private and this issue is public.'], [], false);

export const DETACHED_TEXT = 'This project is no longer kept in step by debtsync.';
