import { z } from 'zod';
import { chunksOf } from '../../../model/group.js';
import { checked, type GitHubClient, pageInfo } from '../../../services/github/client.js';
import { withSupportedFeatures } from '../features.js';
import { type CardNode, cardNode, type IssueNode, isHidden, nodesOf } from '../issue-node.js';

const item = z.looseObject({ content: z.object({ id: z.string().optional() }).nullable() });
const listing = z.object({ node: z.object({ items: z.object({ nodes: z.array(item.nullable()), pageInfo }) }) });

/** Finds an issue's card on one board. */
export interface CardReader {
  /** What to select of an issue. */
  readonly issueFields: string;
  /** Call it before `cardOf`. `fresh` names the issues whose cards must be read again now. */
  load(fresh: readonly string[]): Promise<void>;
  cardOf(issue: Pick<IssueNode, 'id' | 'projectItems'>): CardNode | undefined;
  /** Notes a card that we added, or (undefined) that the issue has one that we have not seen. */
  noteAdded(issueId: string, card: CardNode | undefined): void;
}

/** The usual case: an issue lists its own cards, at no further request. */
export const cardsOfIssues = (boardId: string, cardFields: string): CardReader => ({
  issueFields: `projectItems(first: 100, includeArchived: true) { nodes { ${cardFields} } }`,
  load: async () => {},
  cardOf: ({ projectItems }) => projectItems?.find(({ project }) => project.id === boardId),
  noteAdded: () => {},
});

/** An issue does not list its cards on another owner's board, so that board is listed once instead. */
export function cardsOfBoard(client: GitHubClient, boardId: string, cardFields: string): CardReader {
  const cards = new Map<string, CardNode>();
  const selection = `content { ... on Issue { id } } ${cardFields}`;
  let listed: Promise<unknown> | null = null;

  function remember(items: readonly z.infer<typeof item>[]): void {
    for (const { content, ...card } of items) if (content?.id) cards.set(content.id, checked(cardNode, card));
  }

  async function list(withArchived: boolean): Promise<void> {
    const archived = withArchived ? ', archivedStates: [ARCHIVED, NOT_ARCHIVED]' : '';
    const document = `query Cards($id: ID!, $after: String) { node(id: $id) { ... on ProjectV2 {
      items(first: 100, after: $after${archived}) { nodes { ${selection} } pageInfo { hasNextPage endCursor } }
    } } }`;
    let after: string | null = null;
    do {
      const page: z.infer<typeof listing> = await client.query(document, { id: boardId, after }, listing);
      remember(page.node.items.nodes.filter((each) => each !== null));
      after = page.node.items.pageInfo.hasNextPage ? page.node.items.pageInfo.endCursor : null;
    } while (after !== null);
  }

  async function reread(issueIds: readonly string[]): Promise<void> {
    const document = `query CardsById($ids: [ID!]!) { nodes(ids: $ids) { ... on ProjectV2Item { ${selection} } } }`;
    for (const some of chunksOf(
      issueIds.filter((id) => cards.has(id)),
      100,
    )) {
      const ids = some.map((id) => cards.get(id)?.id);
      const items = await client.query(document, { ids }, nodesOf(item), { tolerate: isHidden });
      for (const id of some) cards.delete(id);
      remember(items);
    }
  }

  return {
    issueFields: '',
    async load(fresh) {
      listed ??= withSupportedFeatures(['archivedCards'], (features) => list(features.has('archivedCards')));
      await listed.catch((error: unknown) => {
        listed = null;
        throw error;
      });
      await reread(fresh);
    },
    cardOf: ({ id }) => cards.get(id),
    noteAdded(issueId, card) {
      if (card) cards.set(issueId, card);
      else listed = null;
    },
  };
}
