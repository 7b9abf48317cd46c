import { addDays } from '../../src/model/day.js';
import { checkbox, manyDebts } from './documents.js';

/** The day on which one in twenty of a backlog's items is overdue. */
export const BACKLOG_DAY = '2026-12-25';
const SECTIONS = ['P0', 'P1', 'P2', 'P3'];

/** `count` open items, each with a text, an owner, a target and exit criteria. */
export const backlogOf = (count) =>
  manyDebts(count).map((debt, at) => ({
    ...debt,
    fields: {
      Owner: at % 2 === 0 ? '@maria' : '@sam',
      Target: addDays(BACKLOG_DAY, at % 20 === 19 ? -10 : 30 + (at % 300)),
      'Exit criteria': `module ${at + 1} has a test of its own`,
    },
  }));

/** One checklist, in equal parts under priority headings. */
export function backlogText(items) {
  const length = Math.ceil(items.length / SECTIONS.length);
  const section = (name, at) => [`## ${name}\n`, ...items.slice(at * length, (at + 1) * length).map(checkbox), ''];
  return ['# Technical debt\n', ...SECTIONS.flatMap(section)].join('\n');
}

const EDITS = [
  (item) => ({ ...item, title: `${item.title} for good` }),
  (item) => ({ ...item, done: true }),
  (item) => ({ ...item, fields: { ...item.fields, Target: '2028-01-31' } }),
];

/** Every hundredth item is reworded, ticked or rescheduled, in turn. */
export const withOnePercentChanged = (items) =>
  items.map((item, at) => (at % 100 === 0 ? EDITS[(at / 100) % EDITS.length](item) : item));
