import { dayIn } from '../../model/day.js';
import type { Environment } from '../../model/service.js';
import { buildReport } from '../../reports/debt/report.js';
import type { PastDebt } from '../../reports/debt/trend.js';
import type { ReadRequest, Workspace } from '../workspace.js';
import { historyOf } from './history.js';
import { askTrackers, NO_NEWS, type PlanEntry, resultOf } from './trackers.js';

export interface ReportRequest extends Pick<ReadRequest, 'paths' | 'today'> {
  env: Environment;
  /** Read the documents' git history, for the trend. */
  withHistory: boolean;
}

/** The report, the findings in it, why a tracker was left out (`gaps`), and whether one that was asked has failed. */
export async function gatherReport({ config, projects }: Workspace, request: ReportRequest, planEntry: PlanEntry) {
  // Named files need not be any project's, so they are reported as they stand.
  const { plans, gaps, failed } = request.paths?.length ? NO_NEWS : await askTrackers(projects, request.env, planEntry);
  const results = await Promise.all(projects.map((project) => resultOf(project, plans.get(project.name))));
  const today = projects[0]?.today ?? request.today ?? dayIn(config?.timezone ?? 'UTC', Date.now());
  const histories = new Map<string, PastDebt[]>();
  for (const project of request.withHistory ? projects : []) histories.set(project.name, await historyOf(project));
  const report = buildReport({ today, projects: results }, { histories, gaps });
  return { report, findings: results.flatMap(({ findings }) => findings), gaps, failed };
}
