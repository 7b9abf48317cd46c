import pLimit from 'p-limit';
import type { Day } from '../../src/model/day.js';
import { InputError, messageOf, ServiceError } from '../../src/model/errors.js';
import { hashOf } from '../../src/model/marker.js';
import type { ProjectResult } from '../../src/model/run.js';
import { isFromFastClock } from '../../src/model/service.js';
import { type Watched, type WatchedPart, watchStoreIn } from '../../src/state/watch-store.js';
import { type HandlerDeps, syncDepsOf } from '../../src/sync/create-handlers.js';
import { type JobHandlers, newRun } from '../../src/sync/handlers.js';
import type { SyncDeps } from '../../src/sync/plan/context.js';
import type { Project } from '../../src/sync/project.js';
import type { ProjectSelection } from '../../src/sync/selection.js';
import { hasChanged } from '../../src/sync/watch/compare.js';
import { readStamps } from '../../src/sync/watch/stamps.js';
import { type Lease, projectLease } from '../run/leases.js';
import { wait } from '../run/waiting.js';
import type { Runtime } from '../runtime.js';
import type { WatchBudget } from './budget.js';
import { WatchedProjects } from './projects.js';

/** So that one poll cannot overdraw the budget by much. The others wait for the next. */
const MOST_AT_ONCE = 50;
/** Services give times in whole seconds. After this long, a further edit moves the stamp again. */
const SETTLE_MS = 1000;
/** After that the change waits for another, or for the scheduled run, which also tells the channels. */
const MOST_FAILURES = 4;
/** A run that overdraws the budget is stopped, and stays due. It first makes this many changes, to be worth its plan. */
const LEAST_CHANGES = 50;
const HOUR_MS = 3_600_000;
const PARTS: WatchedPart[] = ['documents', 'issues'];

export interface WatcherOptions {
  selection: ProjectSelection;
  seconds: number;
  today: Day | null;
  budget: WatchBudget;
}

interface WatchedProject {
  project: Project;
  state: Watched;
}

const hasFailed = ({ error, changes }: ProjectResult): boolean =>
  error !== null || changes.some(({ outcome }) => outcome === 'failed');

/**
 * Syncs what changes between scheduled runs, in three steps that each cost more and are needed less often: poll every
 * project's stamps, compare those that moved with what was last synced, and run those that differ. Each step's outcome
 * is in the ledger, so another replica can take over at any point.
 */
export class Watcher {
  readonly #runtime: Runtime;
  readonly #handlers: JobHandlers;
  readonly #deps: SyncDeps;
  readonly #options: WatcherOptions;
  readonly #projects: WatchedProjects;
  readonly #store: ReturnType<typeof watchStoreIn>;
  /** By project id. A change during a run waits for its end, so a burst makes two runs at most. */
  readonly #running = new Map<string, Promise<void>>();
  readonly #stop = new AbortController();
  #lease: Lease | null = null;
  #loop: Promise<void> | undefined;
  #polledAt: number;
  #logged = { problems: new Set<string>(), since: 0 };

  constructor(runtime: Runtime, handlers: JobHandlers, deps: HandlerDeps, options: WatcherOptions) {
    this.#runtime = runtime;
    this.#handlers = handlers;
    this.#deps = syncDepsOf(deps);
    this.#options = options;
    this.#projects = new WatchedProjects(this.#deps, options.selection);
    this.#store = watchStoreIn(deps.ledger);
    this.#polledAt = this.#now - HOUR_MS;
  }

  start(): void {
    this.#loop = this.#keepPolling();
  }

  /** One poll, unless another replica is the one that polls. It does not throw, and does not wait for its runs. */
  async poll(): Promise<void> {
    const { leases } = this.#runtime;
    const name = `watch/${hashOf(JSON.stringify([this.#handlers.scope, this.#options.selection.names]))}`;
    try {
      this.#lease ??= await leases.take(name);
      if (!this.#lease) return;
      const problems = await leases.under(name, this.#lease.holder, () =>
        this.#options.budget.counting(() => this.#poll()),
      );
      if (problems) this.#report(problems);
      else await this.#release();
    } catch (error) {
      this.#report([messageOf(error)]);
    }
  }

  /** Resolves when the runs now under way have ended. */
  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Finishes the active jobs. What is left stays due, for the next worker. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#loop;
    await this.idle();
    await this.#release();
  }

  get #now(): number {
    return this.#runtime.context.clock.now();
  }

  async #keepPolling(): Promise<void> {
    const { signal } = this.#stop;
    const everyMs = this.#options.seconds * 1000;
    while (!signal.aborted) {
      const startedAt = this.#now;
      await this.poll();
      await wait(this.#runtime.context.clock, Math.min(everyMs, startedAt + everyMs - this.#now), {
        signal,
        onWait() {},
      });
    }
  }

  async #release(): Promise<void> {
    const lease = this.#lease;
    this.#lease = null;
    await lease?.release();
  }

  /** Resolves to what went wrong. */
  async #poll(): Promise<string[]> {
    const spent = this.#options.budget.spentFor('poll');
    if (spent) return [`Polls are slowed down, to stay within a quarter of the allowance of ${spent}.`];
    const [startedAt, listed] = [this.#now, await this.#projects.list()];
    // The state of a project whose run ends during this poll is that run's to write.
    const resting = listed.projects.filter(({ ref }) => !this.#running.has(ref.id));
    const { stamps, problems } = await readStamps(resting, this.#deps, Math.min(this.#polledAt, startedAt));
    const watched = await this.#withStamps(resting, stamps);
    if (stamps.size === listed.projects.length) this.#polledAt = startedAt;

    const moved = watched
      .filter(({ state }) => state.moved.length > 0)
      .sort((a, b) => a.state.comparedAt - b.state.comparedAt)
      .slice(0, MOST_AT_ONCE);
    if (moved.length > 0) await this.#runtime.context.clock.sleep(SETTLE_MS);
    const inTurn = pLimit(this.#runtime.options.concurrency);
    const unread = await Promise.all(moved.map((each) => inTurn(() => this.#compare(each))));

    const now = this.#now;
    const due = watched.filter(({ state: { due } }) => due && (due.at <= now || isFromFastClock(due.at, now)));
    if (due.length > 0 && !this.#stop.signal.aborted) this.#startRun(due.slice(0, MOST_AT_ONCE));
    return [...listed.problems, ...problems, ...unread.flat()];
  }

  /**
   * A project that is new to the watch is compared with its last sync. Many at once are not: that would cost a whole
   * night, and real changes would wait behind it.
   */
  async #withStamps(projects: readonly Project[], stamps: ReadonlyMap<string, Watched['stamps']>) {
    const stored = await this.#store.watched.all();
    const added = [...stamps.keys()].filter((id) => !stored.has(id));
    const synced = await this.#store.seen.some(added.length <= MOST_AT_ONCE ? added : []);
    const changed: [string, Watched][] = [];
    const watched = projects.flatMap((project): WatchedProject[] => {
      const { id } = project.ref;
      const [fresh, last] = [stamps.get(id), stored.get(id)];
      if (!fresh) return [];
      const moved = PARTS.filter((part) => fresh[part] !== undefined && fresh[part] !== last?.stamps[part]);
      const state: Watched = {
        stamps: { ...last?.stamps, ...fresh },
        moved: last || synced.has(id) ? [...new Set([...(last?.moved ?? []), ...moved])] : [],
        comparedAt: last?.comparedAt ?? 0,
        due: last?.due ?? null,
      };
      if (!last || moved.length > 0) changed.push([id, state]);
      return [{ project, state }];
    });
    await this.#store.watched.write(changed);
    return watched;
  }

  /** A project that a run holds is left for a later poll. Resolves to what went wrong. */
  async #compare({ project, state }: WatchedProject): Promise<string[]> {
    const lease = this.#stop.signal.aborted ? null : await this.#runtime.leases.take(projectLease(project.ref.id));
    if (!lease) return [];
    const problems: string[] = [];
    let mayPass = false;
    try {
      if (await hasChanged(this.#deps, project, state.moved)) state.due = { at: this.#now, failures: 0 };
    } catch (error) {
      if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
      problems.push(`${project.ref.name}: ${error.message}`);
      mayPass = error instanceof ServiceError && ['transient', 'throttled', 'auth'].includes(error.kind);
    } finally {
      await lease.release();
    }
    if (!mayPass) state.moved = [];
    state.comparedAt = this.#now;
    await this.#store.watched.write([[project.ref.id, state]]);
    return problems;
  }

  #startRun(due: readonly WatchedProject[]): void {
    const ended = this.#run(due)
      .catch((error: unknown) => this.#report([messageOf(error)]))
      .finally(() => {
        for (const { project } of due) this.#running.delete(project.ref.id);
      });
    for (const { project } of due) this.#running.set(project.ref.id, ended);
  }

  async #run(due: readonly WatchedProject[]): Promise<void> {
    const overdrawn = new AbortController();
    const request = {
      run: { ...newRun(this.#now, this.#options.today, {}), isWatch: true },
      entries: [...new Set(due.map(({ project }) => project.ref.entry))],
      projects: due.map(({ project }) => project.ref.name),
      signal: AbortSignal.any([this.#stop.signal, overdrawn.signal]),
      busyWaitMs: Number.POSITIVE_INFINITY,
      onProgress: (done: number) => {
        if (done >= LEAST_CHANGES && this.#options.budget.spentFor('run')) overdrawn.abort();
      },
    };
    const outcome = await this.#runtime.run(this.#handlers, request, 'watch').catch(async (error: unknown) => {
      // As when one of the repositories has been renamed or archived.
      this.#projects.listAgainSoon();
      await this.#settle(due, () => true);
      throw error;
    });
    const failed = new Set(outcome.result.projects.filter(hasFailed).map(({ name }) => name));
    if (!outcome.isStopped) await this.#settle(due, ({ ref }) => failed.has(ref.name) || failed.has(ref.entry));
  }

  /** After a failure the project is due again, each time after twice as long. */
  #settle(due: readonly WatchedProject[], isFailed: (project: Project) => boolean): Promise<void> {
    const rows = due.map(({ project, state }): [string, Watched] => {
      const failures = (state.due?.failures ?? 0) + 1;
      const again = { at: this.#now + 2 ** (failures - 1) * this.#options.seconds * 1000, failures };
      return [project.ref.id, { ...state, due: isFailed(project) && failures < MOST_FAILURES ? again : null }];
    });
    return this.#store.watched.write(rows);
  }

  /** A problem that lasts is logged once an hour. */
  #report(problems: readonly string[]): void {
    if (Math.abs(this.#now - this.#logged.since) > HOUR_MS) this.#logged = { problems: new Set(), since: this.#now };
    for (const problem of problems) {
      if (!this.#logged.problems.has(problem)) this.#runtime.context.logger.warn({}, `Watching: ${problem}`);
      this.#logged.problems.add(problem);
    }
  }
}
