import { hostSharesRequests } from '../../sources/registry.js';
import { openTracker, trackerSharesRequests } from '../../trackers/registry.js';
import type { ProjectRef, Run } from '../handlers.js';
import { type OpenedProject, openProject } from '../open-project.js';
import { projectOf } from '../project.js';
import type { FetchedAhead, SyncDeps } from './context.js';

/** A project whose turn comes later than this fetches for itself. */
const FRESH_MS = 2 * 60_000;
/** The listing of a project with more text fills requests of its own, so nothing is gained by holding it in memory. */
const MOST_BYTES = 100_000;

type Fetched = OpenedProject & FetchedAhead;

/**
 * Fetches the documents and issues of many projects at once, so that they share requests although few are planned at a
 * time. The run must hold all their leases. What was fetched is handed out once.
 */
export class ReadAhead {
  readonly #deps: SyncDeps;
  /** By run and project. An entry that has been taken stays for a while, so that it is not fetched again. */
  readonly #entries = new Map<string, { at: number; fetched?: Promise<Fetched> }>();

  constructor(deps: SyncDeps) {
    this.#deps = deps;
  }

  start(run: Run, refs: readonly ProjectRef[]): void {
    const { config, context } = this.#deps;
    this.#dropOld();
    const projects = refs
      .filter(({ id }) => !this.#entries.has(`${run.id} ${id}`))
      .map((ref) => projectOf(config, ref))
      .filter(({ entry, repository }) => repository !== null && hostSharesRequests(entry.host));
    if (projects.length < 2) return;
    const read = projects.map(async (central) => {
      const opened = await openProject(central, this.#deps);
      return { ...opened, snapshot: await opened.source.read() };
    });
    // The listings start together, or each would leave in a request of its own.
    const allRead = Promise.allSettled(read);
    for (const [index, own] of read.entries()) {
      const fetched = allRead.then(async () => this.#withListing(await own));
      // Its plan meets the failure, if this process gets that job.
      fetched.catch(() => {});
      this.#entries.set(`${run.id} ${projects[index]?.ref.id}`, { at: context.clock.now(), fetched });
    }
  }

  take(run: Run, { id }: ProjectRef): Promise<Fetched> | undefined {
    this.#dropOld();
    const key = `${run.id} ${id}`;
    const { fetched } = this.#entries.get(key) ?? {};
    this.#entries.delete(key);
    this.#entries.set(key, { at: this.#deps.context.clock.now() });
    return fetched;
  }

  async #withListing(fetched: Fetched): Promise<Fetched> {
    const { config, env, context } = this.#deps;
    const { project, snapshot, notJoined } = fetched;
    const size = snapshot.files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const options = project.tracker;
    if (!options || !trackerSharesRequests(options) || notJoined || size === 0 || size > MOST_BYTES) return fetched;
    const tracker = await openTracker({ options, project: project.ref.id, people: config.people, env, context });
    return { ...fetched, listed: { tracker, ours: await tracker.listOurs() } };
  }

  /** The entries are in the order of their times. */
  #dropOld(): void {
    const now = this.#deps.context.clock.now();
    for (const [key, { at }] of this.#entries) {
      if (Math.abs(now - at) < FRESH_MS) return;
      this.#entries.delete(key);
    }
  }
}
