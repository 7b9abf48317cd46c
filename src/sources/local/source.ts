import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Checkup } from '../../model/checkup.js';
import { InputError } from '../../model/errors.js';
import type { Environment } from '../../model/service.js';
import type { FileSet, Snapshot, Source } from '../../model/source.js';
import { type Base, readBase } from './base.js';
import { checkFiles, checkRevision } from './check-up.js';
import { findCheckout, NO_PROVENANCE, readProvenance } from './checkout.js';
import { readFiles, readWithin } from './files.js';
import { gitList } from './git.js';
import { type GitHistory, readHistory } from './history.js';
import { findPaths, includesOf, pathFrom, selectorOf } from './patterns.js';

export interface LocalSourceOptions {
  /** The folder that patterns and paths are relative to. */
  root: string;
  /** Files, folders and globs. One that starts with `!` excludes. */
  patterns: readonly string[];
  branch?: string | null | undefined;
  /** Git's environment. It also tells the branch on a detached head in GitHub Actions. */
  env?: Environment | undefined;
  /** The project's Gitea or Forgejo, whose links to files differ from GitHub's. */
  giteaUrl?: string | undefined;
}

/** Documents on disk. Git, where there is a checkout, says which version they are; the network is never used. */
export class LocalSource implements Source {
  readonly root: string;
  readonly #env: Environment;
  readonly #options: LocalSourceOptions;
  #checkout: ReturnType<typeof findCheckout> | undefined;

  constructor(options: LocalSourceOptions) {
    this.root = resolve(options.root);
    this.#env = options.env ?? {};
    this.#options = options;
  }

  async read(): Promise<Snapshot> {
    const { patterns, branch = null } = this.#options;
    // A worker outlives any one state of its folder, so each read asks afresh.
    this.#checkout = findCheckout(this.root, this.#env);
    const [{ paths, closed, unmatched }, checkout] = await Promise.all([
      findPaths(this.root, patterns),
      this.#checkout,
    ]);
    const [contents, provenance] = await Promise.all([
      readFiles(this.root, paths),
      'top' in checkout ? readProvenance(checkout, branch, this.#env, this.#options.giteaUrl) : NO_PROVENANCE,
    ]);
    contents.unreadable.push(...(await this.#unreadableFolders(closed)));
    return { ...contents, unmatched, ...provenance, isPrivate: null };
  }

  async linked(paths: readonly string[]): Promise<FileSet> {
    const checkout = await this.#findCheckout();
    return readWithin('top' in checkout ? checkout.top : this.root, this.root, paths);
  }

  tags(): Promise<string[] | null> {
    return gitList({ cwd: this.root, env: this.#env }, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/tags']);
  }

  async existing(paths: readonly string[]): Promise<Set<string> | null> {
    const checkout = await this.#findCheckout();
    if (!('top' in checkout)) return null;
    // The paths come from a document's text, which may learn nothing about the rest of the disk.
    const isInside = (path: string) => !isAbsolute(path) && pathFrom(checkout.top, path).split('/')[0] !== '..';
    return new Set(paths.filter((path) => isInside(path) && existsSync(join(checkout.top, path))));
  }

  async checkUp(): Promise<Checkup[]> {
    const snapshot = await this.read();
    const checkout = await this.#findCheckout();
    const absence = 'top' in checkout ? 'nothing is committed yet' : checkout.reason;
    return [...checkFiles(snapshot, this.root), checkRevision(snapshot.revision, absence)];
  }

  /** The way from the repository's root to `root`: empty, or ending in `/`. Null outside a checkout. */
  async prefix(): Promise<string | null> {
    const checkout = await this.#findCheckout();
    return 'top' in checkout ? checkout.prefix : null;
  }

  /** Null outside a checkout. */
  async history(timeZone: string): Promise<GitHistory | null> {
    const checkout = await this.#findCheckout();
    return 'top' in checkout ? readHistory(checkout, selectorOf(this.root, this.#options.patterns), timeZone) : null;
  }

  /** The documents as they were where HEAD left `ref`. */
  async base(ref: string): Promise<Base> {
    const checkout = await this.#findCheckout();
    if (!('top' in checkout)) throw new InputError(`--base needs a git checkout at ${this.root}: ${checkout.reason}.`);
    const { patterns } = this.#options;
    const base = await readBase(checkout, selectorOf(this.root, patterns), ref);
    const paths = [...base.snapshot.files, ...base.snapshot.unreadable].map(({ path }) => path);
    const unmatched = includesOf(patterns).filter((pattern) => !paths.some(selectorOf(this.root, [pattern])));
    return { ...base, snapshot: { ...base.snapshot, unmatched } };
  }

  /** Whether a file at this absolute path is, or would be, one of the documents. */
  selects(path: string): boolean {
    return selectorOf(this.root, this.#options.patterns)(pathFrom(this.root, path));
  }

  /** One that git ignores, such as a database's volume, is passed over unless a pattern starts with its name. */
  async #unreadableFolders(folders: readonly string[]): Promise<Snapshot['unreadable']> {
    if (folders.length === 0) return [];
    const ignored = await gitList({ cwd: this.root, env: this.#env }, ['check-ignore', '--', ...folders]);
    const named = includesOf(this.#options.patterns).map((pattern) => `${pathFrom(this.root, pattern)}/`);
    return folders
      .filter((folder) => !ignored?.includes(folder) || named.some((pattern) => pattern.startsWith(`${folder}/`)))
      .map((path) => ({ path, reason: 'it is a folder that cannot be listed; check its permissions' }));
  }

  #findCheckout(): ReturnType<typeof findCheckout> {
    this.#checkout ??= findCheckout(this.root, this.#env);
    return this.#checkout;
  }
}
