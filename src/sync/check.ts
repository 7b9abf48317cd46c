import { readWithPlans } from '../documents/read.js';
import { withSeverities } from '../findings/severities.js';
import type { Document } from '../model/document.js';
import { InputError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import { successorsOf } from '../reconcile/matching/successors.js';
import type { Base } from '../sources/local/base.js';
import { LocalSource } from '../sources/local/source.js';
import { inspectDocuments } from './inspect.js';
import { ownConfigFindings } from './open-project.js';
import type { ReadProject, Workspace } from './workspace.js';

export interface CheckedProject {
  project: ReadProject;
  findings: Finding[];
  /** How many more findings there are, which the base has too. */
  known: number;
}

const itemsOf = (documents: readonly Document[]) => documents.flatMap(({ items }) => items);

/**
 * Those of the project's findings that the base does not have. The base is judged on the same day, with the same
 * options and tags, so a date that has passed or a rule that was tightened does not count against the change.
 */
async function introducedSince(base: Base, project: ReadProject, findings: Finding[]): Promise<Finding[]> {
  // With today's plans, a row has the same criteria on both sides.
  const { documents } = await readWithPlans(base.snapshot.files, project.optionsFor, project.source);
  const source = { tags: () => project.source.tags(), existing: base.existing };
  const older = await inspectDocuments({ ...project, snapshot: base.snapshot, documents, source, tracked: {} });

  const successors = successorsOf(itemsOf(documents), itemsOf(project.documents));
  const identity = ({ rule, item, path, subject }: Finding) => JSON.stringify([rule, item ?? path, subject]);
  const carriedOver = older.flatMap((finding) => {
    const item = finding.item && successors.get(finding.item);
    const subject = finding.subject && (successors.get(finding.subject) ?? finding.subject);
    return item === undefined ? [] : { ...finding, item, subject };
  });
  // Each older finding excuses only one, so a second of the same kind is new.
  const known = groupBy(carriedOver, identity);
  return findings.filter((finding) => known.get(identity(finding))?.pop() === undefined);
}

async function checkProject(project: ReadProject, ref: string | undefined): Promise<CheckedProject> {
  const all = await inspectDocuments({ ...project, tracked: {} });
  const own = withSeverities(ownConfigFindings(project), project.options);
  if (ref === undefined) return { project, findings: [...own, ...all], known: 0 };
  const { source } = project;
  // No change to this checkout can touch the documents of another repository.
  const findings = source instanceof LocalSource ? await introducedSince(await source.base(ref), project, all) : [];
  return { project, findings: [...own, ...findings], known: all.length - findings.length };
}

/** The findings that need no tracker. With `base`, only those that the change since that git ref introduced. */
export async function checkWorkspace({ projects }: Workspace, base?: string): Promise<CheckedProject[]> {
  if (base !== undefined && !projects.some(({ source }) => source instanceof LocalSource)) {
    throw new InputError('--base needs a checkout of the documents, and these are read from GitHub. Run it in one.');
  }
  return Promise.all(projects.map((project) => checkProject(project, base)));
}

export const checkJson = (checked: readonly CheckedProject[]) => ({
  version: 1 as const,
  findings: checked.flatMap(({ project, findings }) => findings.map((each) => ({ ...each, project: project.name }))),
});
