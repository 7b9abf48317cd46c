import { stringify } from 'yaml';
import type { Entry } from '../../config/config.js';
import { REPOSITORY_FILE } from '../../config/repository-config.js';
import { objectionTo, patternProblems } from '../../config/untrusted-patterns.js';
import { exclusionsFor, itemFoldersOf } from '../../documents/files/item-folders.js';
import { readDocuments } from '../../documents/read.js';
import { isFinished } from '../../model/item.js';
import type { SourceFile } from '../../model/source.js';
import type { RemoteSource } from '../../sources/descriptor.js';
import { isLikelyDocument, isTrackedItem, mayBeTrackedItem } from '../../sources/local/likely-documents.js';
import { selectorOf } from '../../sources/local/patterns.js';
import { documentOptions, type Project, patternsOf } from '../project.js';

/** Of the files that only their names recommend, in one repository. */
const MOST_GUESSES = 100;

type DocumentList = Entry['documents'];

const pathOf = (document: DocumentList[number]): string => (typeof document === 'string' ? document : document.path);
const isExclusion = (document: DocumentList[number]): boolean => pathOf(document).startsWith('!');

/** The paths of a repository that may be debt documents: those of the central entry, and others by their names. */
export interface Candidates {
  listed: string[];
  guessed: string[];
}

export async function findCandidates({ entry }: Project, source: RemoteSource, mayGuess: boolean): Promise<Candidates> {
  const listed = (await source.read()).files.map(({ path }) => path);
  const isAllowed = selectorOf('/', patternsOf(entry).filter(isExclusion).concat('**/*', '**/.*/**/*'));
  const known = new Set(listed);
  const guessed = (mayGuess ? await source.paths() : [])
    .filter((path) => (isLikelyDocument(path) || mayBeTrackedItem(path)) && !known.has(path))
    .filter((path) => isAllowed(path) && !isExclusion(path) && objectionTo(path) === null)
    .sort((a, b) => a.split('/').length - b.split('/').length || (a < b ? -1 : 1));
  return { listed, guessed: guessed.slice(0, MOST_GUESSES) };
}

/** Guessed files with items, by their folder where that keeps one file for each item. */
async function guessDocuments(project: Project, source: RemoteSource, paths: readonly string[]): Promise<string[]> {
  const optionsFor = documentOptions(project);
  const { files } = await source.linked(paths);
  const likely = files.filter((file) => isLikelyDocument(file.path) || isTrackedItem(file));
  const found = readDocuments(likely, optionsFor).filter(({ items }) => items.length > 0);
  const folders = itemFoldersOf(found);
  const isInFolders = selectorOf('/', folders);
  const others = found.filter(({ path }) => !isInFolders(path));
  const within = (await source.paths()).filter(isInFolders).map((path) => ({ path }));
  const hasOpenItem = found.some(({ items }) => items.some(({ status }) => !isFinished(status)));
  return hasOpenItem ? [...others.map(({ path }) => path), ...folders, ...exclusionsFor(within)] : [];
}

/** The central entry's documents that this repository has, and then the guessed ones. */
export async function proposeDocuments(project: Project, source: RemoteSource, { listed, guessed }: Candidates) {
  const used = project.entry.documents.filter(
    (document) => isExclusion(document) || listed.some(selectorOf('/', [pathOf(document)])),
  );
  return [...used, ...(guessed.length > 0 ? await guessDocuments(project, source, guessed) : [])];
}

const HEADER = '# debtsync keeps one issue for each open item of these documents, for as long as this file exists.';

const HINTS = `
# Other options that a repository may set:
# minPriority: P1 # issues only for items this urgent or more
# onRemoved: close # close the issue of an item that is deleted
# require: [owner, target] # fields that every open item must have
# writeBack: true # a pull request brings changes in the tracker home
`;

/** With null, or a list that only the central file may hold, the file leaves the documents to the central entry. */
export function fileFor(documents: DocumentList | null): SourceFile {
  const isOwn = documents !== null && patternProblems(documents).length === 0;
  const list = isOwn
    ? stringify({ documents }, { lineWidth: 0 })
    : "# The worker's central configuration lists them.\n";
  return { path: REPOSITORY_FILE, bytes: Buffer.from(`${HEADER}\n${list}${documents ? HINTS : ''}`) };
}
