import { posix } from 'node:path';
import { stringify } from 'yaml';
import type { Candidate } from '../fields/candidate.js';
import type { Field } from '../fields/field.js';
import { cluesOf } from '../files/path.js';
import { readFrontMatter } from '../markdown/front-matter.js';
import { plain } from '../markdown/inline.js';
import { nameFor } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { fieldLinesLike, headlineLike, type NewItem, summaryLines, valueFor } from './new-item.js';

const MOST_WORDS = 8;
const LONGEST_NAME = 60;

/** A path beside the neighbour's. Only letters and digits of the title enter it. */
export function pathLike(neighbour: string, { id, title }: NewItem): string {
  const { dir, name, ext } = posix.parse(neighbour);
  const clues = cluesOf(neighbour);
  const rest = name.slice(clues.id?.length);
  const [joint = ''] = /^[-_. ]*/.exec(rest) ?? [];
  const gap = /[-_ ]/.exec(rest.slice(joint.length))?.[0] ?? '-';
  const words = (
    plain(title)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).slice(0, MOST_WORDS);
  const slug = Array.from(words.join(gap)).slice(0, LONGEST_NAME).join('');
  const digits = /\d+$/.exec(id ?? '')?.[0] ?? '';
  const lead = clues.id?.replace(/\d+$/, (old) => String(Number(digits)).padStart(old.length, '0')) ?? '';
  return posix.join(dir, `${lead}${lead && clues.words === '' ? '' : joint + slug}${ext}`);
}

/** The lines of a file that is one item, with the front matter, heading and fields that its neighbour has. */
export function fileLike(model: Candidate, item: NewItem, style: HouseStyle): string[] {
  const { page } = style.context;
  const matter = readFrontMatter(page);
  const isInMatter = ({ whole }: Field) => whole.start < page.startOf(matter.nextLine);
  const [stated, below] = [model.fields.filter(isInMatter), model.fields.filter((field) => !isInMatter(field))];
  const fence = page.line(matter.nextLine - 1).text === '+++' ? '+++' : '---';
  const line = (name: string, text: string) =>
    fence === '+++' ? `${name} = ${JSON.stringify(text)}` : `${name}: ${stringify(text, { lineWidth: 0 }).trimEnd()}`;

  const values = stated.flatMap((field) => {
    if (field.role === 'title') return line(field.name, item.title);
    const value = valueFor(field, model, { ...item, summary: '' }, style);
    return value === null ? [] : line(field.name, plain(value));
  });
  const isIssueAbove = stated.length > 0 && !model.fields.some(({ role }) => role === 'issue');
  if (isIssueAbove) values.push(line(nameFor('issue', 'name', style), item.ref));
  const isTitled = stated.some(({ role }) => role === 'title');
  const heading =
    model.headline.at.text !== '' ? [headlineLike(model, item, style)] : isTitled ? [] : [`# ${item.title}`];
  const fields = fieldLinesLike({ ...model, fields: below }, item, style, { addsIssue: stated.length === 0 });
  const issue = model.fields.length === 0 ? [`**${nameFor('issue', 'Issue', style)}:** ${item.ref}`] : [];
  const blocks = [
    stated.length > 0 ? [fence, ...values, fence] : [],
    heading,
    [...fields.slice(Number(fields[0] === '')), ...issue],
    summaryLines({ ...model, fields: below }, item).slice(1),
  ];
  return blocks.filter(({ length }) => length > 0).flatMap((block) => [...block, '']);
}
