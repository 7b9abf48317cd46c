import type { Field, TrackerField } from '../model/issue.js';
import type { Item } from '../model/item.js';
import { documentUrl, parseFileAddress } from '../model/source.js';

const FENCE = /^\s*(?:```|~~~)/;
/** A code span, which is passed over; or what leads up to a link's target, and the target. */
const LINK = /`[^`]*`|(\]\(<?|^ {0,3}\[[^\]^]{1,200}\]: *<?|\b(?:href|src)=")([^\s()<>"]+)/g;
const TASK = /^([ \t]*[-*+] )\\?\[([ xX])\\?\]( .*)$/gm;

/** A relative link would point into the tracker's own pages. */
function withAbsoluteLinks(markdown: string, documentAddress: string): string {
  const file = parseFileAddress(documentAddress);
  const root = file ? `${file.prefix}${file.rest.split('/', 1)[0]}/` : documentAddress;
  const absolute = (whole: string, lead: string | undefined, target: string) => {
    if (lead === undefined || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(target)) return whole;
    return (
      lead + (URL.parse(target.replace(/^\//, ''), target.startsWith('/') ? root : documentAddress)?.href ?? target)
    );
  };
  let fenced = false;
  const lines = markdown.split('\n').map((line) => {
    if (FENCE.test(line)) fenced = !fenced;
    return fenced ? line : line.replace(LINK, absolute);
  });
  return lines.join('\n');
}

const indented = (text: string): string => text.replaceAll('\n', '\n  ');
const asText = (text: string): string => text.replace(/[\\`*_[\]<>]/g, '\\$&');

function fieldList(item: Item, trackerFields: readonly TrackerField[]): string {
  // A value that has a tracker field of its own is not repeated here, where it would go stale when a person changed it.
  const unlessMirrored = (field: Field, value: string | null) =>
    trackerFields.some((p) => p.field === field) ? null : value;
  const fields: [string, string | null][] = [
    ['ID', item.id],
    ['Owner', item.owners.join(', ')],
    ['Target', unlessMirrored('target', item.target)],
    ['Milestone', unlessMirrored('milestone', item.milestone)],
    ['Revisit when', item.revisitWhen ?? item.revisitOn],
    ...Object.entries(item.fields),
  ];
  const line = (name: string, text: string) => `- **${name}:**${/^[-*+] /.test(text) ? '\n  ' : ' '}${indented(text)}`;
  return fields.flatMap(([name, text]) => (text ? line(name, text) : [])).join('\n');
}

/** The item's text as neutral Markdown. It holds no line number or commit, so neither causes a write. */
export function renderBody(
  item: Item,
  { trackerFields, webUrl }: { trackerFields: readonly TrackerField[]; webUrl: string | null },
): string {
  const criteria = item.exitCriteria.map((criterion) => `- [ ] ${indented(criterion)}`).join('\n');
  const text = [item.body, fieldList(item, trackerFields), criteria && `**Exit criteria**\n\n${criteria}`]
    .filter(Boolean)
    .join('\n\n');
  const section = item.section.length > 0 ? ` › ${asText(item.section.at(-1) ?? '')}` : '';
  const source = `\`${item.path}\`${section}`;
  if (webUrl === null) return `${text}\n\nFrom ${source}`.trim();
  const address = documentUrl(webUrl, item.path, { anchor: item.anchor }).replaceAll('(', '%28').replaceAll(')', '%29');
  return `${withAbsoluteLinks(text, address)}\n\nFrom [${source}](${address})`.trim();
}

/** An issue's title under the `idInTitle` option. */
export const withId = ({ id, title }: Pick<Item, 'id' | 'title'>): string =>
  id === null || id === title ? title : `${id}: ${title}`;

/** The item's own title, given the title and body of an issue that we made. */
export function withoutId(title: string, body: string): string {
  const id = /\*\*ID:\*\* (\S+)/.exec(body)?.[1];
  return id && title.startsWith(`${id}: `) ? title.slice(id.length + 2) : title;
}

/** The address in the last line of a body that `renderBody` made. */
export const documentAddressIn = (body: string): string | undefined =>
  [...body.matchAll(/^From \\?\[`.*\]\(<?(https?:[^\s#)>]+)/gm)].at(-1)?.[1];

/** The path in that line. */
export const documentPathIn = (body: string): string | undefined =>
  [...body.matchAll(/^From (?:\\?\[)?`([^`\r\n]+)`/gm)].at(-1)?.[1];

/** The target that such a body lists, where the tracker has no field for it. */
export const targetIn = (body: string): string | undefined => /\*\*Target:\*\* (\S+)/.exec(body)?.[1];

/** Roughly the item's own words in a body that `renderBody` made. */
export const itemTextIn = (body: string): string => body.replace(/^From \[?`.*|\*\*[^*\n]+\*\*/gm, '');

/** The new body, with each box ticked that someone had ticked in the old one. */
export function keepTicks(body: string, oldBody: string): string {
  const essence = (text: string) => text.replace(/\]\([^()\s]*\)|[^\p{L}\p{N}]/gu, '');
  const ticked = [...oldBody.matchAll(TASK)].filter(([, , box]) => box !== ' ').map((task) => essence(task[3] ?? ''));
  if (ticked.length === 0) return body;
  return body.replace(TASK, (whole, bullet: string, _box, text: string) =>
    ticked.includes(essence(text)) ? `${bullet}[x]${text}` : whole,
  );
}
