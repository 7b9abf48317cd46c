import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../src/model/errors.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { RuntimeOptions } from '../options.js';
import { type Answer, JOB_VERSION, type Job, lostAnswer } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { applyQueue, queueOf, type Runner, type Watcher } from '../run/runner.js';
import type { Work } from '../work.js';
import type { Connection } from './connection.js';
import { Consumer, type Workshop } from './consumer.js';
import { Inbox, type Letter } from './inbox.js';
import { nameInRedis, Queues } from './queues.js';

const PULSE_MS = 250;

interface Awaited {
  queue: string;
  watcher: Watcher;
  settle(answer: Answer | null): void;
  isQueued: boolean;
  /** It has left its queue. If the inbox is found empty after that, no answer is coming. */
  isGone: boolean;
}

/** Hands jobs to BullMQ, where any process with the same files or credentials may take them, this one included. */
export class BullRunner implements Runner {
  readonly #connection: Connection;
  readonly #workshop: Workshop;
  readonly #consumers = new Map<string, Consumer>();
  readonly #awaited = new Map<string, Awaited>();
  #isListening = false;
  #isClosed = false;
  #pulsedAt = 0;
  #countedAt = 0;

  constructor(connection: Connection, leases: Leases, context: ServiceContext, options: RuntimeOptions) {
    const { redis } = connection;
    this.#connection = connection;
    const queues = new Queues(redis, options.jobs.attempts);
    this.#workshop = { redis, queues, inbox: new Inbox(redis), leases, context, options };
  }

  serve(work: Work): void {
    for (const queue of ['plan', 'report', ...work.credentials.map(applyQueue)]) this.#consume(queue, work);
  }

  async run(work: Work, job: Job, watcher: Watcher): Promise<Answer | null> {
    const { queues, inbox } = this.#workshop;
    const queue = this.#consume(queueOf(job), work);
    const jobId = `${job.run.id}-${job.kind}-${randomBytes(6).toString('hex')}`;
    const awaited: Awaited = { queue, watcher, settle() {}, isQueued: false, isGone: false };
    const answer = new Promise<Answer | null>((resolve) => {
      awaited.settle = resolve;
    });
    this.#awaited.set(jobId, awaited);
    try {
      if (job.kind === 'discover') await queues.prune();
      await queues.add(queue, jobId, { version: JOB_VERSION, replyTo: inbox.address, job });
      awaited.isQueued = true;
      if (!this.#isListening) void this.#listen();
      return await answer;
    } finally {
      this.#awaited.delete(jobId);
    }
  }

  async depths(): Promise<Map<string, number>> {
    const { queues } = this.#workshop;
    const names = [...this.#consumers.keys()];
    return new Map(await Promise.all(names.map(async (name) => [name, await queues.depth(name)] as const)));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const isDown = this.#connection.downForMs !== null;
    const closing = Promise.all([...this.#consumers.values()].map((consumer) => consumer.close(isDown)));
    this.#workshop.inbox.close();
    await closing;
    await this.#workshop.queues.close();
  }

  #consume(queue: string, work: Work): string {
    const name = nameInRedis(queue, work.scope);
    const concurrency = queue === 'plan' ? this.#workshop.options.concurrency : 1;
    const consumer = this.#consumers.get(name) ?? new Consumer(name, concurrency, work, this.#workshop);
    consumer.work = work;
    this.#consumers.set(name, consumer);
    return name;
  }

  async #listen(): Promise<void> {
    this.#isListening = true;
    while (this.#awaited.size > 0 && !this.#isClosed) {
      try {
        const letter = await this.#workshop.inbox.receive();
        if (letter) this.#deliver(letter);
        else await this.#callRoll();
        this.#pulse();
      } catch (error) {
        if (this.#isClosed) break;
        this.#workshop.context.logger.warn({}, `The jobs' answers could not be read: ${messageOf(error)}`);
        await setTimeout(1000);
      }
    }
    this.#isListening = false;
  }

  #deliver({ jobId, isFinal, answer }: Letter): void {
    const awaited = this.#awaited.get(jobId);
    if (isFinal) awaited?.settle(answer);
    else awaited?.watcher.onSetback(answer);
  }

  #pulse(): void {
    if (performance.now() - this.#pulsedAt < PULSE_MS) return;
    this.#pulsedAt = performance.now();
    for (const { watcher } of this.#awaited.values()) watcher.onWait();
  }

  /** Withdraws the jobs of stopped runs, and finds those that vanished. Call it only when the inbox is empty. */
  async #callRoll(): Promise<void> {
    const { queues, options } = this.#workshop;
    const isDue = performance.now() - this.#countedAt > (options.jobs.leaseSeconds * 1000) / 6;
    if (isDue) this.#countedAt = performance.now();
    const call = async ([jobId, awaited]: [string, Awaited]) => {
      const { aborted } = awaited.watcher.signal;
      const queue = queues.named(awaited.queue);
      if (awaited.isGone) awaited.settle(aborted ? null : lostAnswer('A job vanished from Redis.'));
      // BullMQ does not remove a job that is in hand.
      else if (aborted) awaited.isGone = (await queue.remove(jobId)) === 1;
      else if (isDue) awaited.isGone = ['unknown', 'failed', 'completed'].includes(await queue.getJobState(jobId));
    };
    await Promise.all([...this.#awaited].filter(([, { isQueued }]) => isQueued).map(call));
  }
}
