import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import type { Write } from '../../../model/marker.js';
import type { Mutation } from '../../../services/github/mutations.js';
import type { Addressed } from '../delivery.js';
import { type Errand, sendErrands } from '../errands.js';
import { type CardNode, cardNode } from '../issue-node.js';
import type { IssueReader } from '../reader.js';
import type { Site } from '../site.js';
import { type Board, boardError, heldIn, shownFor } from './board.js';
import type { Column } from './columns.js';
import { named, optionsOf } from './fields.js';

const added = z.object({ item: cardNode });

const writesTo = (board: Board, { pending }: Addressed): Write[] =>
  pending.filter(({ place }) => board.columnAt(place));

function issueFieldMutation(issueId: string, { field, type }: Column, shown: string | null): Mutation {
  const values = {
    TEXT: { textValue: shown },
    NUMBER: { numberValue: Number(shown) },
    DATE: { dateValue: shown },
    SINGLE_SELECT: { singleSelectOptionId: named(optionsOf(field), shown ?? '')?.id },
  };
  const value = { fieldId: field?.issueField?.id, ...(shown === null ? { delete: true } : values[type]) };
  return { name: 'setIssueFieldValue', input: { issueId, issueFields: [value] } };
}

function valueMutation(board: Board, card: CardNode, { field, type }: Column, shown: string | null): Mutation {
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
    const [sighting] = await reader.byIds([id]);
    return sighting && board.cards.cardOf(sighting.node);
  } catch (error) {
    if (error instanceof ServiceError) return undefined;
    throw error;
  }
}

/** Not through `createIssue`: there, a board that refuses would cost the issue too. */
async function addCards({ client }: Site, board: Board, reader: IssueReader, deliveries: readonly Addressed[]) {
  const select = `item { ${board.cardFields} }`;
  const errands = deliveries.map((delivery) => ({
    delivery,
    mutation: { name: 'addProjectV2ItemById', input: { projectId: board.id, contentId: delivery.issue.id }, select },
  }));
  const results = await sendErrands(client, reader, errands);
  const cards = new Map<Addressed, CardNode>();
  for (const [index, delivery] of deliveries.entries()) {
    const { data, error } = results[index] ?? {};
    const exists = error && /already exists/i.test(error.message);
    const card = exists ? await findCard(board, reader, delivery.issue.id) : added.safeParse(data).data?.item;
    if (card) {
      cards.set(delivery, card);
      board.cards.noteAdded(delivery.issue.id, card);
      continue;
    }
    const cause = error && !exists ? error : new ServiceError('transient', 'GitHub does not show its card yet.');
    delivery.fail(writesTo(board, delivery), boardError(`put ${delivery.issue.ref} on the board`, cause));
  }
  return cards;
}

/** A value that the merge never saw is not ours to replace, unless it is only the column that new cards start in. */
function isSurprise(column: Column, card: CardNode, { issue }: Addressed): boolean {
  const held = heldIn(column, card.values[column.alias] ?? null, issue);
  if (held === null || held === issue.values[column.place.id]) return false;
  return column.place.field !== 'status' || held !== 'open';
}

function guardOf(board: Board, seen: CardNode, { place, alias }: Column, shown: string | null): Errand['guard'] {
  return {
    place,
    isOvertaken(fresh) {
      const held = board.cardOf(fresh)?.values[alias];
      return held !== undefined && ![seen.values[alias], shown].includes(held) && !fresh.automated.includes(place.id);
    },
  };
}

/** Puts issues on the board and sets their cards' values. `addAll` gives a card even to an issue with no value to set. */
export async function deliverToBoard(
  site: Site,
  reader: IssueReader,
  deliveries: readonly Addressed[],
  { addAll }: { addAll: boolean },
): Promise<void> {
  const { client, board } = site;
  if (!board) return;
  const due = deliveries.filter((delivery) => addAll || writesTo(board, delivery).length > 0);
  const cardless = due.filter(({ issue }) => !board.cardOf(issue));
  const newCards = await addCards(site, board, reader, cardless);

  const errands = due.flatMap((delivery) =>
    delivery.pending.flatMap((write) => {
      const column = board.columnAt(write.place);
      const card = board.cardOf(delivery.issue) ?? newCards.get(delivery);
      if (!column || !card) return [];
      const shown = shownFor(column, write.value);
      // A workflow may close the issue of a card that reaches Done, and always as completed.
      const isAheadOfIssue = write.field === 'status' && delivery.hasFailed('state');
      if (shown === card.values[column.alias]) delivery.land([write]);
      else if (card.isArchived || isAheadOfIssue || isSurprise(column, card, delivery)) delivery.skip([write]);
      else {
        const guard = newCards.has(delivery) ? undefined : guardOf(board, card, column, shown);
        const mutation = column.field?.isIssueField
          ? issueFieldMutation(delivery.issue.id, column, shown)
          : valueMutation(board, card, column, shown);
        return { delivery, write, column, guard, mutation };
      }
      return [];
    }),
  );
  const results = await sendErrands(client, reader, errands);
  for (const [index, { delivery, write, column }] of errands.entries()) {
    const error = results[index]?.error;
    if (!error) delivery.land([write]);
    // A workflow can archive the card as soon as its issue closes.
    else if (/item is archived/i.test(error.message)) delivery.skip([write]);
    else delivery.fail([write], boardError(`set ${column.place.name} of ${delivery.issue.ref}`, error));
  }
}
