import { readWithPlans } from '../documents/read.js';
import { type DebtChange, debtChangeOf } from '../findings/debt-change.js';
import { withSeverities } from '../findings/severities.js';
import type { Document } from '../model/document.js';
import { InputError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import type { Item } from '../model/item.js';
import { awaitsAnswer } from '../model/run.js';
import { successorsOf } from '../reconcile/matching/successors.js';
import type { Base } from '../sources/local/base.js';
import { LocalSource } from '../sources/local/source.js';
import { closedItemsOf } from './closed-items.js';
import { inspectDocuments } from './inspect.js';
import { ownConfigFindings } from './open-project.js';
import type { Services } from './project.js';
import type { ReadProject, Workspace } from './workspace.js';

export interface CheckedProject {
  project: ReadProject;
  findings: Finding[];
  /** How many more findings there are, which the base has too. */
  known: number;
  /** With a base. Its notes are those whose rule has no configured severity: they are shown, and never count as findings. */
  change?: DebtChange;
}

/** The documents before the change, and the key that each of their items has now. */
interface Earlier {
  base: Base;
  documents: Document[];
  successors: Map<string, string>;
}

const itemsOf = (documents: readonly Document[]) => documents.flatMap(({ items }) => items);

/**
 * Those of the project's findings that the base does not have. The base is judged on the same day, with the same
 * options and tags, so a date that has passed or a rule that was tightened does not count against the change.
 */
async function introducedSince({ base, documents, successors }: Earlier, project: ReadProject, findings: Finding[]) {
  const source = { tags: () => project.source.tags(), existing: base.existing };
  const older = await inspectDocuments({ ...project, snapshot: base.snapshot, documents, source, tracked: {} });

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

/** What the change does to the project's debt. `others` are the items of other projects, to which one may have moved. */
async function changeSince(earlier: Earlier, project: ReadProject, others: readonly Item[], services: Services) {
  const { options, optionsFor, entry } = project;
  const { base, documents, successors } = earlier;
  const unread = new Set([...documents, ...project.documents].flatMap(({ path, readable }) => (readable ? [] : path)));
  const isCounted = (item: Item) =>
    !unread.has(item.path) && !awaitsAnswer(item, { unsure: options.unsure, tracked: {} });
  const elsewhere = new Set(others.map(({ title }) => title));
  const before = itemsOf(documents).filter(
    (item) => successors.has(item.key) || (isCounted(item) && !elsewhere.has(item.title)),
  );
  const after = itemsOf(project.documents).filter(isCounted);
  const { closedAs, findings } = await closedItemsOf(project, [...before, ...after], base.commitMessages, services);
  const deletesFinished = (path: string) => {
    const own = optionsFor(path);
    return ('onRemoved' in own ? own.onRemoved : entry?.onRemoved) === 'close';
  };
  const change = debtChangeOf({ before, after, successors, closedAs, deletesFinished });
  const isConfigured = ({ rule }: Finding) => options.rules[rule] !== undefined;
  return {
    change: { ...change, notes: [...change.notes.filter((note) => !isConfigured(note)), ...findings] },
    configured: withSeverities(change.notes.filter(isConfigured), options),
  };
}

async function checkProject(
  project: ReadProject,
  { projects }: Workspace,
  services: Services,
  ref?: string,
): Promise<CheckedProject> {
  const all = await inspectDocuments({ ...project, tracked: {} });
  const own = withSeverities(ownConfigFindings(project), project.options);
  if (ref === undefined) return { project, findings: [...own, ...all], known: 0 };
  const { source } = project;
  // No change to this checkout can touch the documents of another repository.
  if (!(source instanceof LocalSource)) return { project, findings: own, known: all.length };
  const base = await source.base(ref);
  // With today's plans, a row has the same criteria on both sides.
  const { documents } = await readWithPlans(base.snapshot.files, project.optionsFor, source);
  const earlier = { base, documents, successors: successorsOf(itemsOf(documents), itemsOf(project.documents)) };
  const findings = await introducedSince(earlier, project, all);
  const others = itemsOf(projects.flatMap((each) => (each === project ? [] : each.documents)));
  const { change, configured } = await changeSince(earlier, project, others, services);
  return { project, findings: [...own, ...findings, ...configured], known: all.length - findings.length, change };
}

/** The findings that need no tracker. With `base`, only those that the change since that git ref introduced. */
export async function checkWorkspace(
  workspace: Workspace,
  services: Services,
  base?: string,
): Promise<CheckedProject[]> {
  const { projects } = workspace;
  if (base !== undefined && !projects.some(({ source }) => source instanceof LocalSource)) {
    throw new InputError(
      '--base needs a checkout of the documents, and these are read from their host. Run it in one.',
    );
  }
  return Promise.all(projects.map((project) => checkProject(project, workspace, services, base)));
}

export const checkJson = (checked: readonly CheckedProject[]) => ({
  version: 1 as const,
  findings: checked.flatMap(({ project, findings }) => findings.map((each) => ({ ...each, project: project.name }))),
  ...(checked.some(({ change }) => change) && {
    changes: checked.flatMap(({ project, change }) => (change ? { project: project.name, ...change } : [])),
  }),
});
