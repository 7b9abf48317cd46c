import { InputError, ServiceError } from '../../src/model/errors.js';
import { projectsOf } from '../../src/sync/discover.js';
import type { SyncDeps } from '../../src/sync/plan/context.js';
import { type Project, projectOf } from '../../src/sync/project.js';
import type { ProjectSelection } from '../../src/sync/selection.js';

const LISTED_FOR_MS = 3_600_000;

/** The projects to watch. An organisation is listed once an hour, since that would cost more than a poll. */
export class WatchedProjects {
  readonly #deps: SyncDeps;
  readonly #selection: ProjectSelection;
  readonly #byEntry = new Map<string, { projects: Project[]; at: number }>();

  constructor(deps: SyncDeps, selection: ProjectSelection) {
    this.#deps = deps;
    this.#selection = selection;
  }

  /** An entry whose listing fails keeps the projects that it had. */
  async list(): Promise<{ projects: Project[]; problems: string[] }> {
    const { config, context } = this.#deps;
    const [now, problems] = [context.clock.now(), [] as string[]];
    for (const entry of this.#selection.entries) {
      if (Math.abs(now - (this.#byEntry.get(entry.name)?.at ?? 0)) < LISTED_FOR_MS) continue;
      try {
        const refs = await projectsOf(config, entry, this.#deps, this.#selection.names);
        this.#byEntry.set(entry.name, { projects: refs.map((ref) => projectOf(config, ref)), at: now });
      } catch (error) {
        if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
        problems.push(error.message);
      }
    }
    return { projects: [...this.#byEntry.values()].flatMap(({ projects }) => projects), problems };
  }

  listAgainSoon(): void {
    for (const listed of this.#byEntry.values()) listed.at = 0;
  }
}
