import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type OptionsFor, readDocuments } from '../../documents/read.js';
import { chunksOf } from '../../model/group.js';
import { type DebtHistory, summaryOf } from '../../model/history.js';
import { hashOf } from '../../model/marker.js';
import type { ProjectResult } from '../../model/run.js';
import type { Environment } from '../../model/service.js';
import { MAX_BYTES } from '../../sources/local/files.js';
import type { CommittedFile, GitHistory } from '../../sources/local/history.js';
import { LocalSource } from '../../sources/local/source.js';
import { type ReadVersion, readVersionCache, versionCachePath, writeVersionCache } from '../../state/version-cache.js';
import type { ReadProject } from '../workspace.js';
import { advance, emptyHistory } from './advance.js';
import { closesOnRemovalIn, countsInPast, deletionRule } from './versions.js';

/** Of versions that are not in the cache, for one project in one report. */
const MOST_BYTES = 40_000_000;
/** Less than this is read again sooner than it is cached. */
const LEAST_CACHED_BYTES = 200_000;
const FILES_PER_BATCH = 50;

/** Reads each version of a document once, by its blob, its path and the options that apply to it. */
class VersionReader {
  readonly used = new Map<string, ReadVersion>();
  bytesRead = 0;
  readonly #git: GitHistory;
  readonly #optionsFor: OptionsFor;
  readonly #keys = new Map<CommittedFile, string>();

  constructor(git: GitHistory, optionsFor: OptionsFor) {
    this.#git = git;
    this.#optionsFor = optionsFor;
  }

  keyOf(file: CommittedFile): string {
    const key =
      this.#keys.get(file) ?? `${file.blob} ${hashOf(JSON.stringify([file.path, this.#optionsFor(file.lastPath)]))}`;
    this.#keys.set(file, key);
    return key;
  }

  /** Stops at a blob that the clone lacks, or at the limit, and says which. */
  async read(files: readonly CommittedFile[], mostBytes: number): Promise<string | null> {
    const unread = new Map(files.map((file) => [this.keyOf(file), file]));
    for (const batch of chunksOf(
      [...unread].filter(([key]) => !this.used.has(key)),
      FILES_PER_BATCH,
    )) {
      const blobs = await this.#git.read(batch.map(([, { blob }]) => blob));
      for (const [key, { path, blob, lastPath }] of batch) {
        const bytes = blobs.get(blob);
        if (!bytes) return 'the clone lacks older versions of the documents';
        if (this.bytesRead >= mostBytes) return `one report reads at most ${mostBytes / 1e6} MB of old versions`;
        const [document] =
          bytes.length > MAX_BYTES ? [] : readDocuments([{ path, bytes }], () => this.#optionsFor(lastPath));
        this.used.set(key, { readable: document?.readable ?? false, items: document?.items.map(summaryOf) ?? [] });
        this.bytesRead += bytes.length;
        // Progress is drawn by a timer, which needs a turn.
        await setImmediate();
      }
    }
    return null;
  }
}

/** Newest first, so that a limit cuts off the oldest days. */
async function readVersions(git: GitHistory, optionsFor: OptionsFor, cachePath: string | null, mostBytes: number) {
  const reader = new VersionReader(git, optionsFor);
  const files = [...new Set(git.days.toReversed().flatMap((each) => each.files))];
  const cache = cachePath === null ? new Map<string, ReadVersion>() : await readVersionCache(cachePath);
  // A cache from another release of the reader shows itself by differing on the newest versions that it holds.
  const cached = files.filter((file) => cache.has(reader.keyOf(file)));
  await reader.read(cached.slice(0, 2), Number.POSITIVE_INFINITY);
  if ([...reader.used].every(([key, version]) => isDeepStrictEqual(version, cache.get(key)))) {
    for (const key of cached.map((file) => reader.keyOf(file)))
      reader.used.set(key, cache.get(key) ?? { readable: false, items: [] });
  }
  reader.bytesRead = 0;
  const stopped = await reader.read(files, mostBytes);
  if (cachePath !== null && reader.bytesRead >= Math.min(LEAST_CACHED_BYTES, mostBytes))
    await writeVersionCache(cachePath, reader.used);
  return { stopped, versionOf: (file: CommittedFile) => reader.used.get(reader.keyOf(file)) };
}

/** The documents' past, as committed. Null when they are not committed in a checkout. */
export async function gitHistoryOf(
  project: ReadProject,
  result: ProjectResult,
  env: Environment,
  mostBytes = MOST_BYTES,
): Promise<DebtHistory | null> {
  const { source, entry, optionsFor, today } = project;
  if (!(source instanceof LocalSource)) return null;
  const git = await source.history(entry?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  if (!git || (git.days.length === 0 && git.cutShort === null)) return null;
  const cachePath = versionCachePath(env, `${source.root}\n${project.name}`);
  const { stopped, versionOf } = await readVersions(git, optionsFor, cachePath, mostBytes);

  const days = git.days.slice(git.days.findLastIndex(({ files }) => !files.every(versionOf)) + 1);
  const closesOnRemoval = closesOnRemovalIn(project);
  const counts = countsInPast(result);
  let history = emptyHistory('git', stopped ?? git.cutShort);
  for (const { day, files } of days.filter((each) => each.day <= today)) {
    const unread = new Set(files.flatMap((file) => (versionOf(file)?.readable ? [] : file.path)));
    const items = files.flatMap((file) => versionOf(file)?.items.filter(counts) ?? []);
    // Only a project that deletes what has shipped needs the text, to tell a deletion from an ignored item.
    const keys = new Set(items.map(({ key }) => key));
    const losing = new Set(
      history.items.flatMap(({ key, path, presence }) => (presence === 'deleted' || keys.has(key) ? [] : path)),
    );
    const closing = files.filter(({ path }) => losing.has(path) && closesOnRemoval(path));
    const blobs = closing.length > 0 ? await git.read(closing.map(({ blob }) => blob)) : new Map<string, Uint8Array>();
    const texts = files.map(({ path, blob }) => ({ path, bytes: blobs.get(blob) ?? new Uint8Array() }));
    const isPaidByDeletion = deletionRule(history, texts, closesOnRemoval);
    history = advance(history, { day, items, isUnread: (path) => unread.has(path), isPaidByDeletion });
  }
  return history;
}
