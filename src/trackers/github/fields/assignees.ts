import { z } from 'zod';
import { chunksOf } from '../../../model/group.js';
import { membersOf, type Value } from '../../../model/issue.js';
import type { People } from '../../../model/people.js';
import type { GitHubClient } from '../../../services/github/client.js';
import { type IssueNode, nodesOf } from '../issue-node.js';
import { askEach, type TrackerRepository, userNode } from '../repository.js';
import { type FieldMutation, type GitHubField } from './field.js';

const MOST_ASSIGNEES = 10;
const LOOKUPS_PER_REQUEST = 50;

/** Someone under `people` with a GitHub account. A team, written `acme/platform`, cannot be assigned. */
export interface GitHubAccount {
  handle: string;
  /** In lower case. */
  login: string;
  /** Null when the repository's issues cannot be assigned to them. */
  id: string | null;
}

export async function readAccounts(
  client: GitHubClient,
  repository: TrackerRepository,
  people: People,
): Promise<GitHubAccount[]> {
  const listed = Object.entries(people).flatMap(([handle, { github }]) =>
    github && !github.includes('/') ? { handle, login: github.replace(/^@/, '').toLowerCase() } : [],
  );
  const { nodes, pageInfo } = repository.firstUsers;
  const ids = new Map(nodes.map(({ id, login }) => [login.toLowerCase(), id]));
  const unseen = pageInfo.hasNextPage ? listed.map(({ login }) => login).filter((login) => !ids.has(login)) : [];
  const field = (login: string) => `assignableUsers(query: ${login}, first: 100) { nodes { id login } }`;
  for (const logins of chunksOf([...new Set(unseen)], LOOKUPS_PER_REQUEST)) {
    const found = await askEach(client, repository, logins, field, nodesOf(userNode));
    for (const { id, login } of found.flatMap((users) => users ?? [])) ids.set(login.toLowerCase(), id);
  }
  return listed.map((account) => ({ ...account, id: ids.get(account.login) ?? null }));
}

const payload = z.object({ assignable: z.object({ assignees: nodesOf(userNode) }) });

export function assigneesField(accounts: readonly GitHubAccount[]): GitHubField {
  const byHandle = new Map(accounts.map((account) => [account.handle, account]));
  // Where two handles share an account, the first stands for both.
  const byLogin = new Map(accounts.toReversed().map((account) => [account.login, account]));
  // Someone who has lost access may still be assigned, and is then known only from the issue.
  const ids = new Map(accounts.flatMap(({ handle, id }) => (id ? [[handle, id] as const] : [])));
  const idsOf = (handles: readonly string[]) => handles.flatMap((handle) => ids.get(handle) ?? []);

  function namesOf(assignees: IssueNode['assignees']): string[] {
    return assignees.map(({ id, login }) => {
      const name = byLogin.get(login.toLowerCase())?.handle ?? login;
      ids.set(name, id);
      return name;
    });
  }

  function shape(value: Value): string[] {
    const assignable = membersOf(value).flatMap((handle) => {
      const account = byLogin.get(byHandle.get(handle)?.login ?? '');
      return account?.id ? account.handle : [];
    });
    return [...new Set(assignable)].slice(0, MOST_ASSIGNEES);
  }

  return {
    id: 'assignees',
    field: 'owners',
    name: 'the assignees',
    shape,
    read: ({ assignees }) => namesOf(assignees),
    initial: (value) => ({ assigneeIds: idsOf(membersOf(value)) }),
    mutations({ trackerField, value, remove }, { id: assignableId, values }) {
      const missing = membersOf(value).filter((handle) => !membersOf(values[trackerField]).includes(handle));
      const add: FieldMutation = {
        name: 'addAssigneesToAssignable',
        input: { assignableId, assigneeIds: idsOf(missing) },
        select: 'assignable { assignees(first: 10) { nodes { id login } } }',
        returned(data) {
          const assignees = payload.safeParse(data).data?.assignable.assignees;
          return assignees && namesOf(assignees);
        },
      };
      const take: FieldMutation = {
        name: 'removeAssigneesFromAssignable',
        input: { assignableId, assigneeIds: idsOf(remove) },
        removes: remove,
      };
      return [...(missing.length > 0 ? [add] : []), ...(remove.length > 0 ? [take] : [])];
    },
  };
}
