import { randomUUID } from 'node:crypto';
import { openRuntime, type Runtime } from '../../jobs/runtime.js';
import { type Config, type Entry, selectEntries } from '../config/config.js';
import { InputError } from '../model/errors.js';
import type { HandlerDeps } from '../sync/create-handlers.js';
import { requireSecrets } from '../sync/credentials.js';
import { overridesSchema, type Run } from '../sync/handlers.js';
import type { CommandInput } from './flags.js';

/** What a command that reaches a tracker works with. */
export interface Session {
  entries: Entry[];
  runtime: Runtime;
  setup: HandlerDeps;
}

/** Checks what can be checked without a request, and closes the runtime however `task` ends. */
export async function withSession<Result>(
  config: Config,
  flags: CommandInput,
  task: (session: Session) => Promise<Result>,
): Promise<Result> {
  const entries = selectEntries(config, flags.project);
  const { env } = process;
  const dryRun = flags.dryRun ?? false;
  requireSecrets(entries, env);
  checkRename(config, entries, flags);
  const runtime = await openRuntime({ env, stateDir: config.stateDir, options: config.runtime, readOnly: dryRun });
  try {
    return await task({
      entries,
      runtime,
      setup: { config, env, ledger: runtime.ledger, context: runtime.context, dryRun },
    });
  } finally {
    await runtime.close();
  }
}

function checkRename(config: Config, entries: readonly Entry[], { renamedFrom }: CommandInput): void {
  if (renamedFrom === undefined) return;
  if (entries.length > 1) throw new InputError('--renamed-from needs --project, to say which project was renamed.');
  if (config.entries.some(({ name }) => name === renamedFrom)) {
    throw new InputError(
      `--renamed-from: ${config.file} still has a project "${renamedFrom}", and the issues are its own.`,
    );
  }
}

export const runOf = (flags: CommandInput): Run => ({
  id: randomUUID(),
  startedAt: Date.now(),
  today: flags.today ?? null,
  overrides: overridesSchema.parse(flags),
});
