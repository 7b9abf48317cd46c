import { ConfigError } from '../../config/config-error.js';
import { REPOSITORY_FILE } from '../../config/repository-config.js';
import { readDocuments } from '../../documents/read.js';
import type { Document } from '../../model/document.js';
import type { Item } from '../../model/item.js';
import type { FileSet, SourceFile } from '../../model/source.js';
import { isWanted } from '../../reconcile/new-items.js';
import type { RemoteSource } from '../../sources/descriptor.js';
import { selectorOf } from '../../sources/local/patterns.js';
import { withOwnConfig } from '../open-project.js';
import { documentOptions, type Project, patternsOf, selectionIn } from '../project.js';

interface ReadyPreview {
  kind: 'ready';
  documents: Document[];
  /** The items that would get an issue. */
  wanted: Item[];
  /** Sentences on what in the file will not work as its author hopes. */
  warnings: string[];
}

/** What merging the onboarding pull request would lead to. */
export type Preview = ReadyPreview | { kind: 'broken'; error: ConfigError };

/** The pull request's branch, and the paths that it changes. */
export interface BranchEdits {
  source: RemoteSource;
  paths: readonly string[];
}

/** The documents as the merge would leave them: the branch's where it has changed them, and else the base's. */
async function mergedFiles(project: Project, base: RemoteSource, branch?: BranchEdits): Promise<FileSet> {
  const read = async (source: RemoteSource) => (await source.select(selectionIn(project))).read();
  const old = await read(base);
  const changed = new Set(branch?.paths.filter(selectorOf('/', patternsOf(project.entry))));
  if (!branch || changed.size === 0) return old;
  const edited = await read(branch.source);
  const pick = <File extends { path: string }>(before: File[], after: File[]) =>
    [...before.filter(({ path }) => !changed.has(path)), ...after.filter(({ path }) => changed.has(path))].sort(
      (a, b) => (a.path < b.path ? -1 : 1),
    );
  return { files: pick(old.files, edited.files), unreadable: pick(old.unreadable, edited.unreadable) };
}

function warningsOn({ entry, ownConfig }: Project, { files, unreadable }: FileSet, documents: Document[]): string[] {
  const paths = [...files, ...unreadable].map(({ path }) => path);
  const named = ownConfig?.namesDocuments ? patternsOf(entry).filter((pattern) => !pattern.startsWith('!')) : [];
  return [
    ...named.flatMap((pattern) => (paths.some(selectorOf('/', [pattern])) ? [] : `No file matches ${pattern}.`)),
    ...unreadable.map(({ path, reason }) => `${path} cannot be read: ${reason}.`),
    ...documents.flatMap(({ path, readable }) => (readable ? [] : `${path} cannot be read in full.`)),
    ...(ownConfig?.overruled ?? []).map(({ line, message }) => `${REPOSITORY_FILE}:${line}: ${message}`),
  ];
}

export async function previewOf(project: Project, base: RemoteSource, branch?: BranchEdits): Promise<ReadyPreview> {
  const contents = await mergedFiles(project, base, branch);
  const documents = readDocuments(contents.files, documentOptions(project));
  const options = { minPriority: project.entry.minPriority ?? null, unsure: project.entry.findings.unsure };
  const wanted = documents.flatMap(({ items }) => items.filter((item) => isWanted(item, options)));
  return { kind: 'ready', documents, wanted, warnings: warningsOn(project, contents, documents) };
}

export const underFile = (central: Project, file: SourceFile): Project =>
  withOwnConfig(central, { files: [file], unreadable: [] });

/** The preview of a pull request as its branch stands, whatever people have pushed to it. */
export async function previewOfBranch(central: Project, base: RemoteSource, branch: BranchEdits, isRead: boolean) {
  try {
    const found = await branch.source.linked([REPOSITORY_FILE]);
    if (found.files.length + found.unreadable.length === 0) {
      const message = 'it is no longer on this branch. Put it back, or close the pull request.';
      throw new ConfigError(REPOSITORY_FILE, [{ line: 1, message }]);
    }
    return await previewOf(isRead ? withOwnConfig(central, found) : central, base, branch);
  } catch (error) {
    if (error instanceof ConfigError) return { kind: 'broken', error } satisfies Preview;
    throw error;
  }
}
