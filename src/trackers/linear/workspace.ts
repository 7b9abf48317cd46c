import type { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { listOf } from '../../model/words.js';
import type { LinearApi } from '../../services/linear/client.js';
import { allNodes } from '../../services/linear/paging.js';
import type { TrackerSetup } from '../descriptor.js';
import { scopeOf } from './ids.js';
import { labelFilter, TeamLabels } from './labels.js';
import { CREATE_MILESTONE } from './mutations.js';
import { NameIndex } from './name-index.js';
import type { LinearTrackerOptions } from './options.js';
import { MILESTONES, USERS, WORKSPACE } from './queries.js';
import { type Workflow, workflowOf } from './states.js';

type WorkspaceData = z.infer<typeof WORKSPACE.answer>;
type WorkspaceTeam = WorkspaceData['teams']['nodes'][number];
type WorkspaceUser = WorkspaceData['users']['nodes'][number];

export interface LinearAccount {
  handle: string;
  /** As given under `people`. */
  given: string;
  user: WorkspaceUser | undefined;
}

/** What the names in one project's configuration stand for in the workspace. */
export interface LinearWorkspace {
  options: LinearTrackerOptions;
  scope: string;
  viewer: WorkspaceData['viewer'];
  organization: WorkspaceData['organization'];
  team: { id: string; key: string };
  /** Of every team in sight, whose issues a text could mention. */
  teamKeys: readonly string[];
  workflow: Workflow;
  labels: TeamLabels;
  project: { id: string; name: string; milestones: NameIndex } | null;
  accounts: readonly LinearAccount[];
}

/** A full name is not unique, and so names nobody. */
const accountField = (given: string) => (/.@/.test(given) ? 'email' : 'displayName');
const accountName = (given: string) => given.trim().replace(/^@/, '').toLowerCase();

/** An empty `or` might match the whole workspace. */
const userFilter = (given: readonly string[]) => ({
  or: [{ isMe: { eq: true } }, ...given.map((each) => ({ [accountField(each)]: { eqIgnoreCase: accountName(each) } }))],
});

async function projectOf(api: LinearApi, name: string, team: WorkspaceTeam): Promise<LinearWorkspace['project']> {
  const [project, second] = team.projects?.nodes ?? [];
  if (!project) {
    const remedy = 'Create it, add the team to it, or correct tracker.project.';
    throw new ServiceError('not-found', `Linear team ${team.key} has no project named "${name}". ${remedy}`);
  }
  if (second) {
    throw new ServiceError('permanent', `Linear team ${team.key} has two projects named "${name}". Rename one.`);
  }
  const { id } = project;
  const page = async (after: string | null) => (await api.query(MILESTONES, { id, after })).project.projectMilestones;
  const milestones = new NameIndex(await allNodes(project.projectMilestones, page), {
    list: async () => allNodes(await page(null), page),
    make: async (title) =>
      (await api.mutateOne(CREATE_MILESTONE, { input: { name: title, projectId: id } })).projectMilestone.id,
  });
  return { id, name: project.name, milestones };
}

export async function loadWorkspace(
  api: LinearApi,
  { options, project, people, context }: TrackerSetup<LinearTrackerOptions>,
): Promise<LinearWorkspace> {
  const listed = Object.entries(people).flatMap(([handle, { linear }]) => (linear ? { handle, given: linear } : []));
  const users = userFilter(listed.map(({ given }) => given));
  const answer = await api.query(WORKSPACE, {
    team: options.team,
    project: options.project ?? '',
    hasProject: options.project !== undefined,
    labels: labelFilter(options),
    users,
  });
  const teamKeys = answer.allTeams.nodes.map(({ key }) => key);
  const [team] = answer.teams.nodes;
  if (!team) {
    const seen = `The key in ${options.apiKeyEnv} sees ${listOf(teamKeys, 12) || 'none'}.`;
    throw new ServiceError('not-found', `Linear has no team with the key ${options.team}. ${seen} Check tracker.team.`);
  }
  const found = await allNodes(answer.users, async (after) => (await api.query(USERS, { users, after })).users);
  const userOf = (given: string) =>
    found.find((user) => user[accountField(given)].toLowerCase() === accountName(given));
  return {
    options,
    scope: scopeOf(team.id, project),
    viewer: answer.viewer,
    organization: answer.organization,
    team: { id: team.id, key: team.key },
    teamKeys: [...new Set([team.key, ...teamKeys])],
    workflow: workflowOf(team, options.states),
    labels: new TeamLabels(api, options, answer, context.logger),
    project: options.project === undefined ? null : await projectOf(api, options.project, team),
    accounts: listed.map((account) => ({ ...account, user: userOf(account.given) })),
  };
}

/** Why someone under `people` cannot be assigned, if so. */
export function assignmentProblem({ handle, given, user }: LinearAccount): string | null {
  if (user?.active) return null;
  const why = user ? `the account ${given} is suspended` : `nobody there has the email or display name ${given}`;
  return `${handle} is not assigned in Linear, because ${why}. Correct it under people.`;
}
