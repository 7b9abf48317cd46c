import type { Config } from '../config/config.js';
import { ConfigError } from '../config/config-error.js';
import { InputError, ServiceError } from '../model/errors.js';
import type { Ledger } from '../model/ledger.js';
import { hashOf } from '../model/marker.js';
import { emptyResult, isComplete } from '../model/run.js';
import type { Tracker } from '../model/tracker.js';
import type { Step } from '../reconcile/step.js';
import { ChangeLog } from '../state/change-log.js';
import { ScratchLedger } from '../state/ledgers/scratch.js';
import type { ProjectState } from '../state/project-state.js';
import { watchStoreIn } from '../state/watch-store.js';
import { credentialOf, openTracker, reachedAs } from '../trackers/registry.js';
import { type ApplyJobDeps, applyBatch } from './apply/job.js';
import { batchesOf } from './apply/payload.js';
import { trackersByCredential } from './credentials.js';
import { errorOnDashboard, planDashboard } from './dashboard/plan.js';
import { writeDashboard } from './dashboard/write.js';
import { sendDigests } from './digest.js';
import { projectsOf } from './discover.js';
import { type Batch, type JobHandlers, type Run, sendsDigest } from './handlers.js';
import { KnownRepositories } from './known-repositories.js';
import { onboard } from './onboarding/onboard.js';
import { openProject } from './open-project.js';
import { readProject, type SyncDeps } from './plan/context.js';
import { planProject } from './plan/job.js';
import { ReadAhead } from './plan/read-ahead.js';
import { RunLimit } from './plan/run-limit.js';
import { mayLackDocuments, type Project, projectOf, type Services } from './project.js';
import { withCache } from './reading/cached.js';
import { type Reader, readHere } from './reading/request.js';
import { planUndoJob } from './undo.js';
import { isWatched, NOTHING_SEEN, seenIn } from './watch/fingerprint.js';
import { notingWrites } from './watch/own-writes.js';

export interface HandlerDeps extends Services {
  config: Config;
  ledger: Ledger;
  /** By default documents are read on this thread. */
  read?: Reader;
  /** Plan only: nothing is written anywhere. */
  dryRun?: boolean;
}

interface Queued {
  steps: readonly Step[];
  tracker: Tracker;
  state: ProjectState;
  undoes?: string;
}

export function syncDepsOf({ dryRun = false, read = readHere, ...setup }: HandlerDeps): SyncDeps {
  const ledger = dryRun ? new ScratchLedger(setup.ledger) : setup.ledger;
  return {
    ...setup,
    ledger,
    dryRun,
    read: withCache(read, setup.context.cache),
    runLimit: new RunLimit(ledger),
    onboardingLimit: new RunLimit(ledger, 'onboarding-claims'),
  };
}

function scopeOf({ entries, root, people, channels, limits }: Config, credentials: readonly string[]): string {
  const readsDisk = entries.some(({ repository, organization }) => !repository && !organization);
  return hashOf(JSON.stringify([entries, people, channels, limits, readsDisk && root, credentials]));
}

/** What the jobs do for the projects of one configuration. */
export function createHandlers(setup: HandlerDeps): JobHandlers {
  const deps = syncDepsOf(setup);
  const { config, env, context, ledger } = deps;
  const reachable = trackersByCredential(config, env);
  const credentials = [...reachable.keys()];
  /** By the key of the project's state. An apply job that gets the plan's own tracker does not have to describe it again. */
  const trackers = new Map<string, { run: string; tracker: Tracker }>();

  const readAhead = new ReadAhead(deps);

  const trackerFor: ApplyJobDeps['trackerFor'] = async (
    key,
    { run, project, people, tracker: planned },
    credential,
  ) => {
    const kept = trackers.get(key);
    const options = reachedAs(planned, reachable.get(credential));
    const tracker = kept?.run === run ? kept.tracker : await openTracker({ options, project, people, env, context });
    trackers.set(key, { run, tracker });
    return isWatched(deps) ? notingWrites(tracker, project, ledger) : tracker;
  };

  /** The apply jobs for a project's steps. */
  function queue(run: Run, { ref, tracker: options }: Project, { steps, tracker, state, undoes }: Queued): Batch[] {
    if (!options || deps.dryRun) return [];
    const about = { memory: state.key, undoes, project: { id: ref.id, name: ref.name, entry: ref.entry } };
    const batches = batchesOf(steps, tracker.batchSize, about, credentialOf(options, env));
    if (batches.length > 0) trackers.set(state.key, { run: run.id, tracker });
    return batches;
  }

  return {
    scope: scopeOf(config, credentials),
    credentials,
    entries: config.entries.map(({ name, schedule, timezone }) => ({ name, schedule, timezone })),

    async discover(names) {
      const found: Awaited<ReturnType<JobHandlers['discover']>> = { projects: [], lost: [] };
      for (const entry of config.entries.filter(({ name }) => names.includes(name))) {
        try {
          const projects = await projectsOf(config, entry, deps);
          found.projects.push(...projects);
          if (!entry.organization) continue;
          found.lost.push(...(await new KnownRepositories(ledger, entry).missing(projects, context.clock.now())));
          if (projects.length === 0) throw new InputError(`No repository of ${entry.organization.name} is selected.`);
        } catch (error) {
          if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
          found.lost.push({ ...emptyResult(entry.name), organizationEntry: entry.name, error: error.message });
        }
      }
      return found;
    },

    async plan(run, ref, following) {
      const central = projectOf(config, ref);
      if (run.undoes !== undefined) {
        const undo = await planUndoJob(deps, run, run.undoes, central);
        return undo && { result: undo.result, batches: queue(run, central, undo) };
      }
      if (following) readAhead.start(run, [ref, ...following]);
      const ahead = following && readAhead.take(run, ref);
      const opened = await (ahead ?? openProject(central, deps)).catch((error: unknown) => {
        if (error instanceof ConfigError) return error;
        throw error;
      });
      if (opened instanceof ConfigError) return errorOnDashboard(deps, run, central, opened);
      const { project, source, notJoined } = opened;
      const onboarding = notJoined ? await onboard(deps, run, project, notJoined) : 'synced';
      if (onboarding !== 'synced') return onboarding && { result: onboarding, batches: [] };
      const asRead = await readProject(deps, run, project, source, await ahead);
      const known = project.entry.organization && new KnownRepositories(ledger, project.entry);
      const isBare = asRead.documents.length === 0;
      if (known && isBare && mayLackDocuments(project) && !(await known.has(ref))) return null;
      const { result, reconciliation } = await planProject(asRead);
      // A repository that has lost its documents is watched for as long as it has open issues.
      await (isBare && isComplete(result) ? known?.dismiss(ref) : known?.enrol(ref));
      if (isWatched(deps) && run.overrides.item === undefined) {
        // An undo puts the other changes off, so the next poll must find the project changed.
        const seen = reconciliation?.undoes ? NOTHING_SEEN : (reconciliation?.seen ?? seenIn(asRead, null));
        await watchStoreIn(ledger).seen.write([[ref.id, seen]]);
      }
      if (!reconciliation) return { result, batches: [] };
      const { plan, dashboard, plansAgain = false, tracker, state } = reconciliation;
      const batches = queue(run, project, { ...reconciliation, ...plan });
      const isWhole = !plansAgain && plan.staleness === null && run.overrides.item === undefined;
      const last = dashboard ? await planDashboard(dashboard, result, isWhole) : { result, batches: [] };
      if (last.batches.length > 0) trackers.set(state.key, { run: run.id, tracker });
      return { result: last.result, batches: [...batches, ...last.batches], plansAgain };
    },

    apply: (run, batch) => (batch.dashboard ? writeDashboard : applyBatch)(run, batch, { ledger, context, trackerFor }),

    async report(run, result) {
      for (const [key, kept] of trackers) if (kept.run === run.id) trackers.delete(key);
      if (deps.dryRun) return [];
      await new ChangeLog(ledger).prune(run.id, context.clock.now(), config.runtime.history);
      if (!sendsDigest(run)) return [];
      const { channels, people } = config;
      return sendDigests({
        runId: run.id,
        startedAt: run.startedAt,
        result,
        channels,
        people,
        reportUrl: config.runtime.report.url,
        ledger,
        env,
        context,
      });
    },
  };
}
