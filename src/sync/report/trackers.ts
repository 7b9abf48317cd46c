import type { Entry } from '../../config/config.js';
import { InputError, ServiceError } from '../../model/errors.js';
import { RUN_RULES } from '../../model/finding.js';
import { emptyResult, type ProjectResult, type RunResult, unreadPaths } from '../../model/run.js';
import type { Environment } from '../../model/service.js';
import { credentialOf } from '../../trackers/registry.js';
import { inspectDocuments } from '../inspect.js';
import type { ReadProject } from '../workspace.js';

/** Plans one entry's projects, and writes nothing. */
export type PlanEntry = (entry: Entry) => Promise<RunResult>;

export interface TrackerNews {
  /** By project name. */
  plans: Map<string, ProjectResult>;
  /** Why the report has to do without a tracker, a sentence for each cause. */
  gaps: string[];
  /** A tracker was asked and did not answer. Having no token is no failure. */
  failed: boolean;
}

export const NO_NEWS: TrackerNews = { plans: new Map(), gaps: [], failed: false };

function missingSecret({ tracker }: Entry, env: Environment): string | null {
  try {
    if (tracker) credentialOf(tracker, env);
    return null;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

async function tryToPlan(entry: Entry, planEntry: PlanEntry): Promise<ProjectResult[]> {
  try {
    return (await planEntry(entry)).projects;
  } catch (error) {
    if (error instanceof InputError || error instanceof ServiceError)
      return [{ ...emptyResult(entry.name), error: error.message }];
    throw error;
  }
}

/** Plans each project whose tracker's secret is set. Nothing is written. */
export async function askTrackers(
  projects: readonly ReadProject[],
  env: Environment,
  planEntry: PlanEntry,
): Promise<TrackerNews> {
  const plans = new Map<string, ProjectResult>();
  const gaps = new Set<string>();
  let failed = false;
  const entries = new Map(projects.flatMap(({ entry }) => (entry?.tracker ? [[entry.name, entry] as const] : [])));
  for (const entry of entries.values()) {
    const missing = missingSecret(entry, env);
    if (missing) gaps.add(`Issues are left out. ${missing}`);
    for (const plan of missing ? [] : await tryToPlan(entry, planEntry)) {
      if (plan.error === null) plans.set(plan.name, plan);
      else gaps.add(`The issues of ${plan.name} are left out. ${plan.error}`);
      failed ||= plan.error !== null;
    }
  }
  return { plans, gaps: [...gaps], failed };
}

/** The documents as they were read here, with the issues, dates and disagreements that the plan found for them. */
export async function resultOf(project: ReadProject, plan = emptyResult(project.name)): Promise<ProjectResult> {
  const issues = new Map(plan.items.map(({ key, issue }) => [key, issue]));
  const items = project.documents.flatMap((document) => document.items);
  // A brake is about the next sync, not about the debt.
  const disagreements = plan.findings.filter(({ rule }) => rule in RUN_RULES && rule !== 'brake');
  return {
    ...emptyResult(project.name),
    items: items.map((item) => ({ ...item, issue: issues.get(item.key) ?? item.issue })),
    findings: [...(await inspectDocuments({ ...project, tracked: plan.tracked })), ...disagreements],
    tracked: plan.tracked,
    unsure: project.options.unsure,
    unread: unreadPaths(project.documents, project.snapshot),
    webUrl: project.snapshot.webUrl,
  };
}
