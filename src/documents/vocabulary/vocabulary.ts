import type { Priority, Status } from '../../model/item.js';
import type { ReadingOptions } from '../options.js';
import { type Kind, type Language, type Phrases, phrasesOf, type Role } from './language.js';
import { de } from './languages/de.js';
import { en } from './languages/en.js';
import { es } from './languages/es.js';
import { fr } from './languages/fr.js';
import { ja } from './languages/ja.js';
import { ko } from './languages/ko.js';
import { pt } from './languages/pt.js';
import { ru } from './languages/ru.js';
import { zh } from './languages/zh.js';
import { fold, Lexicon } from './lexicon.js';
import { STATUS_MARKS } from './marks.js';

/** Where two languages spell a word alike, the earlier one says what it means. */
export const LANGUAGES: readonly Language[] = [en, es, pt, fr, de, ru, zh, ja, ko];

export interface Vocabulary {
  fields: Lexicon<Role>;
  statuses: Lexicon<Status>;
  /** The boxes that the options give a status, by the character between the brackets. */
  boxes: Map<string, Status>;
  priorities: Lexicon<Priority>;
  sections: Record<'whole' | 'leading' | 'trailing', Lexicon<Kind>>;
  stages: Lexicon<true>;
  plans: Lexicon<true>;
  ahead: Lexicon<true>;
  filler: Lexicon<true>;
  placeholders: Lexicon<true>;
  /** From 1 to 12. */
  months: Map<string, number>;
}

type ByMeaning<Meaning extends string, Value> = Partial<Record<Meaning, Value>>;

export const entriesOf = <Meaning extends string, Value>(table: ByMeaning<Meaning, Value> = {}) =>
  Object.entries(table) as [Meaning, Value][];

export const isBox = (phrase: string): boolean => /^\[.\]$/u.test(phrase);

const boxesIn = (statuses: ReadingOptions['statuses']): Vocabulary['boxes'] =>
  new Map(
    entriesOf(statuses).flatMap(([status, phrases]) =>
      phrases.filter(isBox).map((box) => [box.slice(1, -1).trim().toLowerCase(), status] as const),
    ),
  );

function lexiconOf<Meaning extends string>(
  pick: (language: Language) => ByMeaning<Meaning, Phrases>,
  ...additions: (ByMeaning<Meaning, string[]> | undefined)[]
): Lexicon<Meaning> {
  const lexicon = new Lexicon<Meaning>();
  for (const language of LANGUAGES.toReversed()) {
    for (const [meaning, phrases] of entriesOf(pick(language)))
      for (const each of phrasesOf(phrases)) lexicon.add(each, meaning);
  }
  for (const [meaning, phrases] of additions.flatMap(entriesOf))
    for (const each of phrases) if (!isBox(each)) lexicon.add(each, meaning);
  return lexicon;
}

function setOf(pick: (language: Language) => Phrases): Lexicon<true> {
  const lexicon = new Lexicon<true>();
  for (const phrase of LANGUAGES.flatMap((language) => phrasesOf(pick(language)))) lexicon.add(phrase, true);
  return lexicon;
}

function sectionNames(): Vocabulary['sections'] {
  const names = { whole: new Lexicon<Kind>(), leading: new Lexicon<Kind>(), trailing: new Lexicon<Kind>() };
  for (const [kind, phrases] of LANGUAGES.toReversed().flatMap(({ sections }) => entriesOf(sections))) {
    for (const phrase of phrasesOf(phrases)) {
      const words = phrase.replace('…', '');
      names.whole.add(words, kind);
      if (phrase.endsWith('…')) names.leading.add(words, kind);
      if (phrase.startsWith('…')) names.trailing.add(words, kind);
    }
  }
  return names;
}

function monthNames(): Map<string, number> {
  const months = new Map<string, number>();
  for (const language of LANGUAGES.toReversed()) {
    for (const [index, forms] of (language.months?.split(',') ?? []).entries()) {
      for (const name of phrasesOf(forms).map(fold)) {
        for (let length = 3; length <= name.length; length++) months.set(name.slice(0, length), index + 1);
      }
    }
  }
  return months;
}

const fieldNames = (extra?: ReadingOptions['fields']) => lexiconOf<Role>(({ fields }) => fields, extra);
const statusNames = (extra?: ReadingOptions['statuses']) => lexiconOf(({ statuses }) => statuses, STATUS_MARKS, extra);
const priorityNames = (extra?: ReadingOptions['priorities']) => lexiconOf(({ priorities }) => priorities, extra);

let standard: Vocabulary | undefined;

/** Every language at once, since documents mix them; the options' own words come before all. */
export function vocabularyFor({ fields, statuses, priorities }: ReadingOptions): Vocabulary {
  standard ??= {
    fields: fieldNames(),
    statuses: statusNames(),
    boxes: new Map(),
    priorities: priorityNames(),
    sections: sectionNames(),
    stages: setOf(({ stages }) => stages),
    plans: setOf(({ plans }) => plans),
    ahead: setOf(({ ahead }) => ahead),
    filler: setOf(({ filler }) => filler),
    placeholders: setOf(({ placeholders }) => placeholders),
    months: monthNames(),
  };
  return {
    ...standard,
    ...(fields && { fields: fieldNames(fields) }),
    ...(statuses && { statuses: statusNames(statuses), boxes: boxesIn(statuses) }),
    ...(priorities && { priorities: priorityNames(priorities) }),
  };
}
