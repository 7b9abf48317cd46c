import { groupBy } from '../../model/group.js';
import type { Status } from '../../model/item.js';
import type { Context } from '../context.js';
import type { Candidate } from '../fields/candidate.js';
import { type FactOf, factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import { idKey } from '../fields/ids.js';
import type { ReadItem } from '../items/build.js';
import type { Range, Span } from '../markdown/span.js';
import { type Language, type Phrases, phrasesOf, type Role } from '../vocabulary/language.js';
import { keyOf, tokenize } from '../vocabulary/lexicon.js';
import { LANGUAGES } from '../vocabulary/vocabulary.js';

const keyIn = (text: string): string => keyOf(tokenize(text));

export const commonest = (texts: readonly string[]): string | undefined =>
  [...groupBy(texts, (text) => text).values()].sort((a, b) => b.length - a.length)[0]?.[0];

/** The word in the letter case of the one that it replaces or stands beside. */
export function casedLike(model: string, word: string): string {
  if (/\p{Lu}{2}/u.test(model) && !/\p{Ll}/u.test(model)) return word.toUpperCase();
  return /^\P{L}*\p{Ll}/u.test(model) ? word : word.charAt(0).toUpperCase() + word.slice(1);
}

/** How a document writes things, as its own items show. */
export class HouseStyle {
  readonly context: Context;
  /** As it was decoded, with its own line endings. */
  readonly text: string;
  readonly #items: readonly ReadItem[];
  readonly #remembered = new Map<string, unknown>();

  constructor(text: string, items: readonly ReadItem[], context: Context) {
    this.text = text;
    this.#items = items;
    this.context = context;
  }

  #once<Value>(key: string, find: () => Value): Value {
    if (!this.#remembered.has(key)) this.#remembered.set(key, find());
    return this.#remembered.get(key) as Value;
  }

  get newline(): string {
    return /\r\n|\r|\n/.exec(this.text)?.[0] ?? '\n';
  }

  /** Where the offset's line ends, after any trailing space and before the line ending. */
  endOfLine(offset: number): number {
    const ending = /[\r\n]|$/g;
    ending.lastIndex = offset;
    return ending.exec(this.text)?.index ?? this.text.length;
  }

  /** The IDs of all the items, as `idKey` gives them. */
  get ids(): ReadonlySet<string> {
    return this.#once('ids', () => new Set(this.#items.flatMap(({ item }) => (item.id ? idKey(item.id) : []))));
  }

  /** The comments that the range cuts into or covers. */
  commentsIn({ start, end }: Range): Span[] {
    return this.context.page.comments.filter((comment) => comment.start < end && start < comment.end);
  }

  /** Everywhere that the document gives an item this status. */
  sayings(status: Status): FactOf<'status'>[] {
    const facts = () => this.#items.flatMap(({ main, notes }) => factsNamed([...main.facts, ...notes], 'status'));
    return this.#once(`sayings ${status}`, () =>
      facts()
        .filter(({ value, form }) => value === status && form !== 'implied' && form !== 'strike')
        .slice(0, 200),
    );
  }

  /** The last progress note that is a line of its own about one item. */
  get lastNote(): { note: FactOf<'status'>; id: string } | undefined {
    const all = () =>
      this.#items.flatMap(({ notes, item }) =>
        factsNamed(notes, 'status').map((note) => ({ note, id: item.id ?? '' })),
      );
    const leads = ({ note, id }: ReturnType<typeof all>[number]) =>
      /^\W{0,4}$/.test(this.text.slice(note.whole.start, note.at.start).replace(id, '').replace(/\s/g, ''));
    return this.#once('note', () =>
      all()
        .filter(leads)
        .sort((a, b) => a.note.at.start - b.note.at.start)
        .at(-1),
    );
  }

  /** Where the last note of any kind ends, with the bullets under it. */
  get endOfNotes(): number {
    const ends = () =>
      this.#items.flatMap(({ notes, repeats }) =>
        notes.map(
          ({ whole }) =>
            repeats.find(({ candidate }) => candidate.headline.at.start === whole.start)?.candidate.extent.end ??
            whole.end,
        ),
      );
    return this.#once('end of notes', () => ends().reduce((a, b) => Math.max(a, b), 0));
  }

  /** A labelled field of this role on another item of the same shape. */
  fieldLike({ shape }: Candidate, role: Role): Field | undefined {
    const fields = () => this.#items.flatMap(({ main }) => (main.shape === shape ? main.fields : []));
    return this.#once(`field ${shape} ${role}`, () =>
      fields().find((field) => field.role === role && field.form === 'field' && field.value.text !== ''),
    );
  }

  /** The first phrase for something, in the language that `beside` is in, or else in that of the document's fields. */
  phrase(pick: (language: Language) => Phrases | undefined, beside = ''): string {
    const knows = (text: string) => LANGUAGES.find((language) => this.#wordsOf(language).has(keyIn(text)));
    const usual = this.#once('language', () =>
      this.#items
        .slice(0, 20)
        .flatMap(({ main }) => main.fields)
        .map(({ name }) => knows(name))
        .find((language) => language && language !== LANGUAGES[0]),
    );
    const languages = [beside ? knows(beside) : undefined, usual, ...LANGUAGES];
    return languages.flatMap((language) => (language ? phrasesOf(pick(language)).slice(0, 1) : []))[0] ?? '';
  }

  #wordsOf(language: Language): Set<string> {
    const tables = [language.fields, language.statuses, language.priorities];
    return this.#once(
      `words ${LANGUAGES.indexOf(language)}`,
      () =>
        new Set(tables.flatMap((table) => Object.values(table).flatMap((phrases) => phrasesOf(phrases).map(keyIn)))),
    );
  }
}
