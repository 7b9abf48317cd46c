import { posix } from 'node:path';
import type { Document } from '../model/document.js';
import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { Home, Identity } from '../model/marker.js';
import { isFromElsewhere, isSameRepository, locate, locationOf } from './home.js';
import { plainTitle } from './matching/words.js';

/** What a project knows of itself, to tell its issues from those of others in the same tracker. */
export interface Owner {
  project: string;
  /** A name that it had before, which a person has vouched for. */
  formerName: string | null;
  home: Home | null;
  /** The project that an issue goes to: see `projectOfIssue`. */
  projectOf: (issue: Issue) => string | undefined;
  documents: readonly Document[];
}

/** A project of an organisation goes by its repository's permanent id. */
export const isOrganizationProject = (project: string): boolean => project.startsWith('repository:');

/** An entry that names a repository, which no organisation entry then syncs. */
export interface RepositoryEntry {
  name: string;
  /** As a marker has it. */
  repository: string;
  selects: (path: string) => boolean;
}

/**
 * The project that the marker names. Once a repository of an organisation has entries of its own, each issue goes to the
 * first that reads its document, or else to the first of all.
 */
export function projectOfIssue(issue: Issue, entries: readonly RepositoryEntry[]): string | undefined {
  const project = markerOf(issue)?.project;
  const location = project !== undefined && entries.length > 0 && isOrganizationProject(project) && locationOf(issue);
  if (!location) return project;
  const heirs = entries.filter(({ repository }) => repository === location.repository);
  return (heirs.find(({ selects }) => selects(location.path)) ?? heirs[0])?.name ?? project;
}

/** The issues that bear the project's name, and were synced from another repository or folder. */
function fromElsewhere(issues: readonly Issue[], { project, home }: Owner): Issue[] {
  if (isOrganizationProject(project)) return [];
  return issues.filter((issue) => markerOf(issue)?.project === project && isFromElsewhere(issue, home));
}

/** The files of this repository whose existence `ownIssues` needs to know. */
export function pathsInQuestion(issues: readonly Issue[], owner: Owner): string[] {
  const locations = fromElsewhere(issues, owner).flatMap((issue) => locationOf(issue) ?? []);
  return [...new Set(locations.flatMap((each) => (owner.home && isSameRepository(each, owner.home) ? each.path : [])))];
}

const nameOf = ({ path, title }: Pick<Identity, 'path' | 'title'>): string =>
  `${posix.basename(path)}\n${plainTitle(title)}`;

/**
 * Of the issues from elsewhere, those that are this project's from before a move: their document is one of ours, or
 * their folder or repository was renamed, which shows in most of their items now being here with no issue.
 */
function movedHere(elsewhere: Issue[], here: Issue[], { home, documents }: Owner, existing: ReadonlySet<string>) {
  if (!home || elsewhere.length === 0) return [];
  const paths = new Set(documents.map(({ path }) => locate(home, path).path));
  const namesIn = (issues: Issue[]) => issues.flatMap((issue) => markerOf(issue) ?? []).map(nameOf);
  const unsynced = new Set(documents.flatMap(({ items }) => items.map(nameOf)));
  for (const name of namesIn(here)) unsynced.delete(name);

  const groups = groupBy(elsewhere, (issue) => {
    const location = locationOf(issue);
    if (!location || !isSameRepository(location, home)) return `repository ${location?.repository}`;
    if (paths.has(location.path)) return 'ours';
    return existing.has(location.path)
      ? 'theirs'
      : `folder ${location.path.slice(0, -(markerOf(issue)?.path.length ?? 0))}`;
  });
  return [...groups].flatMap(([group, issues]) => {
    if (group === 'ours' || group === 'theirs') return group === 'ours' ? issues : [];
    const open = issues.filter(({ closure }) => closure === null);
    const names = namesIn(open.length > 0 ? open : issues);
    return names.filter((name) => unsynced.has(name)).length * 2 >= names.length ? issues : [];
  });
}

/** The marked issues that are this project's, whatever its configuration has done. */
export function ownIssues(issues: readonly Issue[], owner: Owner, existing: ReadonlySet<string>): Issue[] {
  const { project, formerName, projectOf } = owner;
  const elsewhere = new Set(fromElsewhere(issues, owner));
  const here = issues.filter((issue) => {
    const name = markerOf(issue)?.project;
    if (name === undefined || elsewhere.has(issue)) return false;
    return name === formerName || projectOf(issue) === project;
  });
  const own = new Set([...here, ...movedHere([...elsewhere], here, owner, existing)]);
  return issues.filter((issue) => own.has(issue));
}
