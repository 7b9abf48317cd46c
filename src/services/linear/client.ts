import { z } from 'zod';
import type { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { pace } from '../pacing.js';
import { asFailure, isRejection, LinearFailure } from './failures.js';
import { batchCharges } from './limits.js';
import type { LinearMutation, Operation, Variables } from './operations.js';
import { aliasedDocument, aliasedVariables, aliasOf } from './operations.js';
import type { LinearConnection } from './options.js';
import { LinearTransport } from './transport.js';

export const ATTEMPTS = 3;
export const MUTATIONS_PER_REQUEST = 50;

/** Both are null when the mutation succeeded, but a later failure in the request blanked its payload. */
export interface MutationOutcome<Payload> {
  payload: Payload | null;
  error: ServiceError | null;
}

const payloads = z.record(z.string(), z.looseObject({ success: z.boolean() }));

/** Linear's API, paced and checked. Only reads and repeatable writes are tried again. */
export class LinearApi {
  readonly #connection: LinearConnection;
  readonly #context: ServiceContext;
  readonly #transport: LinearTransport;

  constructor(connection: LinearConnection, env: Environment, context: ServiceContext) {
    this.#connection = connection;
    this.#context = context;
    this.#transport = new LinearTransport(connection, env, context);
  }

  query<Answer>({ document, answer }: Operation<Answer>, variables: Variables): Promise<Answer> {
    return this.#attempt(ATTEMPTS, async () => checked(answer, await this.#transport.send(document, variables)));
  }

  /** Waits for the configured pace once for a batch, so that no wait falls between an issue and its marker. */
  beginBatch(creates: number): Promise<void> {
    return pace(this.#context, 'Linear', this.#transport.credential, batchCharges(this.#connection, creates));
  }

  async mutateOne<Payload>(mutation: LinearMutation<Payload>, call: Variables): Promise<Payload> {
    const [outcome] = await this.#send(mutation, [call]);
    if (!outcome?.payload) throw outcome?.error;
    return outcome.payload;
  }

  /** Answers for each call in order, and does not throw. A call that Linear rejects does not stop the others. */
  async mutateEach<Payload>(
    mutation: LinearMutation<Payload>,
    calls: readonly Variables[],
  ): Promise<MutationOutcome<Payload>[]> {
    const outcomes: MutationOutcome<Payload>[] = [];
    for (const some of chunksOf(calls, MUTATIONS_PER_REQUEST)) {
      outcomes.push(
        ...(await this.#send(mutation, some).catch((error) => this.#retrySeparately(mutation, some, error))),
      );
    }
    return outcomes;
  }

  /** Linear's payloads are not nullable, so one failure ends the request and blanks the answers before it. */
  async #retrySeparately<P>(
    mutation: LinearMutation<P>,
    calls: readonly Variables[],
    thrown: unknown,
  ): Promise<MutationOutcome<P>[]> {
    const error = asFailure(thrown);
    const failed = { payload: null, error };
    const at = calls.findIndex((_, index) => error instanceof LinearFailure && error.field === aliasOf(index));
    const each = (from: number, to?: number) => this.mutateEach(mutation, calls.slice(from, to));
    if (at === -1) {
      if (calls.length === 1 || !isRejection(error)) return calls.map(() => failed);
      const half = calls.length >> 1;
      return [...(await each(0, half)), ...(await each(half))];
    }
    const landed = calls.slice(0, at).map(() => ({ payload: null, error: null }));
    const before = mutation.repeatable ? await each(0, at) : landed;
    return [...before, failed, ...(await each(at + 1))];
  }

  #send<Payload>(mutation: LinearMutation<Payload>, calls: readonly Variables[]): Promise<MutationOutcome<Payload>[]> {
    const document = aliasedDocument(mutation, calls.length);
    return this.#attempt(mutation.repeatable ? ATTEMPTS : 1, async () => {
      const data = checked(payloads, await this.#transport.send(document, aliasedVariables(calls)));
      return calls.map((_, index) => {
        const answer = data[aliasOf(index)];
        if (answer?.success !== false) return { payload: checked(mutation.payload, answer), error: null };
        return { payload: null, error: new LinearFailure('permanent', `Linear declined ${mutation.field}.`) };
      });
    });
  }

  /** The pause after the `attempt`th transient failure. */
  async backOff(attempt: number, { message }: ServiceError): Promise<void> {
    this.#context.logger.debug({ service: 'linear', attempt }, message);
    await this.#context.clock.sleep(500 * 2 ** (attempt - 1));
  }

  async #attempt<T>(attempts: number, send: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (thrown) {
        const error = asFailure(thrown);
        if (error.kind !== 'transient' || attempt === attempts) throw error;
        await this.backOff(attempt, error);
      }
    }
  }
}

/** An answer of the wrong shape is a transient failure: the write may or may not have happened. */
function checked<T>(shape: z.ZodType<T>, data: unknown): T {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const where = result.error.issues[0]?.path.join('.') || 'its top level';
  throw new LinearFailure('transient', `Linear's answer was incomplete at ${where}.`);
}
