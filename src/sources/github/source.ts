import { z } from 'zod';
import type { Checkup } from '../../model/checkup.js';
import { ServiceError } from '../../model/errors.js';
import type { FileSet, Snapshot } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { FileSelection, RemoteSource, RemoteSourceOptions } from '../descriptor.js';
import { checkFiles } from '../local/check-up.js';
import { textBatches } from './blobs.js';
import { readContents } from './contents.js';
import { type Head, readHead } from './head.js';
import { select } from './selection.js';
import { type GitHubTreeEntry, Tree } from './tree.js';

/** One commit, as far as it has been fetched. */
interface CommitView extends Awaited<ReturnType<typeof select>> {
  head: Head;
  tree: Tree | null;
}

/** Documents on GitHub, all from one commit, with no checkout. `tags` and `existing` answer for the last `read`. */
export class GitHubSource implements RemoteSource {
  readonly #options: RemoteSourceOptions;
  readonly #client: GitHubClient;
  /** The commit that `select` has bound it to. */
  readonly #pinned: CommitView | undefined;
  #view: CommitView | undefined;

  constructor(options: RemoteSourceOptions, client: GitHubClient, pinned?: CommitView) {
    this.#options = options;
    this.#client = client;
    this.#pinned = pinned;
    this.#view = pinned;
  }

  async select(selection: FileSelection): Promise<RemoteSource> {
    const { head, tree } = (this.#view ??= await this.#fetch());
    const { repository, branch } = this.#options;
    const view = { head, tree, ...(await select(tree, selection.patterns)) };
    return new GitHubSource({ repository, branch, ...selection }, this.#client, view);
  }

  async paths(): Promise<string[]> {
    const { tree } = (this.#view ??= await this.#fetch());
    const entries = (await tree?.entries((folder) => !folder.includes('/'))) ?? [];
    return entries.flatMap(({ type, path }) => (type === 'blob' ? path : []));
  }

  async read(): Promise<Snapshot> {
    this.#view = this.#pinned ?? (await this.#fetch());
    const { head, entries, unmatched } = this.#view;
    const { repository, url, isPrivate, tip } = head;
    return {
      ...(await readContents(this.#client, head, entries)),
      unmatched: this.#options.areAlternatives && entries.length > 0 ? [] : unmatched,
      revision: tip?.revision ?? null,
      webUrl: tip && `${url}/blob/${tip.branch.split('/').map(encodeURIComponent).join('/')}/`,
      permalinks: tip && {
        commit: `${url}/commit/${tip.revision.commit}`,
        files: `${url}/blob/${tip.revision.commit}/`,
      },
      repository,
      folder: '',
      isPrivate,
    };
  }

  async linked(paths: readonly string[]): Promise<FileSet> {
    const { head, tree } = (this.#view ??= await this.#fetch());
    return readContents(this.#client, head, await filesAt(tree, paths));
  }

  async tags(): Promise<string[]> {
    const { head } = (this.#view ??= await this.#fetch());
    if (head.tags) return head.tags;
    const refs = await this.#client.rest(
      'GET /repos/{owner}/{name}/git/matching-refs/tags',
      ownerAndName(head.repository),
      z.array(z.object({ ref: z.string() })),
    );
    return refs.map(({ ref }) => ref.slice('refs/tags/'.length));
  }

  async existing(paths: readonly string[]): Promise<Set<string>> {
    const { tree } = (this.#view ??= await this.#fetch());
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

  /**
   * Listing the branch's tree first lets one query bring both the commit and the files. Should the two disagree,
   * because someone pushed in between, the commit stands and its own tree is listed.
   */
  async #fetch(): Promise<CommitView> {
    const { repository, branch, patterns, prefetch = [] } = this.#options;
    const guess = await Tree.at(this.#client, repository, branch ?? 'HEAD').catch((error: unknown) => {
      // REST's refusal does not say whether the repository or the branch is missing, or all is merely empty.
      if (error instanceof ServiceError && (error.kind === 'not-found' || error.kind === 'permanent')) return null;
      throw error;
    });
    const selected = await select(guess, patterns);
    const [blobs = []] = textBatches([...(await filesAt(guess, prefetch)), ...selected.entries]);
    const head = await readHead(this.#client, this.#options, blobs);
    const { tip } = head;
    if (guess && (guess.id === tip?.tree || guess.id === tip?.revision.commit))
      return { head, tree: guess, ...selected };
    const tree = tip && (await Tree.at(this.#client, head.repository, tip.tree));
    return { head, tree, ...(await select(tree, patterns)) };
  }
}

const foldersAbove = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

async function filesAt(tree: Tree | null, paths: readonly string[]): Promise<GitHubTreeEntry[]> {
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
