import { z } from 'zod';
import type { Cache } from '../../model/cache.js';
import { DAY_MS } from '../../model/day.js';
import { chunksOf, type Some } from '../../model/group.js';
import type { Stamp } from '../../model/service.js';
import { LinearApi } from '../../services/linear/client.js';
import { credentialOf } from '../../services/linear/credential.js';
import type { TrackerSetup } from '../descriptor.js';
import { polledFilter } from './filters.js';
import { scopeOf } from './ids.js';
import type { LinearTrackerOptions } from './options.js';
import { TEAM_ID } from './queries.js';

const PROJECTS_PER_REQUEST = 100;

const latest = z.object({ nodes: z.array(z.object({ id: z.string(), updatedAt: z.string() })) });
const answer = z.record(z.string(), latest);

/** The issue that was updated last, under each of `count` filters. */
export function latestIssues(count: number) {
  const names = Array.from({ length: count }, (_, at) => `p${at}`);
  const fields = names.map(
    (name) =>
      `${name}: issues(first: 1, orderBy: updatedAt, includeArchived: true, filter: $${name}) { nodes { id updatedAt } }`,
  );
  return {
    document: `query Poll(${names.map((name) => `$${name}: IssueFilter!`).join(', ')}) { ${fields.join(' ')} }`,
    answer,
  };
}

async function teamIdOf(api: LinearApi, team: string, cache: Cache, key: string): Promise<string> {
  const kept = await cache.get<string>(key);
  if (kept !== undefined) return kept;
  const [found] = (await api.query(TEAM_ID, { team })).teams.nodes;
  await cache.set(key, found?.id ?? '');
  return found?.id ?? '';
}

export async function pollIssues(setups: Some<TrackerSetup<LinearTrackerOptions>>): Promise<Stamp[]> {
  const [{ options: connection, env, context }] = setups;
  const api = new LinearApi(connection, env, context);
  const today = `${credentialOf(connection, env)} ${Math.floor(context.clock.now() / DAY_MS)}`;
  const teamIds = new Map<string, string>();
  for (const team of new Set(setups.map(({ options }) => options.team))) {
    teamIds.set(team, await teamIdOf(api, team, context.cache, `team ${team} ${today}`));
  }
  const found = setups.flatMap((setup) => {
    const teamId = teamIds.get(setup.options.team);
    return teamId ? { setup, filter: polledFilter(teamId, scopeOf(teamId, setup.project), setup.options) } : [];
  });
  const stamps = new Map<object, string>();
  for (const some of chunksOf(found, PROJECTS_PER_REQUEST)) {
    const filters = Object.fromEntries(some.map(({ filter }, at) => [`p${at}`, filter]));
    const answers = await api.query(latestIssues(some.length), filters);
    for (const [at, { setup }] of some.entries()) stamps.set(setup, JSON.stringify(answers[`p${at}`]?.nodes));
  }
  return setups.map((setup) => stamps.get(setup) ?? null);
}
