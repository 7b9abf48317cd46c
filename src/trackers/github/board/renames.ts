import { z } from 'zod';
import { groupBy } from '../../../model/group.js';
import type { Field } from '../../../model/issue.js';
import { PRIORITIES, STATUSES } from '../../../model/item.js';
import type { Marker } from '../../../model/marker.js';
import type { GitHubClient } from '../../../services/github/client.js';
import { markersIn } from '../../forge/body.js';
import { decodeMarker, MARKER_VERSION } from '../../marker-format.js';
import { type CardNode, cardNode, nodesOf, refersToHidden } from '../issue-node.js';
import type { TrackerRepository } from '../repository.js';
import type { CardReader } from './card-reader.js';
import type { BoardColumn } from './columns.js';
import { type BoardField, named, optionsOf, selectCard } from './fields.js';

/*
 * Fields and options are found by name, so a renamed one looks missing and would be made a second time. The cards
 * tell the two apart: after a rename they still hold what their markers say was written, under the new name.
 */

/** One of our issues: what was last written to its card, and what the card shows now, by field id. */
interface CardSample {
  baselines: Marker['baselines'];
  shownIn(field: BoardField): string | null;
}

export interface RenameSearch {
  client: GitHubClient;
  repository: TrackerRepository;
  label: string;
  /** `owner/number`. */
  board: string;
  fields: readonly BoardField[];
  openCards(cardFields: string): CardReader;
}

const SETTINGS: Partial<Record<Field, { field: string; options?: string; values?: readonly string[] }>> = {
  status: { field: 'statusField', options: 'statuses', values: STATUSES },
  priority: { field: 'priorityField', options: 'priorities', values: PRIORITIES },
  target: { field: 'targetField' },
};

const issues = nodesOf(z.object({ id: z.string(), body: z.string(), projectItems: nodesOf(cardNode).nullish() }));

async function readSamples(search: RenameSearch, fields: readonly BoardField[]): Promise<CardSample[]> {
  const aliasOf = (field: BoardField) => `value${fields.indexOf(field)}`;
  const cards = search.openCards(
    selectCard(fields.map((field) => ({ alias: aliasOf(field), name: field.name, field }))),
  );
  const some = (order: string) =>
    `issues(labels: [$label], first: 50, orderBy: { ${order} }) { nodes { id body ${cards.issueFields} } }`;
  const document = `query BoardSample($id: ID!, $label: String!) { node(id: $id) { ... on Repository {
    oldest: ${some('field: CREATED_AT, direction: ASC')}
    latest: ${some('field: UPDATED_AT, direction: DESC')}
  } } }`;
  const shape = z.object({ node: z.object({ oldest: issues, latest: issues }) });
  const variables = { id: search.repository.id, label: search.label };
  const { node } = await search.client.query(document, variables, shape, { tolerate: refersToHidden });
  const found = new Map([...node.oldest, ...node.latest].map((issue) => [issue.id, issue]));
  if (found.size > 0) await cards.load([]);
  return [...found.values()].flatMap((issue) => {
    // Only those with access to the board can give an issue a card, so its author need not be looked up.
    const card: CardNode | undefined = cards.cardOf(issue);
    const encoded = markersIn(issue.body).find((text) => Number(/^v(\d+)/.exec(text)?.[1]) <= MARKER_VERSION);
    const marker = card && encoded && decodeMarker(encoded, issue.id);
    return marker ? { baselines: marker.baselines, shownIn: (field) => card.values[aliasOf(field)] ?? null } : [];
  });
}

const holdsForHalf = (samples: readonly CardSample[], test: (sample: CardSample) => boolean): boolean =>
  samples.length > 0 && samples.filter(test).length * 2 >= samples.length;

function renamedField(column: BoardColumn, candidates: readonly BoardField[], samples: readonly CardSample[]) {
  const { trackerField, mapping } = column;
  const written = samples.filter(({ baselines }) => baselines[trackerField.id]?.tracker);
  return candidates.find((field) => {
    // With no value written yet, only the options that we made it with can show that it is the same field.
    const { options } = mapping;
    if (written.length === 0) {
      return (
        samples.length > 0 &&
        options.length > 0 &&
        options.join() ===
          optionsOf(field)
            ?.map(({ name }) => name)
            .join()
      );
    }
    const meanings = column.mappingIn(field);
    return holdsForHalf(written, (sample) => {
      const shown = sample.shownIn(field);
      return shown !== null && meanings?.fromBoard(shown) === sample.baselines[trackerField.id]?.tracker;
    });
  });
}

const hasOption = ({ field, trackerField, mapping }: BoardColumn, value: string): boolean =>
  trackerField.shape(value) === value && named(optionsOf(field), mapping.toBoard(value) ?? '') !== undefined;

/** The options that stand for no status or priority. In a field of the documents' own words, that is all of them. */
function spareOptions({ field, trackerField, mapping }: BoardColumn): string[] {
  const used = SETTINGS[trackerField.field]?.values?.map((value) => mapping.toBoard(value)) ?? [];
  return optionsOf(field)?.flatMap(({ name }) => (used.includes(name) ? [] : name)) ?? [];
}

function renamedOptions(column: BoardColumn, field: BoardField, samples: readonly CardSample[]) {
  const byValue = groupBy(samples, ({ baselines }) => {
    const { document, tracker } = baselines[column.trackerField.id] ?? {};
    return typeof document === 'string' && document === tracker ? document : '';
  });
  return [...byValue].flatMap(([value, written]) => {
    if (value === '' || hasOption(column, value)) return [];
    const name = spareOptions(column).find((option) => holdsForHalf(written, (each) => each.shownIn(field) === option));
    return name === undefined ? [] : { value, name };
  });
}

/**
 * The columns that are safe to write, and a sentence for each rename. It costs a request only when something is missing
 * and the board has something else that it could have become. `isInUse` says that cards were seen to have been written.
 */
export async function withoutRenamed(all: readonly BoardColumn[], search: RenameSearch) {
  const spare = search.fields.filter((field) => !all.some((column) => column.field === field));
  const candidatesFor = (column: BoardColumn) => spare.filter((field) => column.mappingIn(field));
  const suspects = all.flatMap((column) => {
    if (!column.field) return candidatesFor(column);
    const isComplete = SETTINGS[column.trackerField.field]?.values?.every((value) => hasOption(column, value));
    return !isComplete && spareOptions(column).length > 0 ? column.field : [];
  });
  const samples = suspects.length > 0 ? await readSamples(search, [...new Set(suspects)]) : [];

  const problems: string[] = [];
  const columns = all.filter((column) => {
    const { name, field, trackerField } = column;
    const setting = SETTINGS[trackerField.field];
    const subject = `field "${name}" of board ${search.board}`;
    if (!field) {
      const renamed = renamedField(column, candidatesFor(column), samples);
      if (!renamed) return true;
      const option = `tracker.board.${setting?.field ?? trackerField.field.replace('field:', 'fields.')}`;
      const remedy = `Set ${option} to "${renamed.name}", or rename it back.`;
      problems.push(`The ${subject} seems to be called "${renamed.name}" now, so it is not synced. ${remedy}`);
      return false;
    }
    const renames = suspects.includes(field) ? renamedOptions(column, field, samples) : [];
    for (const { value, name: option } of renames) {
      const outcome = setting?.options
        ? `the field is not synced. Set tracker.board.${setting.options}.${value} to "${option}"`
        : `"${value}" is not written. Use the new name in the documents`;
      problems.push(
        `In the ${subject}, the option for ${value} seems to be called "${option}" now, so ${outcome}, or rename it back.`,
      );
      column.retired.push(value.toLowerCase());
    }
    return renames.length === 0 || !setting?.options;
  });
  return { columns, problems, isInUse: samples.length > 0 };
}
