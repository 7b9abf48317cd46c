import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { Actor, IssueNode } from './issue-node.js';
import { askEach, type TrackerRepository, WRITE_ACCESS } from './repository.js';

const LOOKUPS_PER_REQUEST = 50;
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

const collaborators = z.object({
  edges: z.array(z.object({ permission: z.string(), node: z.object({ login: z.string() }) })),
});

/** An app is `name[bot]` to itself, and plain `name` as an actor. */
export const isViewer = ({ __typename, login }: Actor, { viewer }: TrackerRepository): boolean =>
  (__typename === 'Bot' ? `${login}[bot]` : login).toLowerCase() === viewer.toLowerCase();

/**
 * Returns whether the last writer is trusted, or the login whose access must be looked up. Besides its author, GitHub lets only
 * those with write access edit a body. So another's edit counts even after they have left.
 */
function lastWriterOf({ author, editor, viewerDidAuthor, authorAssociation }: IssueNode): boolean | string {
  if (viewerDidAuthor || author?.__typename === 'Bot' || authorAssociation === 'OWNER') return true;
  if (editor && (editor.login !== author?.login || editor.__typename === 'Bot')) return true;
  return author?.login ?? false;
}

/** Asks REST, which answers an app too. Null when the token may not ask. */
export async function hasWriteAccess(
  client: GitHubClient,
  { name }: TrackerRepository,
  login: string,
): Promise<boolean | null> {
  try {
    const route = 'GET /repos/{owner}/{name}/collaborators/{login}/permission';
    const { permission } = await client.rest(
      route,
      { ...ownerAndName(name), login },
      z.object({ permission: z.string() }),
    );
    return WRITE_ACCESS.includes(permission.toUpperCase());
  } catch (error) {
    if (error instanceof ServiceError && (error.kind === 'auth' || error.kind === 'not-found')) return null;
    throw error;
  }
}

/** Whether an issue's body was last written by us, an installed app, or someone with write access. */
export class MarkerTrust {
  readonly #client: GitHubClient;
  readonly #repository: TrackerRepository;
  /** Null where the token may not ask. */
  readonly #mayWrite = new Map<string, boolean | null>();

  constructor(client: GitHubClient, repository: TrackerRepository) {
    this.#client = client;
    this.#repository = repository;
  }

  /** Looks up, once each, the people that `isTrusted` needs for these issues. */
  learn(nodes: readonly IssueNode[]): Promise<void> {
    return this.lookUp(nodes.map(lastWriterOf).filter((writer) => typeof writer === 'string'));
  }

  /** Only for someone who has been looked up. */
  mayWrite(login: string): boolean {
    return this.#mayWrite.get(login) === true;
  }

  async lookUp(logins: readonly string[]): Promise<void> {
    const unknown = [...new Set(logins)].filter((login) => !this.#mayWrite.has(login));
    for (const some of chunksOf(unknown, LOOKUPS_PER_REQUEST)) {
      const answers = await this.#ask(some);
      for (const [index, login] of some.entries()) {
        const grant = answers?.[index]?.edges.find(({ node }) => node.login === login);
        // An app may not be shown a member whose membership is private, so its "no" proves nothing.
        const isAnswered = grant || (answers && !this.#repository.isApp);
        const mayWrite = isAnswered
          ? WRITE_ACCESS.includes(grant?.permission ?? '')
          : await hasWriteAccess(this.#client, this.#repository, login);
        this.#mayWrite.set(login, mayWrite);
      }
    }
  }

  isTrusted(node: IssueNode): boolean {
    const writer = lastWriterOf(node);
    if (typeof writer === 'boolean') return writer;
    return this.#mayWrite.get(writer) ?? INSIDERS.includes(node.authorAssociation);
  }

  async #ask(logins: readonly string[]) {
    const field = (login: string) => `collaborators(login: ${login}, first: 1) { edges { permission node { login } } }`;
    try {
      return await askEach(this.#client, this.#repository, logins, field, collaborators);
    } catch (error) {
      if (error instanceof ServiceError && error.kind === 'auth') return null;
      throw error;
    }
  }
}
