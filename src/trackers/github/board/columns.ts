import type { Field, Place } from '../../../model/issue.js';
import type { BoardOptions } from '../options.js';
import { asText } from '../places/place.js';
import { type BoardField, named, optionsOf } from './fields.js';
import {
  type FieldType,
  limitedTo,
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
  /** Options that someone has renamed, and that must not be added again. */
  retired: string[];
  /** What the values would mean in another field, such as this one under a new name. Null if its type will not do. */
  vocabularyIn(field: BoardField): Vocabulary | null;
}

interface ColumnSpec {
  mirrors: Field;
  name: string | false;
  /** The types that will do. A missing field is made with the first. */
  types: readonly [FieldType, ...FieldType[]];
  vocabulary(type: FieldType, options: readonly string[] | null): Vocabulary;
}

const TYPES = { text: 'TEXT', number: 'NUMBER', date: 'DATE', select: 'SINGLE_SELECT' } as const;

function specsOf({
  statusField,
  priorityField,
  targetField,
  statuses,
  priorities,
  fields,
}: BoardOptions): ColumnSpec[] {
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
      ([written, { name, type }]): ColumnSpec => ({
        mirrors: `field:${written}`,
        name,
        types: [TYPES[type], ...Object.values(TYPES)],
        vocabulary: literalVocabulary,
      }),
    ),
  ];
}

const inWords = (type: string): string => type.toLowerCase().replaceAll('_', ' ');

const typeIn = ({ types }: ColumnSpec, { dataType }: BoardField) => types.find((type) => type === dataType);

function vocabularyOf(spec: ColumnSpec, type: FieldType, field: BoardField | undefined): Vocabulary {
  const options = optionsOf(field)?.map(({ name }) => name) ?? null;
  const vocabulary = spec.vocabulary(type, options);
  // An issue field's options are those of the whole organisation, so none is ever added.
  return field?.isIssueField && options ? limitedTo(options, vocabulary) : vocabulary;
}

/** The configured fields that the board can hold, and a sentence for each that it cannot. */
export function columnsOf(
  options: BoardOptions,
  fields: readonly BoardField[],
  isOwnBoard: boolean,
): { columns: Column[]; problems: string[] } {
  const [columns, problems]: [Column[], string[]] = [[], []];
  const board = `${options.owner}/${options.number}`;

  function obstacleTo(spec: ColumnSpec, name: string, field: BoardField | undefined): string | null {
    if (field && !typeIn(spec, field)) return `is of type ${inWords(field.dataType)}`;
    if (named(columns, name)) return 'already mirrors something else';
    if (field?.isIssueField && !isOwnBoard) return "is an issue field of another owner than the repository's";
    return field?.isIssueField && !field.issueField?.id ? 'is an issue field that the token cannot see' : null;
  }

  for (const spec of specsOf(options)) {
    if (spec.name === false) continue;
    const field = named(fields, spec.name);
    const name = field?.name ?? spec.name;
    const obstacle = obstacleTo(spec, name, field);
    if (obstacle) {
      const what = spec.mirrors.replace('field:', '');
      const remedy = `Name another field under tracker.board, of type ${inWords(spec.types[0])}.`;
      problems.push(`The field "${name}" of board ${board} ${obstacle}, so it does not get the ${what}. ${remedy}`);
      continue;
    }
    const type = (field && typeIn(spec, field)) ?? spec.types[0];
    const vocabulary = vocabularyOf(spec, type, field);
    const place: Place = {
      // Baselines from another board, or from another field of this one, say nothing of these cards.
      id: `${board}:${name}`.toLowerCase(),
      field: spec.mirrors,
      name: `the board's ${name}`,
      shape(value) {
        const shown = value === null ? null : vocabulary.toBoard(asText(value) ?? '');
        return shown && vocabulary.fromBoard(shown);
      },
    };
    const vocabularyIn = (other: BoardField) => {
      const otherType = typeIn(spec, other);
      return otherType ? vocabularyOf(spec, otherType, other) : null;
    };
    columns.push({ place, name, alias: `value${columns.length}`, type, vocabulary, field, retired: [], vocabularyIn });
  }
  return { columns, problems };
}
