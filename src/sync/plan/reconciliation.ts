import { runFinding } from '../../model/finding.js';
import { markerOf } from '../../model/issue.js';
import { isFromFastClock } from '../../model/service.js';
import type { Revision } from '../../model/source.js';
import type { Tracker, TrackerProfile } from '../../model/tracker.js';
import type { PlanInput } from '../../reconcile/input.js';
import { sortArrivals } from '../../reconcile/new-items.js';
import { type Plan, plan } from '../../reconcile/plan.js';
import { findFormerName } from '../../reconcile/renamed.js';
import { ProjectState } from '../../state/project-state.js';
import type { TrackerOptions } from '../../trackers/options.js';
import { openTracker } from '../../trackers/registry.js';
import { documentOptions } from '../project.js';
import { brake } from './brakes.js';
import { type ProjectContext, requireDocuments, withoutBlanks } from './context.js';
import { type Survey, survey } from './fetch.js';
import { linkUpdates } from './known-issues.js';

export interface Reconciliation {
  /** With the brakes applied. */
  plan: Plan;
  tracker: Tracker;
  memory: ProjectState;
}

function howToPull({ project }: ProjectContext): string {
  if (project.entry.writeBack) return 'merge the write-back pull request or edit the document';
  return `run "debtsync pull"${project.repository === null ? '' : ' in a checkout'}`;
}

/** A commit from a clock that runs fast would make every later one look stale. */
function revisionOf({ snapshot: { revision }, context }: ProjectContext): Revision | null {
  const now = new Date(context.clock.now()).toISOString();
  return revision && revision.committedAt > now ? { ...revision, committedAt: now } : revision;
}

function situationOf(setting: ProjectContext, { places }: TrackerProfile): PlanInput {
  const { project, config, run, today, snapshot } = setting;
  const { entry } = project;
  const optionsFor = documentOptions(project);
  return {
    project: project.ref.id,
    today,
    timezone: entry.timezone,
    people: config.people,
    places,
    documents: withoutBlanks(setting),
    revision: revisionOf(setting),
    webUrl: snapshot.webUrl,
    issues: [],
    onRemoved: (path) => optionsFor(path).onRemoved,
    minPriority: entry.minPriority ?? null,
    howToPull: howToPull(setting),
    namesakesBlock: entry.findings.rules['same-title'] !== 'off',
    overrides: run.overrides,
  };
}

/** Compares a project's documents with its tracker. It writes nothing to the tracker. */
export async function reconcile(setting: ProjectContext, options: TrackerOptions): Promise<Reconciliation> {
  const { project, config, run, env, context } = setting;
  const { people } = config;
  const { id } = project.ref;
  const tracker = await openTracker({ options, project: id, people, env, context });
  const profile = await tracker.describe();
  const input = situationOf(setting, profile);

  const memory = ProjectState.of(setting.ledger, project.ref, options);
  await memory.takeOver({ run: run.id, project: id, tracker: options, people });
  const creates = await memory.creates.all();
  const links = await memory.links.all();

  const toCreate = ({ matching, issues }: Survey) => sortArrivals(matching, { ...input, issues }).toCreate;
  const isConfigured = (name: string) =>
    config.entries.some((entry) => (entry.organization ? name.startsWith('repository:') : name === entry.name));
  const namesakeIn = (found: Survey) =>
    findFormerName(
      toCreate(found).map(({ identity }) => identity),
      found.issues,
      isConfigured,
    );
  const { renamedFrom } = run.overrides;
  // Of an organisation's many repositories, only the one whose items they are may take the issues over.
  const formerName = (found: Survey) =>
    !project.entry.organization || namesakeIn(found)?.project === renamedFrom ? (renamedFrom ?? null) : null;
  const lagMs = config.runtime.jobs.listingLagSeconds * 1000;
  const found = await survey({
    project: id,
    documents: input.documents,
    tracker,
    links,
    creates,
    clock: context.clock,
    lagMs,
    toCreate,
    formerName: renamedFrom === undefined ? undefined : formerName,
  });
  if (!found.issues.some((issue) => markerOf(issue)?.project === id)) requireDocuments(setting);

  const unbraked = plan(found.matching, { ...input, issues: found.issues });
  const braked = await brake(unbraked, setting, profile, namesakeIn(found));
  await memory.links.write(linkUpdates(id, links, found, braked));
  const settled = [...creates].filter(
    ([, each]) =>
      each.issue ||
      each.startedAt + lagMs <= context.clock.now() ||
      isFromFastClock(each.startedAt, context.clock.now()),
  );
  await memory.creates.forget(settled.map(([key]) => key));
  const limitations = profile.limitations.map((text) => runFinding('tracker-limited', {}, text, text));
  return { plan: { ...braked, findings: [...braked.findings, ...limitations] }, tracker, memory };
}
