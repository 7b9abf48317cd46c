import { LinearClient, LinearError } from '@linear/sdk';
import { messageOf } from '../../model/errors.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { pace } from '../pacing.js';
import { credentialOf, type LinearSecret, secretOf } from './credential.js';
import { failureOf, isThrottled, LinearFailure, refusedAnswer } from './failures.js';
import { refillMs, requestCharges, retryTime, shareUsed } from './limits.js';
import type { Variables } from './operations.js';
import type { LinearConnection } from './options.js';

const TIMEOUT_MS = 60_000;

/** A listing that went back to the queue for so short a wait would start again, and spend what it had waited for. */
const SHORT_WAIT_MS = 20_000;

/** Sends one paced request, and turns whatever comes back into data or a `ServiceError`. */
export class LinearTransport {
  readonly credential: string;
  readonly #connection: LinearConnection;
  readonly #secret: LinearSecret;
  readonly #context: ServiceContext;
  #refilledAt = 0;

  constructor(connection: LinearConnection, env: Environment, context: ServiceContext) {
    this.credential = credentialOf(connection, env);
    this.#connection = connection;
    this.#secret = secretOf(connection, env);
    this.#context = context;
  }

  async send(document: string, variables: Variables): Promise<unknown> {
    const context = this.#context;
    const wait = this.#refilledAt - context.clock.now();
    if (wait > 0 && wait <= SHORT_WAIT_MS) await context.clock.sleep(wait);
    await pace(context, 'Linear', this.credential, requestCharges(this.#connection, this.#secret));

    // The SDK takes a signal only in its constructor, so each request gets a client of its own.
    const { client } = new LinearClient({
      [this.#secret.kind]: this.#secret.value,
      apiUrl: this.#connection.apiUrl,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { data, headers } = await client.rawRequest<unknown, Variables>(document, variables).catch(async (error) => {
      const failure = await this.#interpret(error);
      context.countRequest('linear', failure.kind === 'throttled' ? 'throttled' : 'failed');
      throw failure;
    });
    context.countRequest(
      'linear',
      'ok',
      headers && { allowance: this.credential, share: shareUsed(headers, this.#secret) },
    );
    if (headers) await this.#obeyLimits(headers);
    return data;
  }

  async #obeyLimits(headers: Headers): Promise<void> {
    const wait = refillMs(headers);
    if (wait === 0) return;
    this.#refilledAt = this.#context.clock.now() + wait;
    await this.#context.rateLimiter.hold(this.credential, this.#refilledAt);
  }

  async #interpret(error: unknown): Promise<LinearFailure> {
    const answer = error instanceof LinearError ? refusedAnswer.safeParse(error.raw?.response).data : undefined;
    if (!answer) {
      const { host } = new URL(this.#connection.apiUrl);
      // A parser's message would quote the body.
      const why = error instanceof SyntaxError ? 'it was cut short' : messageOf(causeOf(error));
      return new LinearFailure('transient', `Linear gave no usable answer at ${host}: ${why}.`);
    }
    if (!isThrottled(answer)) {
      await this.#obeyLimits(answer.headers);
      return failureOf(answer, { variable: this.#connection.apiKeyEnv, ...this.#secret });
    }
    const retryAt = retryTime(answer.headers, this.#context.clock.now());
    await this.#context.rateLimiter.hold(this.credential, retryAt);
    const message = `Linear's rate limit allows no more until ${new Date(retryAt).toISOString()}.`;
    return new LinearFailure('throttled', message, { retryAt });
  }
}

/** `fetch` says only that it failed, and keeps the reason in `cause`. */
const causeOf = (error: unknown): unknown =>
  error instanceof Error && error.cause instanceof Error && error.cause.message ? error.cause : error;
