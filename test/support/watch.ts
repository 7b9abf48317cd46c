import { Runtime } from '../../jobs/runtime.js';
import { WatchBudget } from '../../jobs/watch/budget.js';
import { Watcher } from '../../jobs/watch/watcher.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { selectProjects } from '../../src/sync/selection.js';

/** A worker of the team's that watches, with each poll made by hand. The configuration must set `watchSeconds`. */
export function aWatch(team, { leases } = {}) {
  const { context: plain, ...setup } = team.setup();
  const { config, ledger } = setup;
  const [budget, warnings, runs] = [new WatchBudget(team.clock), [], []];
  const context = {
    ...plain,
    logger: { ...plain.logger, warn: (_fields, message) => warnings.push(message) },
    countRequest: (_service, _outcome, usage) => budget.count(usage),
  };
  const runtime = new Runtime({ ledger, context, options: config.runtime, leases });
  const deps = { ...setup, context };
  const handlers = budget.countingJobs(createHandlers(deps));
  const report = (run, result) => {
    runs.push(result);
    return handlers.report(run, result);
  };
  const seconds = config.runtime.watchSeconds;
  const options = { selection: selectProjects(config), seconds, today: null, budget };
  const watcher = new Watcher(runtime, { ...handlers, report }, deps, options);

  /** Lets one interval pass, polls, and waits for the run that this starts. */
  async function poll() {
    await team.clock.sleep(seconds * 1000);
    const before = team.sandbox.requests.length;
    await watcher.poll();
    await watcher.idle();
    const requests = team.sandbox.requests.slice(before);
    const projects = runs.splice(0).flatMap((result) => result.projects);
    return {
      requests,
      projects,
      mutations: requests.filter(({ mutation }) => mutation),
      synced: projects.map(({ name }) => name),
      did: projects.flatMap(({ changes }) =>
        changes.map(({ type, outcome }) => (outcome === 'applied' ? type : `${type} ${outcome}`)),
      ),
    };
  }
  return { watcher, runtime, warnings, poll };
}
