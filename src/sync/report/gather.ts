import { dayIn } from '../../model/day.js';
import { InputError, ServiceError } from '../../model/errors.js';
import type { DebtHistory } from '../../model/history.js';
import type { ProjectResult } from '../../model/run.js';
import type { Environment } from '../../model/service.js';
import { listOf } from '../../model/words.js';
import { buildReport } from '../../reports/debt/report.js';
import type { ReadProject, ReadRequest, Workspace } from '../workspace.js';
import { advance } from './advance.js';
import { gitHistoryOf } from './git-history.js';
import { askTrackers, NO_NEWS, type PlanEntry, resultOf } from './trackers.js';
import { closesOnRemovalIn, currentItems, deletionRule, isUnreadIn } from './versions.js';

export interface ReportRequest extends Pick<ReadRequest, 'paths' | 'today'> {
  env: Environment;
  /** Read the documents' past, for the trend. */
  withHistory: boolean;
  /** The histories that runs have stored for these projects. Asked only for those that git does not know in full. */
  readSnapshots?: ((names: string[]) => Promise<Map<string, { value: DebtHistory }>>) | undefined;
}

interface ReportedProject {
  project: ReadProject;
  result: ProjectResult;
}

const startOf = (history: DebtHistory | null | undefined): string => history?.counts[0]?.day ?? '~';

/** Each project's past, from git or from snapshots if they go back further, up to its files as they are now. */
async function historiesOf(reported: readonly ReportedProject[], { env, paths, readSnapshots }: ReportRequest) {
  const fromGit = new Map<string, DebtHistory | null>();
  for (const { project, result } of reported) fromGit.set(project.name, await gitHistoryOf(project, result, env));
  const lacking = [...fromGit].flatMap(([name, history]) => (history?.cutShort === null ? [] : name));
  const gaps: string[] = [];
  const snapshots = await (lacking.length > 0 && !paths?.length ? readSnapshots?.(lacking) : undefined)?.catch(
    (error: unknown) => {
      if (!(error instanceof InputError || error instanceof ServiceError)) throw error;
      gaps.push(`Daily snapshots are left out. ${error.message}`);
      return undefined;
    },
  );

  const histories = new Map<string, DebtHistory>();
  for (const { project, result } of reported) {
    const [git, stored] = [fromGit.get(project.name), snapshots?.get(project.name)?.value];
    const past = startOf(stored) < startOf(git) ? stored : git;
    if (!past) continue;
    const isPaidByDeletion = deletionRule(past, project.snapshot.files, closesOnRemovalIn(project));
    const now = { day: project.today, items: currentItems(result), isUnread: isUnreadIn(result), isPaidByDeletion };
    histories.set(project.name, advance(past, now));
  }
  return { histories, gaps };
}

/** The report, the findings in it, what it lacks (`gaps`), and whether a tracker that was asked has failed. */
export async function gatherReport({ config, projects }: Workspace, request: ReportRequest, planEntry: PlanEntry) {
  // Named files need not be any project's, so they are reported as they stand.
  const { plans, gaps, failed } = request.paths?.length ? NO_NEWS : await askTrackers(projects, request.env, planEntry);
  // As in the report that a run publishes, unless it is the one repository that was asked for.
  const hasJoined = ({ name }: ReadProject) =>
    projects.length === 1 || !plans.get(name)?.findings.some(({ rule }) => rule === 'onboarding');
  const waiting = projects.flatMap((project) => (hasJoined(project) ? [] : project.name));
  const leftOut = waiting.length > 0 ? [`Repositories that have not joined are left out: ${listOf(waiting)}.`] : [];
  const reported = await Promise.all(
    projects
      .filter(hasJoined)
      .map(async (project) => ({ project, result: await resultOf(project, plans.get(project.name)) })),
  );
  const results = reported.map(({ result }) => result);
  const today = projects[0]?.today ?? request.today ?? dayIn(config?.timezone ?? 'UTC', Date.now());
  const past = await historiesOf(request.withHistory ? reported : [], request);
  const report = buildReport(
    { today, projects: results },
    { histories: past.histories, gaps: [...gaps, ...leftOut, ...past.gaps] },
  );
  return { report, findings: results.flatMap(({ findings }) => findings), gaps: report.gaps, failed };
}
