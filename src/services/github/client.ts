import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { pace } from '../pacing.js';
import { QueryBatcher, type QueryPart, type SendInTurn } from './batch.js';
import { chargesFor, MUTATIONS_PER_REQUEST, type RequestCost } from './charges.js';
import { GitHubError, type GitHubGraphError, type GitHubReply } from './failures.js';
import { aliased, costOf, type GitHubMutation, type MutationResult, resultOf } from './mutations.js';
import type { GitHubConnection } from './options.js';
import { GitHubTransport } from './transport.js';

const READ_ATTEMPTS = 3;

type GitHubVariables = Readonly<Record<string, unknown>>;

export interface QueryOptions {
  /** Errors that leave the rest of the answer good, such as `NOT_FOUND` for one of several aliases. */
  tolerate?: (error: GitHubGraphError) => boolean;
}

export interface WriteOptions {
  /** Waits its turn however low `writesPerMinute` is set. For a write that finishes what an earlier one began. */
  waitForPace?: boolean;
}

/** GitHub's API, paced and checked. Reads are tried again; a write is sent once. Every failure is a `ServiceError`. */
export class GitHubClient {
  readonly #connection: GitHubConnection;
  readonly #context: ServiceContext;
  readonly #transport: GitHubTransport;

  constructor(connection: GitHubConnection, env: Environment, context: ServiceContext) {
    this.#connection = connection;
    this.#context = context;
    this.#transport = new GitHubTransport(connection, env, context);
  }

  get credential(): string {
    return this.#transport.credential;
  }

  /** Such as `https://github.com`. */
  get webUrl(): string {
    return this.#transport.endpoints.web;
  }

  /** Octokit keeps some names for itself: call no variable `query`, `method`, `url`, `headers` or `request`. */
  query<T>(document: string, variables: GitHubVariables, shape: z.ZodType<T>, options: QueryOptions = {}): Promise<T> {
    const send = () => this.#transport.graphql(document, variables);
    return this.#read(async () => answerIn(await this.#whenAllowed(send), shape, options));
  }

  /** The same, in one request with the parts of that text which other callers ask for meanwhile. */
  queryInBatch<T>(part: QueryPart, shape: z.ZodType<T>, options: QueryOptions = {}): Promise<T> {
    const { batchers } = this.#transport;
    const text = `${this.#connection.apiUrl} ${Object.values(part.fields).join()}`;
    const send: SendInTurn = (make) =>
      this.#whenAllowed(() => {
        const { document, variables, points } = make();
        return this.#transport.graphql(document, variables, points);
      });
    const batcher = batchers.get(text) ?? new QueryBatcher(send, this.#context.clock);
    batchers.set(text, batcher);
    return this.#read(async () => answerIn(await batcher.ask(part), shape, options));
  }

  /** A time that GitHub's clock has reached. */
  serverTime(): number {
    return this.#transport.serverTime();
  }

  /** `route` is Octokit's: `GET /repos/{owner}/{repo}/git/blobs/{sha}`. Any method but GET is a write. */
  async rest<T>(route: string, parameters: GitHubVariables, shape: z.ZodType<T>): Promise<T> {
    const send = async () => checked(shape, (await this.#transport.rest(route, parameters)).data);
    if (route.startsWith('GET ')) return this.#read(() => this.#whenAllowed(send));
    return this.#write({ writes: 1, creates: route.startsWith('POST ') ? 1 : 0, notifying: 0 }, send);
  }

  /** One mutation, which succeeds or throws. */
  async mutateOne<T>(mutation: GitHubMutation, shape: z.ZodType<T>): Promise<T> {
    const [result] = await this.mutate([mutation]);
    if (result?.error) throw result.error;
    return checked(shape, result?.data);
  }

  /**
   * Answers for each mutation in order, and does not throw. They go five to a request, where one's failure does not
   * stop the next. Once a whole request has failed, the rest are not sent and share its error.
   */
  async mutate(mutations: readonly GitHubMutation[]): Promise<MutationResult[]> {
    const results: MutationResult[] = [];
    try {
      while (results.length < mutations.length) {
        const some = mutations.slice(results.length, results.length + MUTATIONS_PER_REQUEST);
        results.push(...(await this.#write(costOf(some), () => this.#send(some))));
      }
      return results;
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      return mutations.map((_, index) => results[index] ?? { data: null, error });
    }
  }

  /**
   * For writes that replace what they read. All waiting is done first; then `prepare` reads and returns at most
   * `count` mutations, which leave at once in one request. Throws when that request fails as a whole.
   */
  mutateFresh(
    count: number,
    prepare: () => Promise<readonly GitHubMutation[]>,
    options: WriteOptions = {},
  ): Promise<MutationResult[]> {
    const send = async () => {
      const mutations = await prepare();
      return mutations.length === 0 ? [] : this.#send(mutations);
    };
    return this.#write({ writes: count, creates: 0, notifying: 0 }, send, options);
  }

  async #send(mutations: readonly GitHubMutation[]): Promise<MutationResult[]> {
    const { document, variables } = aliased(mutations);
    const reply = await this.#transport.graphql(document, variables);
    if (reply.errors.length === 0) this.#transport.noteWriteAccepted();
    return mutations.map((_, index) => resultOf(reply, index));
  }

  #write<T>(cost: RequestCost, send: () => Promise<T>, { waitForPace }: WriteOptions = {}): Promise<T> {
    const { charges, turnMs } = chargesFor(this.#connection, cost);
    // The default pace is short enough to wait out here, rather than in the queue.
    const waits = waitForPace || this.#connection.writesPerMinute === undefined;
    return this.#transport.inTurn(async () => {
      await pace(this.#context, 'GitHub', this.credential, charges, waits ? turnMs : 0);
      return send();
    });
  }

  /** A read is charged nothing, but waits out a hold like any other request. */
  #whenAllowed<T>(send: () => Promise<T>): Promise<T> {
    return this.#transport.whenFree(async () => {
      await pace(this.#context, 'GitHub', this.credential, []);
      return send();
    });
  }

  async #read<T>(send: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof ServiceError && error.kind === 'transient') || attempt === READ_ATTEMPTS) throw error;
        this.#context.logger.debug({ service: 'github', attempt }, error.message);
        await this.#context.clock.sleep(500 * 2 ** (attempt - 1));
      }
    }
  }
}

function answerIn<T>({ data, errors }: GitHubReply, shape: z.ZodType<T>, { tolerate }: QueryOptions): T {
  const fatal = errors.filter(({ raw, error }) => error.kind === 'throttled' || !tolerate?.(raw));
  const worst = fatal.find(({ error }) => error.kind === 'throttled') ?? fatal[0];
  if (worst) throw worst.error;
  return checked(shape, data);
}

/** An answer of the wrong shape is a transient failure: the write may or may not have happened. */
export function checked<T>(shape: z.ZodType<T>, data: unknown): T {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const where = result.error.issues[0]?.path.join('.') || 'its top level';
  throw new GitHubError('transient', `GitHub's answer was incomplete at ${where}.`);
}

export const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });

export function ownerAndName(repository: string): { owner: string; name: string } {
  const [owner = '', name = ''] = repository.split('/');
  return { owner, name };
}
