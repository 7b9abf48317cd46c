import { dayIn } from '../../model/day.js';
import type { DebtHistory } from '../../model/history.js';
import type { ProjectResult } from '../../model/run.js';
import type { Environment } from '../../model/service.js';
import { buildReport } from '../../reports/debt/report.js';
import type { ReadProject, ReadRequest, Workspace } from '../workspace.js';
import { advance } from './advance.js';
import { gitHistoryOf } from './git-history.js';
import { askTrackers, NO_NEWS, type PlanEntry, resultOf } from './trackers.js';
import { closesOnRemovalIn, currentItems, deletionRule, isUnreadIn } from './versions.js';

export interface ReportRequest extends Pick<ReadRequest, 'paths' | 'today'> {
  env: Environment;
  /** Read the documents' git history, for the trend. */
  withHistory: boolean;
}

/** The project's past, up to its files as they are now. */
async function historyOf(project: ReadProject, result: ProjectResult, env: Environment): Promise<DebtHistory | null> {
  const past = await gitHistoryOf(project, result, env);
  if (!past) return null;
  const { snapshot, today } = project;
  return advance(past, {
    day: today,
    items: currentItems(result),
    isUnread: isUnreadIn(result),
    isPaidByDeletion: deletionRule(past, snapshot.files, closesOnRemovalIn(project)),
  });
}

/** The report, the findings in it, what it lacks (`gaps`), and whether one that was asked has failed. */
export async function gatherReport({ config, projects }: Workspace, request: ReportRequest, planEntry: PlanEntry) {
  // Named files need not be any project's, so they are reported as they stand.
  const { plans, gaps, failed } = request.paths?.length ? NO_NEWS : await askTrackers(projects, request.env, planEntry);
  const results = await Promise.all(projects.map((project) => resultOf(project, plans.get(project.name))));
  const today = projects[0]?.today ?? request.today ?? dayIn(config?.timezone ?? 'UTC', Date.now());
  const histories = new Map<string, DebtHistory | null>();
  for (const [index, result] of results.entries()) {
    const project = projects[index];
    if (project && request.withHistory) histories.set(result.name, await historyOf(project, result, request.env));
  }
  const report = buildReport({ today, projects: results }, { histories, gaps });
  return { report, findings: results.flatMap(({ findings }) => findings), gaps: report.gaps, failed };
}
