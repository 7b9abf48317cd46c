import { completeTracker, locationOf } from '../trackers/registry.js';
import type { Problem } from './problems.js';
import type { ConfigFile, ProjectEntry } from './schema.js';

/** Each of a project's document patterns, with where it is read and where its issues go. */
function routesOf({ repository, organization, documents, tracker }: ProjectEntry): string[] {
  if (!tracker || organization) return [];
  const address = locationOf(completeTracker(tracker, repository));
  const patterns = documents.map((document) => (typeof document === 'string' ? document : document.path));
  return patterns.filter((each) => !each.startsWith('!')).map((each) => `${repository} ${each} ${address}`);
}

function inProject(project: ProjectEntry, at: number, projects: readonly ProjectEntry[]): Problem[] {
  const { name, repository, organization, tracker, writeBack } = project;
  const earlier = projects.slice(0, at);
  const isRemote = Boolean(repository ?? organization);
  const routes = routesOf(project);
  const rival = earlier.find((other) => routesOf(other).some((route) => routes.includes(route)));
  const checks: [unknown, string[], string][] = [
    [earlier.some((other) => other.name === name), ['name'], 'is also the name of an earlier project.'],
    [repository && organization, ['organization'], 'cannot be combined with repository. Keep one of them.'],
    [
      organization && earlier.some((other) => JSON.stringify(other.organization) === JSON.stringify(organization)),
      ['organization'],
      'selects the same repositories as an earlier project, and each belongs to the first that selects it.',
    ],
    [rival, ['documents'], `are also those of ${rival?.name}, in the same tracker. Each item would get two issues.`],
    [tracker && !isRemote && !locationOf(completeTracker(tracker, null)), ['tracker', 'repository'], 'is missing.'],
    [
      writeBack && !isRemote,
      ['writeBack'],
      'needs documents that are read from a repository. For local files, run "debtsync pull".',
    ],
  ];
  return checks.flatMap(([fails, path, message]) => (fails ? { path: ['projects', at, ...path], message } : []));
}

/** What no single option shows. */
export const contradictionsIn = ({ projects }: ConfigFile): Problem[] => projects.flatMap(inProject);
