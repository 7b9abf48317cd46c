import { type Day, dayIn } from '../../model/day.js';
import type { PastVersion } from '../../model/source.js';
import type { Checkout } from './checkout.js';
import { MAX_BYTES } from './files.js';
import { gitList, readBlobs } from './git.js';
import { isRegular, listTree, pathInFolder } from './tree.js';

export interface HistoryOptions {
  timeZone: string;
  /** The most versions to return, at least two. The first and the last are always among them. */
  limit: number;
}

const MAX_COMMITS = 5000;

interface FileChange {
  from: string;
  to: string;
  /** Null when there was no file before. */
  oldBlob: string | null;
}

interface Commit {
  time: number;
  changes: FileChange[];
}

/** Newest first, along the branch itself: a change counts from the day on which it was merged. */
async function readLog({ git }: Checkout, extensions: Set<string>): Promise<Commit[]> {
  const shape = ['--first-parent', '-m', '--raw', '--no-abbrev', '--find-renames', '-z', '--format=%ct'];
  const kinds = [...extensions].map((extension) => `*${extension}`);
  const tokens = (await gitList(git, ['log', ...shape, `--max-count=${MAX_COMMITS}`, '--', ...kinds], '\0')) ?? [];
  const commits: Commit[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [first = '', , oldBlob = '', , status] = (tokens[at] ?? '').trim().split(' ');
    if (status === undefined) {
      commits.push({ time: Number(first) * 1000, changes: [] });
      continue;
    }
    const from = tokens[++at] ?? '';
    const to = status.startsWith('R') ? (tokens[++at] ?? '') : from;
    commits.at(-1)?.changes.push({ from, to, oldBlob: isRegular(first.slice(1)) ? oldBlob : null });
  }
  return commits;
}

/** Undoes the commits one by one from `blobs`, following a document through renames. Oldest first. */
function statesByDay(
  commits: Commit[],
  blobs: Map<string, string>,
  selects: (path: string) => boolean,
  timeZone: string,
) {
  const states: { day: Day; blobs: Map<string, string> }[] = [];
  for (const { time, changes } of commits) {
    const ours = changes.filter(({ from, to }) => blobs.has(to) || selects(from));
    if (ours.length === 0) continue;
    const day = dayIn(timeZone, time);
    const later = states.at(-1);
    if (!later || day < later.day) states.push({ day, blobs: new Map(blobs) });
    for (const { to } of ours) blobs.delete(to);
    for (const { from, oldBlob } of ours) if (oldBlob) blobs.set(from, oldBlob);
  }
  return states.reverse();
}

function sample<T>(all: T[], limit: number): T[] {
  if (all.length <= limit) return all;
  const kept = new Set(Array.from({ length: limit }, (_, step) => Math.round((step * (all.length - 1)) / (limit - 1))));
  return all.filter((_, index) => kept.has(index));
}

/** The selected documents at the end of each day on which one changed. Unchanged files share their `bytes`. */
export async function readHistory(
  checkout: Checkout,
  isSelected: (path: string) => boolean,
  { timeZone, limit }: HistoryOptions,
): Promise<PastVersion[]> {
  const selects = (path: string) => isSelected(pathInFolder(checkout, path));
  const current = (await listTree(checkout, 'HEAD')).filter(({ mode, path }) => isRegular(mode) && selects(path));
  if (current.length === 0) return [];
  // Only files of the documents' own kinds are compared, which keeps finding renames cheap in a large repository.
  const extensions = new Set(current.map(({ path }) => /\.?[^./]*$/.exec(path)?.[0] ?? ''));
  const blobs = new Map(current.map(({ path, blob }) => [path, blob]));
  const states = sample(statesByDay(await readLog(checkout, extensions), blobs, selects, timeZone), limit);
  const contents = await readBlobs(
    checkout.git,
    states.flatMap((state) => [...state.blobs.values()]),
  );
  return states.flatMap(({ day, blobs: held }) => {
    const files = [...held].flatMap(([path, blob]) => {
      const bytes = contents.get(blob);
      return bytes && bytes.length <= MAX_BYTES ? [{ path: pathInFolder(checkout, path), bytes }] : [];
    });
    // A day with a file missing would show as debt paid off.
    return files.length === held.size ? [{ day, files }] : [];
  });
}
