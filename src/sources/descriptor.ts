import type { z } from 'zod';
import type { Environment, ServiceContext, Stamp } from '../model/service.js';
import type { Revision, Source, SourceFile, WriteBack } from '../model/source.js';

export interface BranchAddress {
  /** `owner/name`. */
  repository: string;
  /** Null for the default branch. */
  branch: string | null;
}

export interface RemoteSourceOptions extends BranchAddress {
  /** Files, folders and globs, from the repository's root. One that starts with `!` excludes. */
  patterns: readonly string[];
  /** The patterns are places to look, as across an organisation: once one has matched, no other is reported missing. */
  areAlternatives?: boolean;
}

export type FileSelection = Pick<RemoteSourceOptions, 'patterns' | 'areAlternatives'>;

/** Documents on a host. Its methods answer for the commit of the last `read`, or else that of the first call. */
export interface RemoteSource extends Source {
  /** Other files of that same commit. Its `read` never moves on to a later one. */
  select(selection: FileSelection): Promise<RemoteSource>;
  /** The path of every file. In a repository too large to list at once, those near its root. */
  paths(): Promise<string[]>;
}

export interface OnboardingPullRequest {
  id: string;
  url: string;
  state: 'open' | 'merged' | 'closed';
  body: string;
  /** The files that it adds, changes or deletes. */
  paths: string[];
}

/** The pull request that offers a repository its `debtsync.yaml`. */
export interface Onboarding {
  /** The newest from the branch, in any state, and also once the branch is deleted. One from a fork does not count. */
  find(): Promise<OnboardingPullRequest | null>;
  /**
   * Makes the branch at `base` unless it exists, adds the file unless the branch has it, and opens the pull request.
   * No commit is ever replaced, and after a failure the next call carries on. Resolves to its address.
   */
  open(offer: { title: string; body: string; file: SourceFile }, base: Revision & { branch: string }): Promise<string>;
  describe(pullRequest: OnboardingPullRequest, body: string): Promise<void>;
}

export interface OnboardingOptions {
  /** `owner/name`. */
  repository: string;
  /** The pull request's own branch. */
  branch: string;
}

export interface WriteBackOptions {
  /** `owner/name`. */
  repository: string;
  /** Names the branch. */
  project: string;
}

export interface ListedRepository {
  /** It survives a rename. */
  id: string;
  /** `owner/name`. */
  name: string;
  topics: string[];
  isFork: boolean;
  isArchived: boolean;
}

/** A server that holds repositories, reached with one credential. */
export interface Host {
  source(options: RemoteSourceOptions): RemoteSource;
  writeBack(options: WriteBackOptions): WriteBack;
  onboarding(options: OnboardingOptions): Onboarding;
  /** All of an organisation's or user's, or an error: a partial list would make the rest look gone. */
  repositories(owner: string): Promise<ListedRepository[]>;
  /** A stamp for each branch, which a push moves, in as few requests as can be. */
  poll(branches: readonly BranchAddress[]): Promise<Stamp[]>;
  /** True also for one that cannot be seen. */
  isPrivate(repository: string): Promise<boolean>;
  /** False only when the account is known to lack write access. */
  mayPush(repository: string): Promise<boolean>;
}

/** All that the rest of the program knows of one kind of host. Importing a descriptor must load no SDK. */
export interface HostDescriptor<Options> {
  /** The project option that holds `options`. Without it, a tracker of this type lends its own. */
  type: string;
  description: string;
  options: z.ZodType<Options>;
  /** A name for the secret that is safe in logs. It throws when the secret is not set. */
  credential(options: Options, env: Environment): string;
  /** Repositories that are read at the same time share requests. */
  sharesRequests?: boolean;
  open(options: Options, env: Environment, context: ServiceContext): Promise<Host>;
}
