import pLimit from 'p-limit';
import type { Config } from '../config/config.js';
import { dayIn } from '../model/day.js';
import { InputError, ServiceError } from '../model/errors.js';
import { emptyResult, type ProjectResult, type RunResult } from '../model/run.js';
import { createHandlers } from '../sync/create-handlers.js';
import { type ProjectRef, withOrigin } from '../sync/handlers.js';
import { retryOnThrottle } from '../sync/retry-on-throttle.js';
import type { CommandInput } from './flags.js';
import { startProgress } from './progress.js';
import { runOf, type Session, withSession } from './session.js';

/** Runs the plan jobs, and nothing that follows them. One project's failure is part of the result. */
export async function planIn({ entries, setup }: Session, flags: CommandInput): Promise<RunResult> {
  const { config, context } = setup;
  const work = createHandlers(setup);
  const run = runOf(flags);
  const { projects, lost } = await work.discover(entries.map(({ name }) => name));
  const progress = startProgress('Planning');
  const refusals: InputError[] = [];
  let done = 0;

  const planOne = async (ref: ProjectRef): Promise<ProjectResult[]> => {
    try {
      const planned = await retryOnThrottle(context.clock, () => work.plan(run, ref));
      return planned ? [withOrigin(planned.result, ref)] : [];
    } catch (error) {
      if (error instanceof InputError) refusals.push(error);
      else if (!(error instanceof ServiceError)) throw error;
      return [withOrigin({ ...emptyResult(ref.name), error: error.message }, ref)];
    } finally {
      progress.update(++done, projects.length);
    }
  };
  const limit = pLimit(config.runtime.concurrency);
  const results = await Promise.all(projects.map((ref) => limit(planOne, ref))).finally(() => progress.stop());
  const [refusal] = refusals;
  if (refusal && refusals.length === projects.length) throw refusal;
  return { today: run.today ?? dayIn(config.timezone, run.startedAt), projects: [...results.flat(), ...lost] };
}

/** What `sync` would do. It writes nothing. */
export function planProjects(config: Config, flags: CommandInput): Promise<RunResult> {
  return withSession(config, { ...flags, dryRun: true }, (session) => planIn(session, flags));
}
