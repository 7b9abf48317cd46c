import { type Day, dayIn } from '../../model/day.js';
import { figure } from '../../model/words.js';
import type { Checkout } from './checkout.js';
import { gitList, readBlobs } from './git.js';
import { isRegular, listTree, pathInFolder } from './tree.js';

const MAX_COMMITS = 20_000;

export interface CommittedFile {
  path: string;
  blob: string;
  /** Its path after all later renames. */
  lastPath: string;
}

export interface GitHistory {
  /** The selected documents at the end of each day on which one changed, oldest first. */
  days: { day: Day; files: CommittedFile[] }[];
  /** Why the days before the first are not known; null if there were no documents then. */
  cutShort: string | null;
  /** A blob that the clone does not have is left out. */
  read(blobs: Iterable<string>): Promise<Map<string, Uint8Array>>;
}

interface LoggedCommit {
  time: number;
  hasParent: boolean;
  /** `oldBlob` is null when there was no file before. */
  changes: { from: string; to: string; oldBlob: string | null }[];
}

/** Newest first, along the branch itself: a change counts from the day on which it was merged. */
async function readLog({ git }: Checkout, extensions: Set<string>): Promise<LoggedCommit[] | null> {
  const shape = ['--first-parent', '-m', '--root', '--raw', '--no-abbrev', '--find-renames', '-z', '--format=%ct %P'];
  const kinds = [...extensions].map((extension) => `*${extension}`);
  const tokens = await gitList(git, ['log', ...shape, `--max-count=${MAX_COMMITS}`, '--', ...kinds], '\0');
  if (!tokens) return null;
  const commits: LoggedCommit[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [first = '', parent, oldBlob = '', , status = ''] = (tokens[at] ?? '').trim().split(' ');
    if (!first.startsWith(':')) {
      commits.push({ time: Number(first) * 1000, hasParent: parent !== undefined, changes: [] });
      continue;
    }
    const from = tokens[++at] ?? '';
    const to = status.startsWith('R') ? (tokens[++at] ?? '') : from;
    commits.at(-1)?.changes.push({ from, to, oldBlob: isRegular(first.slice(1)) ? oldBlob : null });
  }
  return commits;
}

/** Undoes the commits one by one from HEAD, following each document through renames. */
export async function readHistory(
  checkout: Checkout,
  isSelected: (path: string) => boolean,
  timeZone: string,
): Promise<GitHistory> {
  const selects = (path: string) => isSelected(pathInFolder(checkout, path));
  const fileAt = (inRepository: string, blob: string, lastPath?: string): CommittedFile => {
    const path = pathInFolder(checkout, inRepository);
    return { path, blob, lastPath: lastPath ?? path };
  };
  const read = (blobs: Iterable<string>) => readBlobs(checkout.git, blobs);
  const current = (await listTree(checkout, 'HEAD')).filter(({ mode, path }) => isRegular(mode) && selects(path));
  if (current.length === 0) return { days: [], cutShort: null, read };
  // Only files of the documents' own kinds are compared, which keeps finding renames cheap in a large repository.
  const commits = await readLog(checkout, new Set(current.map(({ path }) => /\.?[^./]*$/.exec(path)?.[0] ?? '')));
  if (!commits) return { days: [], cutShort: 'git cannot read the log of this clone', read };

  const files = new Map(current.map(({ path, blob }) => [path, fileAt(path, blob)]));
  const days: GitHistory['days'] = [];
  let startsAtRoot = false;
  for (const { time, hasParent, changes } of commits) {
    const ours = changes.filter(({ from, to }) => files.has(to) || selects(from));
    if (ours.length === 0) continue;
    const day = dayIn(timeZone, time);
    const later = days.at(-1);
    if (!later || day < later.day) days.push({ day, files: [...files.values()] });
    const earlier = ours.flatMap(({ from, to, oldBlob }) =>
      oldBlob ? { from, file: fileAt(from, oldBlob, files.get(to)?.lastPath) } : [],
    );
    for (const { to } of ours) files.delete(to);
    for (const { from, file } of earlier) files.set(from, file);
    startsAtRoot = !hasParent;
  }
  // The oldest commit of a shallow clone seems to add every file.
  const [isShallow] = (startsAtRoot && (await gitList(checkout.git, ['rev-parse', '--is-shallow-repository']))) || [];
  const limit = files.size > 0 ? `only the last ${figure(MAX_COMMITS)} commits are read` : null;
  return {
    days: days.reverse(),
    cutShort: isShallow === 'true' ? 'the clone is shallow (fetch it in full)' : limit,
    read,
  };
}
