import { type Day, daysBetween } from '../../model/day.js';
import type { DigestEntry, DigestSpan } from '../../model/digest.js';
import type { Finding } from '../../model/finding.js';
import { type IssueLink, type Item, nameOf } from '../../model/item.js';
import { handleOf, type People } from '../../model/people.js';
import { dueOn, type ProjectResult, targetOf } from '../../model/run.js';
import { documentUrl } from '../../model/source.js';
import { countOf, listOf } from '../../model/words.js';
import { withoutCommands } from '../dashboard/remedies.js';
import { shorten } from '../wording.js';

/** In characters. No document can make one line crowd out the others. */
const LONGEST = { name: 40, title: 120, message: 500, url: 500 };
const MOST_OWNERS = 4;

/** How the lines about one project are written. */
export interface LineContext {
  project: ProjectResult;
  today: Day;
  /** False when the digest's title already names the only project. */
  namesProject: boolean;
  /** Those who may be mentioned. */
  people: People;
}

/** Half of a quoted command is another command: `--prefer doc` without its `--item` overrules every issue. */
const cutMessage = (text: string): string => shorten(text, LONGEST.message).replace(/"debtsync [^"]*…$/, '…');

const isLinkable = (url: string | null | undefined): url is string =>
  typeof url === 'string' && url.length <= LONGEST.url && /^https?:\/\/\S+$/.test(url);

const link = (label: string, url: string | null | undefined): DigestSpan => ({
  text: shorten(label, LONGEST.name),
  ...(isLinkable(url) && { url }),
});

const joined = (parts: readonly DigestSpan[][], separator: string): DigestSpan[] =>
  parts
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index === 0 ? part : [{ text: separator }, ...part]));

function ownersOf({ owners }: Item, people: People): DigestSpan[] {
  const names = owners.slice(0, MOST_OWNERS).map((owner): DigestSpan[] => {
    const handle = handleOf(people, owner);
    return [{ text: shorten(owner, LONGEST.name), ...(handle !== undefined && { mention: people[handle] }) }];
  });
  const others = owners.length - MOST_OWNERS;
  return joined([...names, others > 0 ? [{ text: countOf(others, 'other') }] : []], ', ');
}

function placeSpans({ webUrl }: ProjectResult, { path, line }: Pick<Finding, 'path' | 'line'>): DigestSpan[] {
  if (path === null) return [];
  const url = webUrl && documentUrl(webUrl, path, line === null ? { anchor: null } : { line });
  const at = line === null ? '' : `:${line}`;
  // With a link, the file's name is enough. Without one, a person has to find the file.
  if (isLinkable(url)) return [link(path.slice(path.lastIndexOf('/') + 1) + at, url)];
  return [{ text: shorten(path, LONGEST.title) + at }];
}

const leadOf = ({ project, namesProject }: LineContext): DigestSpan[] =>
  namesProject ? [{ text: `${shorten(project.name, LONGEST.name)}: ` }] : [];

function lineAbout(
  context: LineContext,
  item: Item,
  says: string,
  rule: string | null,
  daysLate: number | null,
): DigestEntry {
  const { key, title, priority, owners, issue } = item;
  const place = placeSpans(context.project, item);
  const issueLink = issue ? [link(issue.ref, issue.url)] : [];
  const body = [
    ...(priority ? [{ text: priority, strong: true }, { text: ' ' }] : []),
    ...leadOf(context),
    { text: says },
  ];
  return {
    line: joined([body, ownersOf(item, context.people), issueLink, place], ' · '),
    projects: [context.project.name],
    rule,
    item: {
      key,
      title: shorten(title, LONGEST.message),
      priority,
      owners,
      target: targetOf(item, context.project.tracked),
      daysLate,
      issueUrl: issueLink[0]?.url ?? null,
      documentUrl: place[0]?.url ?? null,
    },
  };
}

const titled = (item: Item, note: string): string =>
  shorten(nameOf(item), LONGEST.title) + (note && ` — ${cutMessage(note)}`);

export const itemEntry = (context: LineContext, item: Item, note: string): DigestEntry =>
  lineAbout(context, item, titled(item, note), null, null);

function describeFinding(context: LineContext, finding: Finding, item: Item | null): DigestEntry {
  const { rule, message } = finding;
  if (!item) {
    const body = [...leadOf(context), { text: cutMessage(message) }];
    const place = placeSpans(context.project, finding);
    // Without a link, the top of a document that the message names would add nothing.
    const isRedundant = finding.line === 1 && !place[0]?.url && message.includes(finding.path ?? '');
    const issue = context.project.departed?.[finding.item ?? ''];
    const issueLink = issue ? [link(issue.ref, issue.url)] : [];
    return {
      line: joined([body, issueLink, isRedundant ? [] : place], ' · '),
      projects: [context.project.name],
      rule,
      item,
    };
  }
  const target = dueOn(item, context.project.tracked);
  if (rule === 'overdue' && target !== null) {
    // The project's own day may be ahead of the run's.
    const days = Math.max(1, daysBetween(target, context.today));
    return lineAbout(context, item, titled(item, `${countOf(days, 'day')} late`), rule, days);
  }
  // Most messages open with the item's name. Set apart, it lines up with the other titles and is cut on its own.
  const opening = `"${nameOf(item)}"`;
  const says = message.startsWith(opening)
    ? titled(item, message.slice(opening.length).replace(/^:? (?:is )?/, ''))
    : cutMessage(message);
  return lineAbout(context, item, says, rule, null);
}

const withDashboard = (entry: DigestEntry, url: string | null | undefined): DigestEntry =>
  isLinkable(url) ? { ...entry, line: joined([entry.line, [link('Dashboard', url)]], ' · ') } : entry;

/** Where there is a dashboard, it takes the place of commands, which those who read a digest may have nowhere to run. */
export function findingEntry(context: LineContext, finding: Finding, item: Item | null): DigestEntry {
  const { dashboardUrl } = context.project;
  const message = dashboardUrl ? withoutCommands(finding.message) : finding.message;
  const entry = describeFinding(context, { ...finding, message }, item);
  return message === finding.message ? entry : withDashboard(entry, dashboardUrl);
}

/** A line about a project, or about an item of which only the title is left. */
export function plainEntry(context: LineContext, text: string, more?: IssueLink): DigestEntry {
  const body = [...leadOf(context), { text: cutMessage(text) }];
  const line = joined([body, more ? [link(more.ref, more.url)] : []], ' · ');
  return { line, projects: [context.project.name], rule: null, item: null };
}

export function projectsEntry(projects: string[], text: string, dashboardUrl?: string | null): DigestEntry {
  const names = listOf(
    projects.map((name) => shorten(name, LONGEST.name)),
    3,
  );
  const line = [
    { text: names, strong: true },
    { text: ` — ${cutMessage(dashboardUrl ? withoutCommands(text) : text)}` },
  ];
  return withDashboard({ line, projects, rule: null, item: null }, dashboardUrl);
}
