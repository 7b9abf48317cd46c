import { withSession } from '../../jobs/session.js';
import type { Config } from '../config/config.js';
import { InputError } from '../model/errors.js';
import { listOf } from '../model/words.js';
import { syncDepsOf } from '../sync/create-handlers.js';
import { type Detached, detachProject } from '../sync/detach.js';
import type { Project } from '../sync/project.js';
import { selectedProjects } from '../sync/workspace.js';
import type { PullOptions, Resolved } from './options.js';

/** Detaches one entry's projects, or one repository, while no run can touch them. `onDone` is called after each. */
export function detachRun(
  config: Config,
  { env, project: name, dryRun, onProgress = () => {} }: Resolved<PullOptions>,
  onDone: (project: Project, issues: Detached[]) => void,
): Promise<void> {
  const projects = name === undefined ? undefined : [name];
  return withSession({ config, env, projects, dryRun }, async ({ selection, runtime, deps }) => {
    if (selection.names.length > 1)
      throw new InputError(`Say with --project which to detach: ${listOf(selection.names)}.`);
    for (const project of await selectedProjects(config, selection, deps)) {
      const detach = () => detachProject(syncDepsOf(deps), project, onProgress);
      onDone(project, await (dryRun ? detach() : runtime.exclusively(project.ref.id, detach)));
    }
  });
}
