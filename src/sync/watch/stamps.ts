import type { Config } from '../../config/config.js';
import { InputError, ServiceError } from '../../model/errors.js';
import { groupBy } from '../../model/group.js';
import type { Stamp } from '../../model/service.js';
import { hashOfFiles } from '../../model/source.js';
import { openHost } from '../../sources/registry.js';
import type { Watched, WatchedPart } from '../../state/watch-store.js';
import { credentialOf, pollTrackers } from '../../trackers/registry.js';
import { localSourceOf, type Project, type Services } from '../project.js';

/** One question to one service, with an answer for each of its projects in order. */
interface Question {
  part: WatchedPart;
  ids: string[];
  ask: () => Promise<Stamp[]>;
}

function aboutDocuments(all: readonly Project[], services: Services): Question[] {
  const byHost = groupBy(all, ({ ref, entry, repository }) => JSON.stringify(repository === null ? ref : entry.host));
  return [...byHost.values()].map((projects) => ({
    part: 'documents',
    ids: projects.map(({ ref }) => ref.id),
    async ask() {
      const [{ entry, root, repository }] = projects;
      if (repository === null) return [hashOfFiles(await localSourceOf(entry, root, services.env).read())];
      const branches = projects.map((each) => ({
        repository: each.repository ?? '',
        branch: each.entry.branch ?? null,
      }));
      return (await openHost(entry.host, services)).poll(branches);
    },
  }));
}

function aboutIssues(all: readonly Project[], { config, env, context }: Services & { config: Config }, since: number) {
  const setups = all.flatMap(({ ref, tracker: options }) =>
    options ? { options, project: ref.id, people: config.people, env, context } : [],
  );
  return [...groupBy(setups, ({ options }) => credentialOf(options, env)).values()].map(
    (group): Question => ({
      part: 'issues',
      ids: group.map(({ project }) => project),
      ask: () => pollTrackers(group, since),
    }),
  );
}

/**
 * Asks each service once about all its projects. One that fails does not hold up the others: its projects are left out
 * of `stamps`, which is by project id. Changes from before `since` may go unnoticed.
 */
export async function readStamps(projects: readonly Project[], deps: Services & { config: Config }, since: number) {
  const stamps = new Map(projects.map(({ ref }): [string, Watched['stamps']] => [ref.id, {}]));
  const problems: string[] = [];
  const take = async ({ part, ids, ask }: Question) => {
    try {
      for (const [at, stamp] of (await ask()).entries()) {
        const own = stamps.get(ids[at] ?? '');
        if (own && stamp !== null) own[part] = stamp;
      }
    } catch (error) {
      if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
      problems.push(error.message);
      for (const id of ids) stamps.delete(id);
    }
  };
  await Promise.all([...aboutDocuments(projects, deps), ...aboutIssues(projects, deps, since)].map(take));
  return { stamps, problems };
}
