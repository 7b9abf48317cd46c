import type { Checkup } from '../../model/checkup.js';
import { ServiceError } from '../../model/errors.js';
import type { FileSet, Snapshot } from '../../model/source.js';
import type { FileSelection, RemoteSource, RemoteSourceOptions } from '../descriptor.js';
import { checkFiles } from '../local/check-up.js';
import { type FetchBlobs, readContents } from './contents.js';
import { select } from './selection.js';
import type { Tree, TreeEntry } from './tree.js';

/** The latest commit of a branch, and the means to read it. */
export interface HostedCommit {
  facts: Pick<Snapshot, 'revision' | 'webUrl' | 'permalinks' | 'repository' | 'isPrivate'>;
  /** Null in a repository with no commit. */
  tree: Tree | null;
  fetchBlobs: FetchBlobs;
  tags(): Promise<string[]>;
}

/** Documents on a host, all from one commit, with no checkout. `tags` and `existing` answer for the last `read`. */
export class HostedSource implements RemoteSource {
  readonly #options: RemoteSourceOptions;
  readonly #fetch: () => Promise<HostedCommit>;
  #commit: HostedCommit | undefined;

  constructor(options: RemoteSourceOptions, fetch: () => Promise<HostedCommit>) {
    this.#options = options;
    this.#fetch = fetch;
  }

  async select(selection: FileSelection): Promise<RemoteSource> {
    const commit = await this.#current();
    const { repository, branch } = this.#options;
    return new HostedSource({ repository, branch, ...selection }, async () => commit);
  }

  async paths(): Promise<string[]> {
    const { tree } = await this.#current();
    const entries = (await tree?.entries((folder) => !folder.includes('/'))) ?? [];
    return entries.flatMap(({ type, path }) => (type === 'blob' ? path : []));
  }

  async read(): Promise<Snapshot> {
    this.#commit = await this.#fetch();
    const { facts, tree, fetchBlobs } = this.#commit;
    const { entries, unmatched } = await select(tree, this.#options.patterns);
    return {
      ...(await readContents(entries, fetchBlobs)),
      unmatched: this.#options.areAlternatives && entries.length > 0 ? [] : unmatched,
      ...facts,
      folder: '',
    };
  }

  async linked(paths: readonly string[]): Promise<FileSet> {
    const { tree, fetchBlobs } = await this.#current();
    return readContents(await filesAt(tree, paths), fetchBlobs);
  }

  async tags(): Promise<string[]> {
    return (await this.#current()).tags();
  }

  async existing(paths: readonly string[]): Promise<Set<string>> {
    const { tree } = await this.#current();
    const folders = new Set(paths.flatMap(foldersAbove));
    const entries = (await tree?.entries((folder) => folders.has(folder))) ?? [];
    const present = new Set(entries.map(({ path }) => path));
    // What a submodule holds is not listed, and may well be there.
    const submodules = new Set(entries.filter(({ type }) => type === 'commit').map(({ path }) => path));
    return new Set(paths.filter((path) => present.has(path) || foldersAbove(path).some((up) => submodules.has(up))));
  }

  async checkUp(): Promise<Checkup[]> {
    const { repository } = this.#options;
    const subject = `source ${repository}`;
    try {
      const snapshot = await this.read();
      return [{ subject, ...checkRepository(snapshot, repository) }, ...checkFiles(snapshot, repository)];
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      return [{ subject, verdict: 'failed', message: error.message }];
    }
  }

  async #current(): Promise<HostedCommit> {
    this.#commit ??= await this.#fetch();
    return this.#commit;
  }
}

const foldersAbove = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export async function filesAt(tree: Tree | null, paths: readonly string[]): Promise<TreeEntry[]> {
  if (!tree || paths.length === 0) return [];
  const [wanted, folders] = [new Set(paths), new Set(paths.flatMap(foldersAbove))];
  const entries = await tree.entries((folder) => folders.has(folder));
  return entries.filter(({ type, path }) => type === 'blob' && wanted.has(path));
}

function checkRepository({ revision, repository }: Snapshot, configured: string): Omit<Checkup, 'subject'> {
  if (!revision) return { verdict: 'failed', message: 'It has no commit yet. Push the documents.' };
  if (repository?.toLowerCase() !== configured.toLowerCase()) {
    return {
      verdict: 'warning',
      message: `It is now ${repository}. Set repository to that, before the name is reused.`,
    };
  }
  return { verdict: 'ok', message: `Read from ${revision.branch} at ${revision.commit.slice(0, 7)}.` };
}
