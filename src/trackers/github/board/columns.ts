import type { Field, Place } from '../../../model/issue.js';
import type { BoardOptions } from '../options.js';
import { asText } from '../places/place.js';
import { type BoardField, named } from './fields.js';
import {
  type FieldType,
  literalVocabulary,
  priorityVocabulary,
  statusVocabulary,
  type Vocabulary,
} from './vocabulary.js';

/** A document's field, and the board's field that mirrors it. */
export interface Column {
  place: Place;
  /** On the board. */
  name: string;
  /** Under which queries read a card's value. */
  alias: string;
  type: FieldType;
  vocabulary: Vocabulary;
  /** Undefined until the first write makes it. */
  field: BoardField | undefined;
}

interface Wish {
  mirrors: Field;
  name: string | false;
  /** The types that will do. A missing field is made with the first. */
  types: readonly [FieldType, ...FieldType[]];
  vocabulary(type: FieldType, options: readonly string[] | null): Vocabulary;
}

const TYPES = { text: 'TEXT', number: 'NUMBER', date: 'DATE', select: 'SINGLE_SELECT' } as const;

function wishesOf({ statusField, priorityField, targetField, statuses, priorities, fields }: BoardOptions): Wish[] {
  const types = ['SINGLE_SELECT', 'TEXT'] as const;
  return [
    { mirrors: 'status', name: statusField, types, vocabulary: (_, options) => statusVocabulary(options, statuses) },
    {
      mirrors: 'priority',
      name: priorityField,
      types,
      vocabulary: (_, options) => priorityVocabulary(options, priorities),
    },
    { mirrors: 'target', name: targetField, types: ['DATE', 'TEXT'], vocabulary: literalVocabulary },
    ...Object.entries(fields).map(
      ([written, { name, type }]): Wish => ({
        mirrors: `field:${written}`,
        name,
        types: [TYPES[type], ...Object.values(TYPES)],
        vocabulary: literalVocabulary,
      }),
    ),
  ];
}

const inWords = (type: string): string => type.toLowerCase().replaceAll('_', ' ');

/** The configured fields that the board can hold, and a sentence for each that it cannot. */
export function columnsOf(
  options: BoardOptions,
  fields: readonly BoardField[],
): { columns: Column[]; problems: string[] } {
  const [columns, problems]: [Column[], string[]] = [[], []];
  const board = `${options.owner}/${options.number}`;
  for (const wish of wishesOf(options)) {
    if (wish.name === false) continue;
    const field = named(fields, wish.name);
    const name = field?.name ?? wish.name;
    const type = field ? wish.types.find((each) => each === field.dataType) : wish.types[0];
    if (!type || named(columns, name)) {
      const why = type ? 'already mirrors something else' : `is of type ${inWords(field?.dataType ?? '')}`;
      const what = wish.mirrors.replace('field:', '');
      const remedy = `Name another field under tracker.board, of type ${inWords(wish.types[0])}.`;
      problems.push(`The field "${name}" of board ${board} ${why}, so it does not get the ${what}. ${remedy}`);
      continue;
    }
    const vocabulary = wish.vocabulary(type, field?.options?.map((option) => option.name) ?? null);
    const place: Place = {
      // Baselines from another board, or from another field of this one, say nothing of these cards.
      id: `${board}:${name}`.toLowerCase(),
      field: wish.mirrors,
      name: `the board's ${name}`,
      shape(value) {
        const shown = value === null ? null : vocabulary.toBoard(asText(value) ?? '');
        return shown && vocabulary.fromBoard(shown);
      },
    };
    columns.push({ place, name, alias: `value${columns.length}`, type, vocabulary, field });
  }
  return { columns, problems };
}
