import type { Field, TrackerField } from '../../../model/issue.js';
import { asText } from '../../forge/text.js';
import type { BoardOptions } from '../options.js';
import { type BoardField, named, optionsOf } from './fields.js';
import {
  type FieldType,
  limitedTo,
  literalMapping,
  priorityMapping,
  statusMapping,
  type ValueMapping,
} from './value-mapping.js';

/** A document's field, and the board's field that mirrors it. */
export interface BoardColumn {
  trackerField: TrackerField;
  /** On the board. */
  name: string;
  /** Under which queries read a card's value. */
  alias: string;
  type: FieldType;
  mapping: ValueMapping;
  /** Undefined until the first write makes it. */
  field: BoardField | undefined;
  /** Options that someone has renamed, and that must not be added again. */
  retired: string[];
  /** What the values would mean in another field, such as this one under a new name. Null if its type will not do. */
  mappingIn(field: BoardField): ValueMapping | null;
}

interface ColumnSpec {
  mirrors: Field;
  name: string | false;
  /** The types that will do. A missing field is made with the first. */
  types: readonly [FieldType, ...FieldType[]];
  mapping(type: FieldType, options: readonly string[] | null): ValueMapping;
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
    { mirrors: 'status', name: statusField, types, mapping: (_, options) => statusMapping(options, statuses) },
    {
      mirrors: 'priority',
      name: priorityField,
      types,
      mapping: (_, options) => priorityMapping(options, priorities),
    },
    { mirrors: 'target', name: targetField, types: ['DATE', 'TEXT'], mapping: literalMapping },
    ...Object.entries(fields).map(
      ([written, { name, type }]): ColumnSpec => ({
        mirrors: `field:${written}`,
        name,
        types: [TYPES[type], ...Object.values(TYPES)],
        mapping: literalMapping,
      }),
    ),
  ];
}

const inWords = (type: string): string => type.toLowerCase().replaceAll('_', ' ');

const typeIn = ({ types }: ColumnSpec, { dataType }: BoardField) => types.find((type) => type === dataType);

function mappingOf(spec: ColumnSpec, type: FieldType, field: BoardField | undefined): ValueMapping {
  const options = optionsOf(field)?.map(({ name }) => name) ?? null;
  const mapping = spec.mapping(type, options);
  // An issue field's options are those of the whole organisation, so none is ever added.
  return field?.isIssueField && options ? limitedTo(options, mapping) : mapping;
}

/** The configured fields that the board can hold, and a sentence for each that it cannot. */
export function columnsOf(
  options: BoardOptions,
  fields: readonly BoardField[],
  isOwnBoard: boolean,
): { columns: BoardColumn[]; problems: string[] } {
  const [columns, problems]: [BoardColumn[], string[]] = [[], []];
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
    const mapping = mappingOf(spec, type, field);
    const trackerField: TrackerField = {
      // The id names the board and the field, so that baselines from another one are not used.
      id: `${board}:${name}`.toLowerCase(),
      field: spec.mirrors,
      name: `the board's ${name}`,
      shape(value) {
        const shown = value === null ? null : mapping.toBoard(asText(value) ?? '');
        return shown && mapping.fromBoard(shown);
      },
    };
    const mappingIn = (other: BoardField) => {
      const otherType = typeIn(spec, other);
      return otherType ? mappingOf(spec, otherType, other) : null;
    };
    columns.push({ trackerField, name, alias: `value${columns.length}`, type, mapping, field, retired: [], mappingIn });
  }
  return { columns, problems };
}
