import type { Fact, Form } from './fields/fact.js';
import type { ReadItem } from './items/build.js';
import type { Tie } from './items/item-index.js';
import type { Page } from './markdown/page.js';
import type { Shape } from './options.js';
import type { Reading } from './pipeline.js';

export interface Origin {
  /** The item's property. */
  field: string;
  line: number;
  form: Form;
  /** The words that gave it its value. */
  text: string;
}

export interface Explanation {
  taken: { key: string; shape: Shape; reason: string; origins: Origin[]; repeats: { line: number; tie: Tie }[] }[];
  passed: { line: number; lastLine: number; text: string; reason: string }[];
}

const LONGEST_QUOTE = 80;

function quote(text: string): string {
  const characters = Array.from(
    text
      .slice(0, LONGEST_QUOTE * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.length > LONGEST_QUOTE
    ? `${characters.slice(0, LONGEST_QUOTE - 1).join('')}…`
    : characters.join('');
}

function originsOf({ settled }: ReadItem, page: Page): Origin[] {
  const facts = Object.values(settled).filter((each): each is Fact => each !== undefined && each.name !== 'problem');
  return facts
    .sort((a, b) => a.at.start - b.at.start)
    .map(({ name, form, at, whole }) => {
      const text = form === 'implied' || at.text === '' ? page.span(whole).text : at.text;
      return { field: name, line: page.lineAt(at.start), form, text: quote(text) };
    });
}

/** Why each item was taken, where each of its values came from, and what was passed over. */
export function explain({ items, detection, context }: Reading): Explanation {
  if (!context || !detection) return { taken: [], passed: [] };
  const { reasons, passed } = detection.explain();
  const { page } = context;
  return {
    taken: items.map((read) => ({
      key: read.item.key,
      shape: read.main.shape,
      reason: reasons.get(read.main) ?? '',
      origins: originsOf(read, page),
      repeats: read.repeats
        .map(({ candidate, tie }) => ({ line: page.lineAt(candidate.extent.start), tie }))
        .sort((a, b) => a.line - b.line),
    })),
    passed: passed
      .toSorted((a, b) => a.start - b.start)
      .map(({ start, end, text, reason }) => ({
        line: page.lineAt(start),
        lastLine: page.lineAt(end),
        text: quote(text),
        reason,
      })),
  };
}
