import { dayIn } from '../../src/model/day.js';
import { InputError, type ServiceError } from '../../src/model/errors.js';
import { chunksOf } from '../../src/model/group.js';
import type { ProjectResult, RunResult } from '../../src/model/run.js';
import { type Run, withOrigin } from '../../src/sync/handlers.js';
import { isNamed, noSuchRepository } from '../../src/sync/selection.js';
import { failedResult } from './applied-plan.js';
import { Dispatcher, type FailedJob, type RunDeps } from './dispatcher.js';
import { type Job, type JobFault, type JobResult, serviceErrorOf } from './job.js';
import { ProjectRun } from './project-run.js';

const GROUP_SIZE = 50;

export interface RunRequest {
  run: Run;
  /** The entries whose projects are listed. */
  entries: readonly string[];
  /** Keeps only these of the listed projects, by entry or by `owner/name`. */
  projects?: readonly string[] | undefined;
  /** Stops the run after the active jobs. It then sends no digest. */
  signal?: AbortSignal | undefined;
  /** How long to wait for a project that another run holds. */
  busyWaitMs: number;
  /** Nothing is applied or reported. */
  planOnly?: boolean;
  /** The run is being resumed, and its digest has gone out. */
  isReported?: boolean;
  /** Counts of changes (of projects, if it only plans), and what the run is waiting for. */
  onProgress?: ((done: number, total: number, note: string | null) => void) | undefined;
  /** The digest has gone out. `partial` is given when that was before the run's end. */
  onReported?: (partial: RunOutcome | null) => void;
}

export interface RunOutcome {
  result: RunResult;
  /** Of the channels that could not be told. */
  failures: ServiceError[];
  /** Why no channel was even tried, such as a ledger that cannot be written. */
  reportFailure: string | null;
  failedJobs: FailedJob[];
  /** The entry that each project comes from, by name. */
  entryOf: Map<string, string>;
  /** Set when bad input is all that the run met. */
  inputError: InputError | null;
  /** It was stopped with work left. */
  isStopped: boolean;
}

const failuresIn = ({ projects }: RunResult): string[] =>
  projects.flatMap(({ name, error, changes }) =>
    [error, ...changes.map(({ outcome, reason }) => (outcome === 'failed' ? reason : null))].flatMap((message) =>
      message === null ? [] : `${name}: ${message}`,
    ),
  );

/**
 * Leads one run through its jobs. What the jobs do is up to the handlers, so another kind of plan needs only another
 * `JobHandlers.plan`. All that it knows is in memory, on purpose: when its process dies, the run is resumed by planning
 * afresh from the tracker, and its leftover jobs are void.
 */
export class RunCoordinator {
  readonly #deps: RunDeps;
  readonly #request: RunRequest;
  readonly #jobs: Dispatcher;
  readonly #reportAt: number;
  #projects: ProjectRun[] = [];
  /** Results that are final without a plan: a failed listing, a vanished repository. */
  #unplanned: ProjectResult[] = [];
  #discoveryFault: JobFault | null = null;
  #isStopped = false;
  /** The digest that could not wait for the end of the run, and the failures that it knew of. */
  #early: { sent: Promise<JobResult | null>; failures: Set<string> } | null;

  constructor(deps: RunDeps, request: RunRequest) {
    this.#deps = deps;
    this.#request = request;
    this.#jobs = new Dispatcher(deps, request.signal, () => this.#tick());
    this.#reportAt = deps.clock.now() + deps.options.reportAfterSeconds * 1000;
    this.#early = request.isReported ? { sent: Promise.resolve(null), failures: new Set() } : null;
  }

  /** A whole run: discover the projects, plan and apply each under its lease, and send the digest. */
  async run(): Promise<RunOutcome> {
    const { planOnly } = this.#request;
    await this.#discover();
    await this.#group();
    const endings = await Promise.allSettled(
      this.#projects.map((project) =>
        project.underLease(async (holder) => {
          const fault = await project.plan(holder);
          return fault || planOnly ? fault : project.apply(holder);
        }),
      ),
    );
    // Only now, when every project has given its lease back.
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
    return this.#outcome(planOnly ? null : await this.#sendDigest());
  }

  async #discover(): Promise<void> {
    const { run, entries, projects: names = entries } = this.#request;
    const failAll = (reason: string) => {
      this.#unplanned = entries.map((name) => failedResult(name, reason));
    };
    failAll('Its projects have not been listed yet.');
    const { discovery, fault = null } = (await this.#submit({ kind: 'discover', run, entries: [...entries] })) ?? {};
    this.#discoveryFault = fault;
    if (fault) failAll(fault.message);
    if (!discovery) return;

    const lost = discovery.lost.map((result) => ({ result, name: result.name, entry: result.organizationEntry ?? '' }));
    const listed = [...discovery.projects, ...lost];
    const unknown = names.find((name) => !entries.includes(name) && !listed.some((each) => isNamed(each, [name])));
    if (unknown !== undefined && lost.every(({ result }) => result.error === null)) throw noSuchRepository(unknown);
    // A listing that failed may hide the repository that was asked for.
    this.#unplanned = lost
      .filter((each) => !this.#request.projects || isNamed(each, names) || (unknown && each.result.error !== null))
      .map(({ result }) => result);
    this.#projects = discovery.projects
      .filter((project) => isNamed(project, names))
      .map((project) => new ProjectRun(project, this.#deps, this.#request, this.#jobs));
  }

  /**
   * The first plan job fetches for the first group, the second job for the second group, and that group's second for the
   * third. So each is fetched while the one before is planned. Only a project whose lease is held may be fetched early.
   */
  async #group(): Promise<void> {
    if (this.#projects.length < 2) return;
    const isHeld = await Promise.all(this.#projects.map((project) => project.tryLease()));
    const held = this.#projects.filter((_, index) => isHeld[index]);
    const groups = chunksOf(held, GROUP_SIZE);
    for (const each of held) each.following = [];
    for (const [index, group] of groups.entries()) {
      const fetcher = index === 0 ? group[0] : groups[index - 1]?.[1];
      if (fetcher) fetcher.following = group.flatMap((each) => (each === fetcher ? [] : each.project));
    }
  }

  /** After an early digest, a second one is sent only if something has failed since. */
  async #sendDigest(): Promise<JobResult | null> {
    const { run, onReported } = this.#request;
    const [early, result] = [this.#early, this.#result()];
    this.#early ??= { sent: Promise.resolve(null), failures: new Set() };
    const sent = (await early?.sent) ?? null;
    if (early && (this.#jobs.isStopped || failuresIn(result).every((each) => early.failures.has(each)))) return sent;
    const report = await this.#submit({ kind: 'report', run: early ? { ...run, id: `${run.id}-end` } : run, result });
    if (report) onReported?.(null);
    return report;
  }

  /** The deadline is checked here and not by a timer, so that a simulated clock is only ever moved by real waits. */
  #tick(): void {
    const { run, planOnly, onProgress, onReported } = this.#request;
    if (!planOnly && !this.#early && this.#deps.clock.now() >= this.#reportAt) {
      const result = this.#result();
      const send = async () => {
        const report = await this.#submit({ kind: 'report', run, result });
        if (report) onReported?.(this.#outcome(report));
        return report;
      };
      this.#early = { sent: Promise.resolve().then(send), failures: new Set(failuresIn(result)) };
      // `#sendDigest` awaits it, and meets any failure there.
      this.#early.sent.catch(() => {});
    }
    if (!onProgress) return;
    const sum = (count: (project: ProjectRun) => number) => this.#projects.reduce((all, each) => all + count(each), 0);
    const note = this.#projects.find((project) => project.note !== null)?.note ?? null;
    const done = sum((project) => (planOnly ? Number(project.isPlanned) : project.progress.done));
    onProgress(done, planOnly ? this.#projects.length : sum(({ progress }) => progress.total), note);
  }

  /** For the jobs that can simply be queued again when they are lost. */
  async #submit(job: Job): Promise<JobResult | null> {
    for (let tries = 1; ; tries++) {
      const result = await this.#jobs.submit(job);
      this.#isStopped ||= result === null;
      if (result?.fault?.kind !== 'lost' || tries > this.#deps.options.attempts) return result;
    }
  }

  #outcome(report: JobResult | null): RunOutcome {
    return {
      result: this.#result(),
      failures: (report?.untold ?? (report?.fault ? [report.fault] : [])).map(serviceErrorOf),
      reportFailure: report?.fault?.message ?? null,
      failedJobs: this.#jobs.failed,
      entryOf: new Map([
        ...this.#request.entries.map((entry) => [entry, entry] as const),
        ...this.#projects.map(({ project }) => [project.name, project.entry] as const),
      ]),
      inputError: this.#inputError(),
      isStopped: this.#isStopped || this.#projects.some(({ isStopped }) => isStopped),
    };
  }

  #result(): RunResult {
    const { run, entries } = this.#request;
    const timezone = this.#deps.handlers.entries.find(({ name }) => entries.includes(name))?.timezone ?? 'UTC';
    const projects = this.#projects.flatMap((each) => {
      const result = each.result();
      return result ? withOrigin(result, each.project) : [];
    });
    return { today: run.today ?? dayIn(timezone, run.startedAt), projects: [...projects, ...this.#unplanned] };
  }

  #inputError(): InputError | null {
    const faults = this.#discoveryFault ? [this.#discoveryFault] : this.#projects.map(({ fault }) => fault);
    const isAllInput = faults.every((fault) => fault?.kind === 'input');
    const isWhole = this.#discoveryFault !== null || this.#unplanned.length === 0;
    return faults[0] && isAllInput && isWhole ? new InputError(faults[0].message) : null;
  }
}
