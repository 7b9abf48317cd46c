import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import { type Issue, markerOf, type TrackerField, type Value } from '../../../model/issue.js';
import { isFinished } from '../../../model/item.js';
import type { Baseline } from '../../../model/marker.js';
import type { GitHubClient } from '../../../services/github/client.js';
import type { WriteProgress } from '../../forge/progress.js';
import { asText } from '../../forge/text.js';
import { type ServerFeatures, withSupportedFeatures } from '../features.js';
import { type CardNode, type IssueNode, nodesOf } from '../issue-node.js';
import type { BoardOptions } from '../options.js';
import type { TrackerRepository } from '../repository.js';
import { type CardReader, cardsOfBoard, cardsOfIssues } from './card-reader.js';
import { type BoardColumn, columnsOf } from './columns.js';
import { addOptions, boardField, createField, named, optionsOf, selectCard, selectFields } from './fields.js';
import { withoutRenamed } from './renames.js';

const ACCESS =
  'A classic token needs the "project" scope, and an app or fine-grained token write permission for the ' +
  "organisation's projects. The GITHUB_TOKEN of a workflow reaches no board, nor a fine-grained token a user's.";

const MOVES = `moves: timelineItems(last: 5, itemTypes: [PROJECT_V2_ITEM_STATUS_CHANGED_EVENT]) {
  nodes { ... on ProjectV2ItemStatusChangedEvent { status wasAutomated project { id } } }
}`;

const boardNode = z.object({
  id: z.string(),
  title: z.string(),
  public: z.boolean(),
  closed: z.boolean(),
  viewerCanUpdate: z.boolean(),
  fields: nodesOf(boardField),
});

/** Says what the board has to do with an error, and for a refusal which scope is missing. */
export function boardError(doing: string, { kind, message, retryAt }: ServiceError): ServiceError {
  const text = `Could not ${doing}. ${message}${kind === 'auth' ? ` ${ACCESS}` : ''}`;
  return new ServiceError(kind, text, retryAt === null ? {} : { retryAt });
}

interface BoardInput {
  client: GitHubClient;
  node: z.infer<typeof boardNode>;
  columns: readonly BoardColumn[];
  trackerFields: readonly TrackerField[];
  features: ServerFeatures;
  openCards: (cardFields: string) => CardReader;
  isInUse: boolean;
}

/** A Projects board. Cards are read with their issues on every run, since moving a card does not update its issue. */
export class Board {
  readonly id: string;
  readonly title: string;
  readonly isPublic: boolean;
  readonly columns: readonly BoardColumn[];
  /** Also those of renamed columns, which are neither read nor written. Without them, the issues' text would change. */
  readonly trackerFields: readonly TrackerField[];
  /** What to select of a card, and of an issue to get its card and the moves of that. */
  readonly cardFields: string;
  readonly issueFields: string;
  readonly cards: CardReader;
  readonly #client: GitHubClient;
  readonly #cards = new WeakMap<Issue, CardNode>();
  /** Whether the fields that no item needs have been made too. That is done once, when the board is first used. */
  #isSetUp: boolean;

  constructor({ client, node, columns, trackerFields, features, openCards, isInUse }: BoardInput) {
    this.id = node.id;
    this.title = node.title;
    this.isPublic = node.public;
    this.columns = columns;
    this.trackerFields = trackerFields;
    this.#client = client;
    this.#isSetUp = isInUse;
    this.cardFields = selectCard(columns);
    this.cards = openCards(this.cardFields);
    this.issueFields = `${this.cards.issueFields} ${features.has('statusEvents') ? MOVES : ''}`;
  }

  columnAt(trackerField: string): BoardColumn | undefined {
    return this.columns.find((column) => column.trackerField.id === trackerField);
  }

  /** The card that was fetched together with this issue object. */
  cardOf(issue: Issue): CardNode | undefined {
    return this.#cards.get(issue);
  }

  /** The issue with its card's values. A card that someone archived or took off the board has none, and stays so. */
  withCard(issue: Issue, node: IssueNode): Issue {
    const card = this.cards.cardOf(node);
    const marker = markerOf(issue);
    const baselines: Record<string, Baseline> = { ...marker?.baselines };
    if (card ? card.isArchived : this.columns.some(({ trackerField }) => trackerField.id in baselines)) return issue;

    const values = { ...issue.values };
    const automated: string[] = [];
    const move = node.moves?.findLast(({ project }) => project?.id === this.id);
    const stored = Date.parse(node.lastEditedAt ?? node.createdAt);
    for (const column of this.columns) {
      const { trackerField, field, alias } = column;
      const shown = card?.values[alias] ?? null;
      const held = heldIn(column, shown, issue);
      values[trackerField.id] = held;
      // A field or card made after the marker was stored is a new one, so the baseline does not apply.
      if (!field || [field, card].some((each) => each && Date.parse(each.createdAt) > stored))
        delete baselines[trackerField.id];
      if (trackerField.field !== 'status' || !move?.wasAutomated || move.status !== shown) continue;
      automated.push(trackerField.id);
      // "Item added" can run after our own write and undo it. It runs only once, so it is safe to write again.
      const written = baselines[trackerField.id]?.tracker;
      if (held === 'open' && written !== 'open' && node.stateReason === null) delete baselines[trackerField.id];
    }
    const claim = marker ? ({ kind: 'marked', marker: { ...marker, baselines } } as const) : issue.claim;
    const carded = { ...issue, claim, values, automated };
    if (card) this.#cards.set(carded, card);
    return carded;
  }

  /** Makes the fields and options that the writes need. A write that cannot have them fails alone. */
  async createMissing(batch: readonly WriteProgress[]): Promise<void> {
    for (const column of this.columns) {
      const needs = batch.flatMap((progress) =>
        progress.pending.flatMap((write) => {
          const shown = write.trackerField === column.trackerField.id ? shownFor(column, write.value) : null;
          if (shown === null) return [];
          if (!column.retired.includes(shown.toLowerCase())) return { progress, write, shown };
          progress.skip([write]);
          return [];
        }),
      );
      const unmet = () => needs.filter(({ shown }) => !canShow(column, shown));
      const names = () => [...new Set(unmet().map(({ shown }) => shown))];
      // People can fill in a field that no item states, so it is made anyway. A select needs an option to start with.
      const canStartEmpty = column.type !== 'SINGLE_SELECT' || column.mapping.options.length > 0;
      if (unmet().length === 0 && (column.field || !canStartEmpty || this.#isSetUp)) continue;
      try {
        const options = [...new Set([...column.mapping.options, ...names()])];
        column.field ??= await createField(this.#client, this.id, { ...column, options });
        if (unmet().length > 0) column.field = await addOptions(this.#client, this.id, column.field, names());
      } catch (error) {
        if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
        const doing = column.field
          ? `add an option to ${column.trackerField.name}`
          : `add the field ${column.name} to the board`;
        for (const { progress, write } of unmet()) progress.fail([write], boardError(doing, error));
      }
    }
    this.#isSetUp = true;
  }
}

export function shownFor({ mapping }: BoardColumn, value: Value): string | null {
  const text = asText(value);
  return text === null ? null : mapping.toBoard(text);
}

const canShow = ({ field, type }: BoardColumn, shown: string): boolean =>
  field !== undefined && (type !== 'SINGLE_SELECT' || named(optionsOf(field), shown) !== undefined);

/** A column of the team's own, such as QA or Verified, is work in progress until the issue is closed. */
export function heldIn({ trackerField, mapping }: BoardColumn, shown: string | null, { values }: Issue): Value {
  if (shown === null) return null;
  return (
    mapping.fromBoard(shown) ?? (isFinished(values.state) ? trackerField.shape(values.state ?? null) : 'in_progress')
  );
}

const boardAnswer = z.object({ repositoryOwner: z.object({ projectV2: boardNode.nullable() }).nullable() });
const BOARDS_PER_REQUEST = 25;

function readBoard(client: GitHubClient, { owner, number }: BoardOptions, anyId: string) {
  return withSupportedFeatures(['statusEvents', 'issueFields'], async (features) => {
    const repositoryOwner = `repositoryOwner(login: $owner) {
      ... on ProjectV2Owner { projectV2(number: $number) {
        id title public closed viewerCanUpdate ${selectFields(features.has('issueFields'))}
      } }
    }`;
    const probe = `node(id: $anyId) { id ${features.has('statusEvents') ? `... on Issue { ${MOVES} }` : ''} }`;
    const part = {
      name: 'Board',
      parameters: { owner: 'String!', number: 'Int!', anyId: 'ID!' },
      fields: { repositoryOwner, probe },
      variables: { owner, number, anyId },
      share: 1 / BOARDS_PER_REQUEST,
      points: 0.02,
    };
    return (await client.queryInBatch(part, boardAnswer)).repositoryOwner?.projectV2;
  });
}

/** A board out of reach is a problem to report, and the issues still sync. A passing failure throws. */
export async function openBoard(
  client: GitHubClient,
  options: BoardOptions,
  repository: TrackerRepository,
  label: string,
): Promise<{ board: Board | null; problems: string[] }> {
  const without = (why: string, remedy: string) => ({
    board: null,
    problems: [`Board ${options.owner}/${options.number} ${why}, so only the issues are synced. ${remedy}`],
  });
  const read = await readBoard(client, options, repository.id).catch((error: unknown) => {
    if (error instanceof ServiceError && (error.kind === 'auth' || error.kind === 'not-found')) return error.kind;
    throw error;
  });
  if (read === 'auth') return without('is out of reach', ACCESS);
  if (read === 'not-found' || !read.answer) {
    return without('was not found', `Check tracker.board.owner and tracker.board.number. ${ACCESS}`);
  }
  const { answer: node, features } = read;
  if (node.closed) return without('is closed', 'Reopen it, or take it out of the configuration.');
  // GitHub may say no to an app that can write.
  if (!node.viewerCanUpdate && !repository.isApp) {
    return without('can only be read', `Give the account write access to it. ${ACCESS}`);
  }

  const isOwnBoard = ownsRepository(options, repository);
  const openCards = (cardFields: string) =>
    isOwnBoard ? cardsOfIssues(node.id, cardFields) : cardsOfBoard(client, node.id, cardFields);
  const configured = columnsOf(options, node.fields, isOwnBoard);
  const search = {
    client,
    repository,
    label,
    board: `${options.owner}/${options.number}`,
    fields: node.fields,
    openCards,
  };
  const { columns, problems, isInUse } = await withoutRenamed(configured.columns, search);
  const trackerFields = configured.columns.map(({ trackerField }) => trackerField);
  const board = new Board({ client, node, columns, trackerFields, features, openCards, isInUse });
  return { board, problems: [...configured.problems, ...problems] };
}

export const ownsRepository = ({ owner }: BoardOptions, { name }: TrackerRepository): boolean =>
  name.toLowerCase().startsWith(`${owner.toLowerCase()}/`);
