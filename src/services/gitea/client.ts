import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { messageOf, ServiceError } from '../../model/errors.js';
import type { Charge, Environment, ServiceContext } from '../../model/service.js';
import { pace } from '../pacing.js';
import { credentialOf, tokenOf } from './credential.js';
import { failureOf } from './failures.js';
import { type GiteaConnection, webUrlOf } from './options.js';

const TIMEOUT_MS = 60_000;
const READ_RETRY_MS = [500, 2000];
/** The server silently gives less: 50, unless its administrator has chosen another cap. */
const PAGE_SIZE = 100;
const LISTING_ATTEMPTS = 3;

type Query = Readonly<Record<string, string | number>>;
type WriteMethod = 'POST' | 'PATCH' | 'PUT' | 'DELETE';

const refusalBody = z.object({ message: z.string() });

/** Gitea sends an empty list as `null`. */
export const listOfShape = <T>(member: z.ZodType<T>) =>
  z
    .array(member)
    .nullish()
    .transform((members) => members ?? []);

/** Gitea's REST API, as one token sees it. A failed read is tried again; a write is sent once. */
export class GiteaClient {
  readonly webUrl: string;
  readonly #connection: GiteaConnection;
  readonly #token: string;
  readonly #credential: string;
  readonly #context: ServiceContext;

  constructor(connection: GiteaConnection, env: Environment, context: ServiceContext) {
    this.webUrl = webUrlOf(connection);
    this.#connection = connection;
    this.#token = tokenOf(connection, env);
    this.#credential = credentialOf(connection, env);
    this.#context = context;
  }

  async get<T>(path: string, shape: z.ZodType<T>, query: Query = {}): Promise<T> {
    return (await this.#read(path, shape, query)).data;
  }

  /** One page, and how many members all pages have. */
  async page<T>(path: string, member: z.ZodType<T>, query: Query, page: number) {
    const { data, headers } = await this.#read(path, listOfShape(member), { ...query, limit: PAGE_SIZE, page });
    const total = Number(headers.get('x-total-count') ?? Number.POSITIVE_INFINITY);
    return { members: data, total };
  }

  /**
   * Every member, or an error. Pages are numbered, so a member that leaves moves another to a page that has been read.
   * The total shows when that may have happened, and the listing then starts again.
   */
  async list<T extends { id: number }>(path: string, member: z.ZodType<T>, query: Query = {}): Promise<T[]> {
    for (let attempt = 0; attempt < LISTING_ATTEMPTS; attempt++) {
      const found = new Map<number, T>();
      for (let page = 1, seen = 0, expected = 0; ; page++) {
        const { members, total } = await this.page(path, member, query, page);
        if (total < expected) break;
        for (const each of members) found.set(each.id, each);
        seen += members.length;
        if (members.length === 0 || seen >= total) return [...found.values()];
        expected = total;
      }
    }
    throw new ServiceError('transient', `Gitea's list at ${path} kept changing while it was read.`);
  }

  async write<T>(method: WriteMethod, path: string, body: object | undefined, shape: z.ZodType<T>): Promise<T> {
    const { writesPerMinute, createsPerHour } = this.#connection;
    const charges: Charge[] = [];
    if (writesPerMinute) charges.push({ budget: 'writes', cost: 1, limit: writesPerMinute, windowMs: 60_000 });
    if (createsPerHour && method === 'POST' && path.endsWith('/issues')) {
      charges.push({ budget: 'creates', cost: 1, limit: createsPerHour, windowMs: 3_600_000 });
    }
    await pace(this.#context, 'Gitea', this.#credential, charges);
    return (await this.#send(method, path, shape, { body })).data;
  }

  /** Proves later that the holder of this token wrote `text`, and tells nothing of the token. */
  sign(text: string): string {
    return createHmac('sha256', this.#token).update(text).digest('base64url').slice(0, 22);
  }

  async #read<T>(path: string, shape: z.ZodType<T>, query: Query) {
    for (let attempt = 0; ; attempt++) {
      try {
        await pace(this.#context, 'Gitea', this.#credential, []);
        return await this.#send('GET', path, shape, { query });
      } catch (error) {
        const wait = READ_RETRY_MS[attempt];
        if (!(error instanceof ServiceError) || error.kind !== 'transient' || wait === undefined) throw error;
        await this.#context.clock.sleep(wait);
      }
    }
  }

  async #send<T>(
    method: string,
    path: string,
    shape: z.ZodType<T>,
    sent: { query?: Query; body?: object | undefined },
  ) {
    const { clock, rateLimiter } = this.#context;
    const url = new URL(`${this.webUrl}/api/v1${path}`);
    for (const [name, value] of Object.entries(sent.query ?? {})) url.searchParams.set(name, String(value));
    const route = `${method} ${path}`;
    const unusable = (why: string) => {
      this.#context.countRequest('gitea', 'failed');
      return new ServiceError('transient', `Gitea at ${url.host} gave no usable answer to ${route}: ${why}.`);
    };
    const { response, json } = await this.#fetch(method, url, sent.body).catch((error: unknown) => {
      // `fetch` says only that it failed, and keeps the reason in `cause`.
      throw unusable(messageOf((error instanceof Error && error.cause) || error) || 'it cannot be reached');
    });
    if (!response.ok) {
      const said = refusalBody.safeParse(json).data?.message.replaceAll(this.#token, '***') ?? null;
      const { tokenEnv } = this.#connection;
      const failure = failureOf(response, said, { route, host: url.host, tokenEnv, now: clock.now() });
      if (failure.retryAt !== null) await rateLimiter.hold(this.#credential, failure.retryAt);
      this.#context.countRequest('gitea', failure.kind === 'throttled' ? 'throttled' : 'failed');
      throw failure;
    }
    const parsed = shape.safeParse(json);
    if (!parsed.success || (json === undefined && method === 'GET')) throw unusable('it is not what the API sends');
    this.#context.countRequest('gitea', 'ok');
    return { data: parsed.data, headers: response.headers };
  }

  /** `json` is undefined when the reply is anything else. */
  async #fetch(method: string, url: URL, body: object | undefined): Promise<{ response: Response; json: unknown }> {
    const response = await fetch(url, {
      method,
      headers: { authorization: `token ${this.#token}`, 'content-type': 'application/json', 'user-agent': 'debtsync' },
      body: body ? JSON.stringify(body) : null,
      // A renamed repository redirects, and `fetch` would follow that by turning a POST into a GET.
      redirect: method === 'GET' ? 'follow' : 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json') && text !== '';
    return { response, json: isJson ? JSON.parse(text) : undefined };
  }
}
