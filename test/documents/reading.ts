import { readFileSync } from 'node:fs';
import { readDocuments } from '../../src/documents/read.js';

export const FIXTURES = ['checklist.md', 'table.md', 'headings.md', 'list.md', 'plan-index.md'];

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

export const lines = (...all) => `${all.join('\n')}\n`;

export const fileOf = (content, path = 'DEBT.md') => ({ path, bytes: Buffer.from(content) });

export const read = (content, options = {}) => readDocuments([fileOf(content)], () => options)[0];

export const itemsOf = (content, options) => read(content, options).items;

export const titlesOf = (content, options) => itemsOf(content, options).map(({ title }) => title);

/** One line for each item, with only what it has: `TD-1 | Title | done | P1 | @ana | 2026-03-01`. */
export const summaryOf = (content, options) =>
  itemsOf(content, options).map(({ id, title, status, priority, owners, target }) =>
    [id, title, status !== 'open' && status, priority, owners.join('+'), target].filter(Boolean).join(' | '),
  );

const utf16 = (text) => Buffer.from(text, 'utf16le');
const CP1252 = { '—': '\x97', '–': '\x96' };

/** The ways in which editors save the same text. */
export const SAVED = {
  LF: (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE with CRLF': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16 without a mark': utf16,
  'Windows-1252': (text) =>
    Buffer.from(
      text.replace(/[—–]/g, (dash) => CP1252[dash]),
      'latin1',
    ),
};
