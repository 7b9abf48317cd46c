import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import type { Write } from '../../../model/marker.js';
import type { GitHubMutation } from '../../../services/github/mutations.js';
import type { IssueProgress } from '../../forge/progress.js';
import type { GitHubContext } from '../context.js';
import { type GuardedMutation, sendGuarded } from '../guarded-mutations.js';
import { type CardNode, cardNode } from '../issue-node.js';
import type { IssueReader } from '../reader.js';
import { type Board, boardError, heldIn, shownFor } from './board.js';
import type { BoardColumn } from './columns.js';
import { named, optionsOf } from './fields.js';

const added = z.object({ item: cardNode });

const writesTo = (board: Board, { pending }: IssueProgress): Write[] =>
  pending.filter(({ trackerField }) => board.columnAt(trackerField));

function issueFieldMutation(issueId: string, { field, type }: BoardColumn, shown: string | null): GitHubMutation {
  const values = {
    TEXT: { textValue: shown },
    NUMBER: { numberValue: Number(shown) },
    DATE: { dateValue: shown },
    SINGLE_SELECT: { singleSelectOptionId: named(optionsOf(field), shown ?? '')?.id },
  };
  const value = { fieldId: field?.issueField?.id, ...(shown === null ? { delete: true } : values[type]) };
  return { name: 'setIssueFieldValue', input: { issueId, issueFields: [value] } };
}

function valueMutation(
  board: Board,
  card: CardNode,
  { field, type }: BoardColumn,
  shown: string | null,
): GitHubMutation {
  const input = { projectId: board.id, itemId: card.id, fieldId: field?.id };
  if (shown === null) return { name: 'clearProjectV2ItemFieldValue', input };
  const value = {
    TEXT: { text: shown },
    NUMBER: { number: Number(shown) },
    DATE: { date: shown },
    SINGLE_SELECT: { singleSelectOptionId: named(field?.options, shown)?.id },
  }[type];
  return { name: 'updateProjectV2ItemFieldValue', input: { ...input, value } };
}

/** The card that a workflow added first, if it can be seen yet. */
async function findCard(board: Board, reader: IssueReader, id: string): Promise<CardNode | undefined> {
  try {
    board.cards.noteAdded(id, undefined);
    const [fetched] = await reader.byIds([id]);
    return fetched && board.cards.cardOf(fetched.node);
  } catch (error) {
    if (error instanceof ServiceError) return undefined;
    throw error;
  }
}

/** Not done through `createIssue`, where a refusal by the board would fail the issue too. */
async function addCards({ client }: GitHubContext, board: Board, reader: IssueReader, batch: readonly IssueProgress[]) {
  const select = `item { ${board.cardFields} }`;
  const calls = batch.map((progress) => ({
    progress,
    mutation: { name: 'addProjectV2ItemById', input: { projectId: board.id, contentId: progress.issue.id }, select },
  }));
  const results = await sendGuarded(client, reader, calls);
  const cards = new Map<IssueProgress, CardNode>();
  for (const [index, progress] of batch.entries()) {
    const { data, error } = results[index] ?? {};
    const exists = error && /already exists/i.test(error.message);
    const card = exists ? await findCard(board, reader, progress.issue.id) : added.safeParse(data).data?.item;
    if (card) {
      cards.set(progress, card);
      board.cards.noteAdded(progress.issue.id, card);
      continue;
    }
    const cause = error && !exists ? error : new ServiceError('transient', 'GitHub does not show its card yet.');
    progress.fail(writesTo(board, progress), boardError(`put ${progress.issue.ref} on the board`, cause));
  }
  return cards;
}

/** A value that the merge did not see must not be replaced, unless it is the column that new cards start in. */
function isUnseenValue(column: BoardColumn, card: CardNode, { issue }: IssueProgress): boolean {
  const held = heldIn(column, card.values[column.alias] ?? null, issue);
  if (held === null || held === issue.values[column.trackerField.id]) return false;
  return column.trackerField.field !== 'status' || held !== 'open';
}

function guardOf(
  board: Board,
  seen: CardNode,
  { trackerField, alias }: BoardColumn,
  shown: string | null,
): GuardedMutation['guard'] {
  return {
    trackerField,
    hasChanged(fresh) {
      const held = board.cardOf(fresh)?.values[alias];
      return (
        held !== undefined && ![seen.values[alias], shown].includes(held) && !fresh.automated.includes(trackerField.id)
      );
    },
  };
}

/** Puts issues on the board and sets their cards' values. `addAll` gives a card even to an issue with no value to set. */
export async function writeCards(
  context: GitHubContext,
  reader: IssueReader,
  batch: readonly IssueProgress[],
  { addAll }: { addAll: boolean },
): Promise<void> {
  const { client, board } = context;
  if (!board) return;
  const due = batch.filter((progress) => addAll || writesTo(board, progress).length > 0);
  const cardless = due.filter(({ issue }) => !board.cardOf(issue));
  const newCards = await addCards(context, board, reader, cardless);

  const calls = due.flatMap((progress) =>
    progress.pending.flatMap((write) => {
      const column = board.columnAt(write.trackerField);
      const card = board.cardOf(progress.issue) ?? newCards.get(progress);
      if (!column || !card) return [];
      const shown = shownFor(column, write.value);
      // A workflow may close the issue of a card that reaches Done, and always as completed.
      const isAheadOfIssue = write.field === 'status' && progress.hasFailed('state');
      if (shown === card.values[column.alias]) progress.land([write]);
      else if (card.isArchived || isAheadOfIssue || isUnseenValue(column, card, progress)) progress.skip([write]);
      else {
        const guard = newCards.has(progress) ? undefined : guardOf(board, card, column, shown);
        const mutation = column.field?.isIssueField
          ? issueFieldMutation(progress.issue.id, column, shown)
          : valueMutation(board, card, column, shown);
        return { progress, write, column, guard, mutation };
      }
      return [];
    }),
  );
  const results = await sendGuarded(client, reader, calls);
  for (const [index, { progress, write, column }] of calls.entries()) {
    const error = results[index]?.error;
    if (!error) progress.land([write]);
    // A workflow can archive the card as soon as its issue closes.
    else if (/item is archived/i.test(error.message)) progress.skip([write]);
    else progress.fail([write], boardError(`set ${column.trackerField.name} of ${progress.issue.ref}`, error));
  }
}

/** Takes issues off the board. With their baselines gone, one that is reopened gets a card again. */
export async function removeCards(
  { client, board }: GitHubContext,
  reader: IssueReader,
  batch: readonly IssueProgress[],
) {
  if (!board) return;
  const calls = batch.flatMap((progress) => {
    const itemId = board.cardOf(progress.issue)?.id;
    return itemId
      ? { progress, mutation: { name: 'deleteProjectV2Item', input: { projectId: board.id, itemId } } }
      : [];
  });
  const results = await sendGuarded(client, reader, calls);
  for (const progress of batch) {
    const error = results[calls.findIndex((call) => call.progress === progress)]?.error;
    if (error) progress.fail(progress.pending, boardError(`take ${progress.issue.ref} off the board`, error));
    else progress.dropBaselines(board.trackerFields.map(({ id }) => id));
  }
}
