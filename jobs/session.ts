import type { Config } from '../src/config/config.js';
import { InputError } from '../src/model/errors.js';
import type { Environment, Logger } from '../src/model/service.js';
import type { HandlerDeps } from '../src/sync/create-handlers.js';
import { requireSecrets } from '../src/sync/credentials.js';
import type { Run } from '../src/sync/handlers.js';
import { type ProjectSelection, selectProjects } from '../src/sync/selection.js';
import { openRuntime, type Runtime } from './runtime.js';

export interface SessionRequest {
  config: Config;
  env: Environment;
  /** Names of entries, or `owner/name` for one repository. All projects, without it. */
  projects?: readonly string[] | undefined;
  /** Nothing is written, and a run only plans. */
  dryRun?: boolean | undefined;
  overrides?: Run['overrides'] | undefined;
  logger?: Logger | undefined;
}

/** What a command that reaches a tracker works with. */
export interface Session {
  selection: ProjectSelection;
  runtime: Runtime;
  deps: HandlerDeps;
}

function checkRename({ entries, file }: Config, { names }: ProjectSelection, renamedFrom: string | undefined): void {
  if (renamedFrom === undefined) return;
  if (names.length > 1) throw new InputError('--renamed-from needs --project, to say which project was renamed.');
  if (entries.some(({ name }) => name === renamedFrom)) {
    throw new InputError(`--renamed-from: ${file} still has a project "${renamedFrom}", and the issues are its own.`);
  }
}

/** Checks what can be checked without a request, ends the task if Redis fails, and always closes the runtime. */
export async function withSession<T>(request: SessionRequest, task: (session: Session) => Promise<T>): Promise<T> {
  const { config, env, logger, dryRun = false } = request;
  const selection = selectProjects(config, request.projects);
  requireSecrets(selection.entries, env);
  checkRename(config, selection, request.overrides?.renamedFrom);
  const { stateDir, runtime: options } = config;
  const runtime = await openRuntime({ env, stateDir, options, logger, readOnly: dryRun });
  const deps = { config, env, ledger: runtime.ledger, context: runtime.context, read: runtime.readers.read, dryRun };
  try {
    return await runtime.unlessRedisFails(task({ selection, runtime, deps }));
  } finally {
    await runtime.close();
  }
}
