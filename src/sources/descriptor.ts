import type { z } from 'zod';
import type { Environment, ServiceContext } from '../model/service.js';
import type { Source, WriteBack } from '../model/source.js';

export interface RemoteSourceOptions {
  /** `owner/name`. */
  repository: string;
  /** Null for the default branch. */
  branch: string | null;
  /** Files, folders and globs, from the repository's root. One that starts with `!` excludes. */
  patterns: readonly string[];
  /** The patterns are places to look, as across an organisation: once one has matched, no other is reported missing. */
  areAlternatives?: boolean;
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
  source(options: RemoteSourceOptions): Source;
  writeBack(options: WriteBackOptions): WriteBack;
  /** All of an organisation's or user's, or an error: a partial list would make the rest look gone. */
  repositories(owner: string): Promise<ListedRepository[]>;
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
  open(options: Options, env: Environment, context: ServiceContext): Promise<Host>;
}
