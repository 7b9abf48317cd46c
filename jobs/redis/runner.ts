import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import { messageOf } from '../../src/model/errors.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { type Answer, JOB_VERSION, type Job, lostAnswer } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { applyQueue, queueOf, type Runner, type Watcher } from '../run/runner.js';
import type { Connection } from './connection.js';
import { Consumer, type Workshop } from './consumer.js';
import { Inbox } from './inbox.js';
import { nameInRedis, Queues } from './queues.js';

const PATROL_MS = 250;
const ENDED = ['unknown', 'failed', 'completed'];

interface Awaited {
  queue: string;
  watcher: Watcher;
  settle(answer: Answer | null): void;
  isQueued: boolean;
  /** Its run has been told why it waits. */
  isExplained: boolean;
}

/** Hands jobs to BullMQ, where any process with the same files or credentials may take them, this one included. */
export class BullRunner implements Runner {
  readonly #connection: Connection;
  readonly #workshop: Workshop;
  readonly #consumers = new Map<string, Consumer>();
  readonly #awaited = new Map<string, Awaited>();
  readonly #loops = new Set<string>();
  #isClosed = false;
  #countedAt = 0;

  constructor(connection: Connection, leases: Leases, context: ServiceContext, options: RuntimeOptions) {
    const { redis } = connection;
    this.#connection = connection;
    const queues = new Queues(redis, options.jobs.attempts);
    this.#workshop = { redis, queues, inbox: new Inbox(redis), leases, context, options };
  }

  serve(work: JobHandlers): void {
    for (const queue of ['plan', 'report', ...work.credentials.map(applyQueue)]) this.#consume(queue, work);
  }

  async run(work: JobHandlers, job: Job, watcher: Watcher): Promise<Answer | null> {
    const { queues, inbox } = this.#workshop;
    const queue = this.#consume(queueOf(job), work);
    const jobId = `${job.run.id}-${job.kind}-${randomBytes(6).toString('hex')}`;
    const awaited: Awaited = { queue, watcher, settle() {}, isQueued: false, isExplained: false };
    const answer = new Promise<Answer | null>((resolve) => {
      awaited.settle = resolve;
    });
    this.#awaited.set(jobId, awaited);
    try {
      if (job.kind === 'discover') await queues.prune();
      await queues.add(queue, jobId, { version: JOB_VERSION, replyTo: inbox.address, job });
      awaited.isQueued = true;
      void this.#keepUp('listening', () => this.#receive());
      void this.#keepUp('patrolling', () => this.#patrol());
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
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#workshop.inbox.close();
    const consumers = [...this.#consumers.values()];
    await this.#connection.unlessCutOff(Promise.all(consumers.map((consumer) => consumer.drain())), 1000).catch(() => {
      // What cannot be handed back to Redis lapses by itself.
    });
    await Promise.all(consumers.map((consumer) => consumer.close()));
    await this.#workshop.queues.close();
  }

  #consume(queue: string, work: JobHandlers): string {
    const name = nameInRedis(queue, work.scope);
    const concurrency = queue === 'plan' ? this.#workshop.options.concurrency : 1;
    const consumer = this.#consumers.get(name) ?? new Consumer(name, concurrency, work, this.#workshop);
    consumer.work = work;
    this.#consumers.set(name, consumer);
    return name;
  }

  /** Repeats the step for as long as a job is awaited, unless that is being done already. */
  async #keepUp(name: string, step: () => Promise<void>): Promise<void> {
    if (this.#loops.has(name)) return;
    this.#loops.add(name);
    while (this.#awaited.size > 0 && !this.#isClosed) {
      await step().catch(async (error: unknown) => {
        if (this.#isClosed) return;
        this.#workshop.context.logger.warn({}, `Redis refused a command: ${messageOf(error)}`);
        await setTimeout(1000);
      });
    }
    this.#loops.delete(name);
  }

  async #receive(): Promise<void> {
    const letter = await this.#workshop.inbox.receive();
    const awaited = letter && this.#awaited.get(letter.jobId);
    if (!letter || !awaited) return;
    const isWithdrawn = awaited.watcher.signal.aborted && letter.answer.fault?.kind === 'lost';
    if (letter.isFinal) awaited.settle(isWithdrawn ? null : letter.answer);
    else awaited.watcher.onSetback(letter.answer);
    awaited.isExplained = true;
  }

  /** A queue that another run's job has paused would otherwise keep this one waiting, perhaps for an hour, in silence. */
  async #explainPause(awaited: Awaited): Promise<void> {
    const { queues, context } = this.#workshop;
    const pausedMs = await queues.named(awaited.queue).getRateLimitTtl();
    if (pausedMs < 1000 || awaited.isExplained) return;
    awaited.isExplained = true;
    const retryAt = context.clock.now() + pausedMs;
    const message = `A rate limit has paused the queue until ${new Date(retryAt).toISOString()}.`;
    awaited.watcher.onSetback({ fault: { kind: 'throttled', message, retryAt } });
  }

  /** Withdraws the jobs of stopped runs and, less often, looks for those that vanished. */
  async #patrol(): Promise<void> {
    await setTimeout(PATROL_MS, undefined, { ref: false });
    const { queues, inbox, options } = this.#workshop;
    const isRollCall = performance.now() - this.#countedAt > (options.jobs.leaseSeconds * 1000) / 6;
    const check = async ([jobId, awaited]: [string, Awaited]) => {
      const { queue, watcher } = awaited;
      if (isRollCall && !awaited.isExplained) await this.#explainPause(awaited);
      watcher.onWait();
      // BullMQ does not remove a job that is in hand.
      const isGone = watcher.signal.aborted
        ? (await queues.named(queue).remove(jobId)) === 1
        : isRollCall && ENDED.includes(await queues.named(queue).getJobState(jobId));
      // A job answers before it leaves its queue, so a real answer is ahead of this one in the inbox, and wins.
      if (isGone)
        await inbox.send(inbox.address, { jobId, isFinal: true, answer: lostAnswer('A job vanished from Redis.') });
    };
    await Promise.all([...this.#awaited].filter(([, { isQueued }]) => isQueued).map(check));
    if (isRollCall) this.#countedAt = performance.now();
  }
}
