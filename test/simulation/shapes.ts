import { sentencesOf, subtasksOf, titleOf } from './subjects.js';

/** How a document is written. Each shape turns an item into lines, of which the first holds its title. */

export const STATUS_SENTENCE = 'It is still OPEN.';
export const TWO_PART_STATUS = 'Open, not started';

const IGNORE = '<!-- debtsync: ignore -->';
const COLUMNS = ['Priority', 'Target', 'Owner', 'Depends on', 'Issue'];

const indent = (lines, spaces = 2) => lines.map((line) => ' '.repeat(spaces) + line);
const nameOf = (item) => [item.id && `${item.id}:`, !item.isCut && titleOf(item)].filter(Boolean).join(' ');
const textOf = (item) => (item.isCut ? [] : sentencesOf(item).map((sentence) => `${sentence}.`));
const hasStatusSentence = (item) =>
  item.statusStyle === 'sentence' && item.status === 'open' && textOf(item).length > 0;
const proseOf = (item) => [...textOf(item), ...(hasStatusSentence(item) ? [STATUS_SENTENCE] : [])].join(' ');
const boxesOf = (item) => (item.isCut ? [] : subtasksOf(item).map((subtask) => `- [ ] ${subtask}`));
const stated = (fields) => Object.entries<string>(fields).filter(([, value]) => value);

function statusOf({ status, statusStyle }) {
  if (status === 'open') return statusStyle === 'twoParts' ? TWO_PART_STATUS : 'Open';
  return status === 'done' ? 'Done' : "Won't fix";
}

function listItem(item, fields, box) {
  const text = [proseOf(item)].filter(Boolean);
  const name = text.length > 0 ? `**${nameOf(item)}**` : nameOf(item);
  const details = [...text, ...stated(fields).map(([field, value]) => `- ${field}: ${value}`), ...boxesOf(item)];
  return [`- ${box}${name}${item.isIgnored ? ` ${IGNORE}` : ''}`, ...indent(details)];
}

const BOXES = { open: '[ ] ', done: '[x] ', dropped: '[-] ' };

export const SHAPES = {
  checklist: { lines: (item, fields) => listItem(item, fields, BOXES[item.status]) },
  bullets: {
    lines: (item, fields, { hasDoneSection }) =>
      listItem(
        item,
        fields,
        item.status === 'open' || (item.status === 'done' && hasDoneSection) ? '' : BOXES[item.status],
      ),
  },
  table: {
    header: [`| ID | Debt | Status | Notes | ${COLUMNS.join(' | ')} |`, `|${' --- |'.repeat(COLUMNS.length + 4)}`],
    lines(item, fields) {
      const title = `${item.isCut ? '' : titleOf(item)}${item.isIgnored ? ` ${IGNORE}` : ''}`;
      const cells = [item.id, title, statusOf(item), textOf(item).join(' '), ...COLUMNS.map((name) => fields[name])];
      return [`| ${cells.map((cell) => cell ?? '').join(' | ')} |`];
    },
  },
  headings: {
    lines(item, fields) {
      const values = stated({ Status: statusOf(item), ...fields });
      const blocks = [
        [`### ${nameOf(item)}${item.isIgnored ? ` ${IGNORE}` : ''}`],
        values.map(([field, value]) => `- **${field}:** ${value}`),
        [proseOf(item)].filter(Boolean),
        boxesOf(item),
      ];
      return blocks.flatMap((block) => (block.length > 0 ? [...block, ''] : []));
    },
  },
};

export const isList = ({ shape }) => shape === 'checklist' || shape === 'bullets';

/** The text of a file, and the line on which each of its items starts. */
export function render(file, items, fieldsOf) {
  const { header = [], lines: linesOf } = SHAPES[file.shape];
  const lines = ['# Technical debt'];
  const starts = new Map();
  const done = items.filter(({ status }) => file.hasDoneSection && status === 'done');
  for (const [heading, members] of [
    ['Backlog', items.filter((item) => !done.includes(item))],
    ['Done', done],
  ]) {
    if (members.length === 0) continue;
    lines.push('', `## ${heading}`, '', ...header);
    for (const item of members) {
      const own = linesOf(item, fieldsOf(item), file);
      const isIndented = item.isIndented && isList(file);
      if (isIndented) lines.push('', '!!! warning', '');
      starts.set(item, lines.length + 1);
      lines.push(...(isIndented ? [...indent(own, 4), ''] : own));
    }
  }
  return { text: file.isBlank ? '' : `${lines.join('\n').trimEnd()}\n`, starts };
}
