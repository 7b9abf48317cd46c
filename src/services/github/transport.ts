import { GraphqlResponseError, graphql } from '@octokit/graphql';
import { request } from '@octokit/request';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { messageOf, type ServiceErrorKind } from '../../model/errors.js';
import type { Environment, RateLimiter, ServiceContext } from '../../model/service.js';
import { AppToken } from './app-token.js';
import type { QueryBatcher } from './batch.js';
import { credentialOf, type GitHubSecret, secretOf } from './credential.js';
import { type Endpoints, endpointsOf } from './endpoints.js';
import {
  exhaustedUntil,
  GitHubError,
  type GitHubReply,
  graphError,
  kindOfGraphError,
  kindOfStatus,
  retryTime,
} from './failures.js';
import type { GitHubConnection } from './options.js';

/** GitHub gives up on a request after ten seconds; the rest is for a slow network. */
const TIMEOUT_MS = 30_000;
/** In one process. GitHub allows a credential 100 in all. */
const READS_AT_ONCE = 16;

/** What every client with one credential has in common. */
interface CredentialState {
  appToken: AppToken;
  /** Throttled answers since a write last went through. */
  refusals: number;
  lastWrite: Promise<unknown>;
  reads: LimitFunction;
  /** By the text of their parts. */
  batchers: Map<string, QueryBatcher>;
  /** How far our clock is ahead of GitHub's, at most, going by its last answer. */
  aheadMs: number;
}

interface CallOptions {
  headers: Record<string, string>;
  request: { fetch: typeof fetch; signal: AbortSignal; log: { warn(message: string): void } };
}
type Call = (options: CallOptions) => Promise<unknown>;

const states = new WeakMap<RateLimiter, Map<string, CredentialState>>();

function stateOf(rateLimiter: RateLimiter, credential: string): CredentialState {
  const known = states.get(rateLimiter) ?? new Map<string, CredentialState>();
  const state = known.get(credential) ?? {
    appToken: new AppToken(),
    refusals: 0,
    lastWrite: Promise.resolve(),
    reads: pLimit(READS_AT_ONCE),
    batchers: new Map<string, QueryBatcher>(),
    aheadMs: 0,
  };
  states.set(rateLimiter, known.set(credential, state));
  return state;
}

/** Sends one signed request, and turns whatever comes back into data or a `GitHubError`. */
export class GitHubTransport {
  readonly credential: string;
  readonly endpoints: Endpoints;
  readonly #secret: GitHubSecret;
  readonly #secretName: string;
  readonly #context: ServiceContext;
  readonly #state: CredentialState;

  constructor(connection: GitHubConnection, env: Environment, context: ServiceContext) {
    this.credential = credentialOf(connection, env);
    this.endpoints = endpointsOf(connection.apiUrl);
    this.#secret = secretOf(connection, env);
    this.#secretName = connection.app ? `GitHub App ${connection.app.id}` : `the token in ${connection.tokenEnv}`;
    this.#context = context;
    this.#state = stateOf(context.rateLimiter, this.credential);
  }

  get batchers(): CredentialState['batchers'] {
    return this.#state.batchers;
  }

  /** A time that GitHub's clock has reached. */
  serverTime(): number {
    return this.#context.clock.now() - this.#state.aheadMs;
  }

  /** `points` is about what GitHub charges for it. */
  graphql(document: string, variables: Readonly<Record<string, unknown>>, points = 1): Promise<GitHubReply> {
    const call: Call = async (options) => {
      const data = await graphql<unknown>(document, { ...variables, ...options, baseUrl: this.endpoints.graphql });
      if (data === undefined) throw new Error('the answer was cut short');
      return data;
    };
    return this.#signed(call, Math.max(1, Math.round(points)));
  }

  rest(route: string, parameters: Readonly<Record<string, unknown>>): Promise<GitHubReply> {
    return this.#signed(this.#restCall(route, parameters));
  }

  /** Runs `read` once few enough others with this credential are under way. */
  whenFree<T>(read: () => Promise<T>): Promise<T> {
    return this.#state.reads(read);
  }

  /** Runs `write` once every earlier write with this credential has been answered. */
  inTurn<T>(write: () => Promise<T>): Promise<T> {
    const result = this.#state.lastWrite.then(write);
    this.#state.lastWrite = result.catch(() => {});
    return result;
  }

  /** Reads go on while creation is throttled, so only a write shows that the throttle has ended. */
  noteWriteAccepted(): void {
    this.#state.refusals = 0;
  }

  #restCall(route: string, parameters: Readonly<Record<string, unknown>>): Call {
    return async (options) => {
      const response = await request(route, { ...parameters, ...options, baseUrl: this.endpoints.rest });
      return response.data as unknown;
    };
  }

  async #signed(call: Call, points = 1): Promise<GitHubReply> {
    const secret = this.#secret;
    if (secret.kind === 'token') return this.#send(secret.token, call, points);
    const { appToken } = this.#state;
    const token = () => appToken.get(secret, this.#context.clock, (jwt) => this.#exchange(jwt, secret.installationId));
    const first = await token();
    try {
      return await this.#send(first, call, points);
    } catch (error) {
      if (!(error instanceof GitHubError && error.code === '401')) throw error;
      // The token was revoked early. Nothing was written, so even a mutation can be sent again.
      appToken.forget();
      return this.#send(await token(), call, points);
    }
  }

  async #exchange(jwt: string, installationId: number): Promise<string> {
    try {
      const { data } = await this.#send(
        jwt,
        this.#restCall(`POST /app/installations/${installationId}/access_tokens`, {}),
      );
      const granted = z.object({ token: z.string() }).safeParse(data);
      if (!granted.success) throw new GitHubError('transient', "GitHub's answer held no token for the app.");
      return granted.data.token;
    } catch (error) {
      if (!(error instanceof GitHubError && error.kind === 'not-found')) throw error;
      throw new GitHubError(
        'auth',
        `${this.#secretName} has no installation ${installationId}. Check app.installationId.`,
      );
    }
  }

  async #send(token: string, call: Call, points = 1): Promise<GitHubReply> {
    const { clock, logger, rateLimiter } = this.#context;
    const seen: { response?: Response } = {};
    const options: CallOptions = {
      headers: { authorization: `Bearer ${token}`, 'user-agent': 'debtsync' },
      request: {
        // Octokit drops the headers of a good GraphQL answer, and they say how much budget is left.
        fetch: async (url, init) => (seen.response = await globalThis.fetch(url, init)),
        signal: AbortSignal.timeout(TIMEOUT_MS),
        log: { warn: (message) => logger.warn({ service: 'github' }, message) },
      },
    };
    const outcome = await call(options).then(
      (data): GitHubReply => ({ data, errors: [] }),
      (error: unknown) => this.#interpret(error, seen.response),
    );
    const errors = outcome instanceof GitHubError ? [outcome] : outcome.errors.map(({ error }) => error);
    const throttle = errors.find(({ kind }) => kind === 'throttled');
    const limit = Number(seen.response?.headers.get('x-ratelimit-limit'));
    const allowance = `${this.credential} (${seen.response?.headers.get('x-ratelimit-resource')})`;
    const usage = limit > 0 ? { allowance, share: points / limit } : undefined;
    this.#context.countRequest('github', throttle ? 'throttled' : errors.length > 0 ? 'failed' : 'ok', usage);
    this.#state.aheadMs = Math.max(0, clock.now() - Date.parse(seen.response?.headers.get('date') ?? '') || 0);
    if (throttle) this.#state.refusals += 1;
    const until = throttle?.retryAt ?? (seen.response ? exhaustedUntil(seen.response.headers) : null);
    if (until !== null) await rateLimiter.hold(this.credential, until);
    if (outcome instanceof GitHubError) throw outcome;
    return outcome;
  }

  #interpret(error: unknown, response: Response | undefined): GitHubReply | GitHubError {
    const listed = error instanceof GraphqlResponseError ? z.array(graphError).safeParse(error.errors).data : undefined;
    if (response && listed && error instanceof GraphqlResponseError) {
      const errors = listed.map((raw) => ({
        raw,
        error: this.#failure(kindOfGraphError(raw), raw.message, raw.type ?? 'ERROR', response.headers),
      }));
      return { data: error.data as unknown, errors };
    }
    if (!response || response.ok) {
      const { host } = new URL(this.endpoints.rest);
      return new GitHubError('transient', `GitHub gave no usable answer at ${host}: ${messageOf(error)}.`);
    }
    const { status, headers } = response;
    // A proxy's error page would fill the message with HTML.
    const said = /^\s*</.test(messageOf(error)) ? '' : messageOf(error).slice(0, 300);
    return this.#failure(kindOfStatus(status, said, headers), `HTTP ${status} ${said}`, String(status), headers);
  }

  #failure(kind: ServiceErrorKind, said: string, code: string, headers: Headers): GitHubError {
    const sentence = said.trim().replace(/\.?$/, '.');
    if (kind === 'throttled') {
      const retryAt = retryTime(headers, this.#context.clock.now(), this.#state.refusals);
      const message = `GitHub's rate limit allows no more until ${new Date(retryAt).toISOString()}: ${sentence}`;
      return new GitHubError(kind, message, { code, retryAt });
    }
    if (kind !== 'auth') return new GitHubError(kind, `GitHub answered: ${sentence}`, { code });
    const advice = code === '401' ? 'Check that it is right and has not expired.' : 'Check its scopes and permissions.';
    return new GitHubError(kind, `GitHub refused ${this.#secretName}: ${sentence} ${advice}`, { code });
  }
}
