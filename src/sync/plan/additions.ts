import { posix } from 'node:path';
import { addItem } from '../../documents/add.js';
import { isSectionNamed } from '../../documents/editing/placement.js';
import { BREAK } from '../../model/defuse.js';
import type { Addition, Document } from '../../model/document.js';
import { type Finding, runFinding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import type { SourceFile } from '../../model/source.js';
import type { Captures } from '../../reconcile/capture.js';
import { plainTitle } from '../../reconcile/matching/words.js';
import { selectorOf } from '../../sources/local/patterns.js';
import { addressOf, completeTracker, locationOf, type TrackerOptions } from '../../trackers/registry.js';
import { patternsOf } from '../project.js';
import type { ProjectContext } from './context.js';

/** The rest follow once these are in. A pull request of more would not be read. */
const MOST_ADDITIONS = 20;

export const notAdded = ({ ref }: Addition, reason: string): Finding =>
  runFinding('write-back', {}, `${ref} was not added to the documents: ${reason}.`, ref);

/** Linear closes the issue of "fixes ENG-12" in a pull request's description. */
const withoutKeys = (title: string): string => title.replace(/(?<=[a-z\d]-)(?=\d)/gi, BREAK);

const queueOf = (tracker: TrackerOptions): string =>
  JSON.stringify([addressOf(tracker), tracker.addToDebtLabel, 'project' in tracker ? tracker.project : null]);

/**
 * Several projects may share a tracker, and only one is to take an issue: the first in the configuration. Of an
 * organisation's repositories it is the one that holds the issue, or else one that the issue names.
 */
export function ownAdditions({ project, config }: ProjectContext, additions: readonly Addition[]): Addition[] {
  const { entry, tracker, repository } = project;
  if (!tracker) return [];
  const queue = queueOf(tracker);
  const first = config.entries.find(
    (each) => !each.organization && each.tracker && queueOf(completeTracker(each.tracker, each.repository)) === queue,
  );
  if (first) return first.name === entry.name ? [...additions] : [];
  const name = repository?.toLowerCase() ?? '';
  const namesIn = ({ title, text }: Addition) => `${title} ${text}`.toLowerCase().match(/[\w.-]+\/[\w.-]*[\w-]/g);
  return additions.filter((each) => locationOf(tracker).toLowerCase() === name || namesIn(each)?.includes(name));
}

/** The document with the section, or else with the most open items. Of a folder with a file for each, its last open one. */
function documentToAddTo({ documents, project }: ProjectContext): Document | undefined {
  const { path, section } = project.entry.addTo;
  const isNamed = path === undefined ? () => true : selectorOf(project.root, [path]);
  const usable = documents.filter((each) => isNamed(each.path) && each.skipReason === undefined);
  const hasSection = ({ items }: Document) =>
    items.some((item) => item.section.some((name) => section !== undefined && isSectionNamed(name, section)));
  const openIn = ({ items }: Document) => items.filter(({ status, sure }) => sure && !isFinished(status)).length;
  const sizeOf = (register: Document[]) => register.reduce((sum, each) => sum + openIn(each), 0);
  const registers = groupBy(usable, (each) => (each.isItem ? posix.dirname(each.path) : each.path));
  const [largest = []] = [...registers.values()].sort((a, b) => sizeOf(b) - sizeOf(a));
  return usable.find(hasSection) ?? largest.findLast(({ items }) => items[0]?.status === 'open') ?? largest.at(-1);
}

/** Writes each issue into the documents. `edited` are the files that have changed already, and the result has them too. */
export function writeAdditions(
  context: ProjectContext,
  { additions, usedIds }: Pick<Captures, 'additions' | 'usedIds'>,
  edited: readonly SourceFile[],
): { files: SourceFile[]; summary: string[]; findings: Finding[] } {
  const { snapshot, documents, optionsFor, project } = context;
  if (additions.length === 0) return { files: [...edited], summary: [], findings: [] };
  const files = new Map(edited.map((file) => [file.path, file]));
  const [summary, findings]: [string[], Finding[]] = [[], []];
  const items = documents.flatMap((document) => document.items);
  const ids = [...usedIds, ...items.flatMap(({ id }) => id ?? [])];
  const open = items.filter(({ status }) => !isFinished(status));
  const titles = new Set(open.map(({ title }) => plainTitle(title)));
  const isDocument = selectorOf(project.root, patternsOf(project.entry));
  const { section, path: named } = project.entry.addTo;
  const target = documentToAddTo(context);
  const fileAt = (path?: string) => files.get(path ?? '') ?? snapshot.files.find((file) => file.path === path);

  /** Null once it is written, or else why it is not. */
  function write(addition: Addition): string | null {
    const { ref } = addition;
    const source = fileAt(target?.path);
    if (!source) return named ? `addTo.path is ${named}, which is none of the documents` : 'there is no document';
    if (titles.has(plainTitle(addition.title))) {
      return `an open item has that title. If it is the same work, give it "Issue: ${ref}" or close the issue`;
    }
    const added = addItem(source, addition, { reading: optionsFor(source.path), section, usedIds: ids });
    if ('refused' in added) return `in ${source.path}, ${added.refused}. Add an item by hand, with "Issue: ${ref}"`;
    const { file, id, title } = added;
    if (target?.isItem && fileAt(file.path)) return `its file would be ${file.path}, which exists. Change its title`;
    if (!isDocument(file.path)) return `its file would be ${file.path}, which "documents" does not select`;
    files.set(file.path, file);
    titles.add(plainTitle(addition.title));
    if (id) ids.push(id);
    summary.push(`${file.path}: ${withoutKeys(title)}: added from ${ref}`);
    return null;
  }

  for (const addition of additions) {
    const reason = summary.length < MOST_ADDITIONS ? write(addition) : null;
    if (reason !== null) findings.push(notAdded(addition, reason));
  }
  return { files: [...files.values()], summary, findings };
}
