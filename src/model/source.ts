import { createHash } from 'node:crypto';
import type { Checkup } from './checkup.js';

/** Paths use `/`, and are relative to the configuration file or to the repository's root. */
export interface SourceFile {
  path: string;
  bytes: Uint8Array;
}

export interface Revision {
  commit: string;
  /** When the checked-out commit was made, as an ISO time in UTC. */
  committedAt: string;
  /** Null on a detached head. */
  branch: string | null;
  /** The branch that is meant to be synced: the configured one, or else the remote's default, where known. */
  expectedBranch: string | null;
}

/** The documents of one project at one moment. */
export interface Snapshot {
  files: SourceFile[];
  /** Files that are there and cannot be read. */
  unreadable: { path: string; reason: string }[];
  /** Patterns that matched no file. */
  unmatched: string[];
  revision: Revision | null;
  /** The web address, ending in `/`, that paths are relative to: `https://github.com/acme/shop/blob/main/`. */
  webUrl: string | null;
  /** `owner/name`, when the documents are known to come from a repository on a host that we can read. */
  repository: string | null;
  /** The commit's own page, and what `webUrl` is for that commit. Neither ever changes. */
  permalinks: { commit: string; files: string } | null;
  /** The way from the repository's root to where paths start: empty, or ending in `/`. Null outside a repository. */
  folder: string | null;
  /** Null when the source cannot tell. */
  isPrivate: boolean | null;
}

export type FileSet = Pick<Snapshot, 'files' | 'unreadable'>;

export function hashOfFiles({ files, unreadable }: FileSet): string {
  const hash = createHash('sha256').update(JSON.stringify(unreadable));
  for (const { path, bytes } of files) hash.update(JSON.stringify([path, bytes.length])).update(bytes);
  return hash.digest('base64url');
}

export interface Source {
  read(): Promise<Snapshot>;
  /** Markdown files that the documents link to, by paths like their own. One that is missing, or outside the repository, is left out. */
  linked(paths: readonly string[]): Promise<FileSet>;
  /** The repository's tags, or null outside one. */
  tags(): Promise<string[] | null>;
  /** Those of the paths, from the repository's root, that exist as a file or folder; null outside a repository. */
  existing(paths: readonly string[]): Promise<Set<string> | null>;
  checkUp(): Promise<Checkup[]>;
}

export interface Proposal {
  /** Whole files, each of which differs from the snapshot's. */
  files: SourceFile[];
  /** One line for each edit. They hold the document's own words and the new values, and nothing else. */
  summary: string[];
}

export type ProposalState = { state: 'none' } | { state: 'open' | 'taken-over' | 'declined'; url: string };

/** The one pull request that brings a project's tracker changes home. */
export interface WriteBack {
  /** Opens it, updates it or leaves it alone. With no files, it closes the pull request. */
  propose(proposal: Proposal, base: Revision): Promise<ProposalState>;
}

/** A path or a branch's name, as part of an address. */
export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

/** Hosts serve a file at `OWNER/NAME/blob/REF/PATH`, or with `src/branch` or `src/commit` in place of `blob`. */
const FILE_ADDRESS = /^(https?:\/\/.*?([^/]+\/[^/]+)\/(?:blob|src\/branch|src\/commit)\/)(.*)$/;

/** `prefix` ends just before the branch or commit, and `rest` starts with it. Null for any other address. */
export function parseFileAddress(address: string): { prefix: string; repository: string; rest: string } | null {
  const [, prefix, repository = '', rest = ''] = FILE_ADDRESS.exec(address) ?? [];
  return prefix === undefined ? null : { prefix, repository, rest };
}

/** A link to a line (the plain view, since rendered Markdown has no line anchors) or to a heading. */
export function documentUrl(webUrl: string, path: string, at: { line: number } | { anchor: string | null }): string {
  const file = new URL(path.split('/').map(encodeURIComponent).join('/'), webUrl).href;
  const plain = /^(?:(?!\/blob\/).)*\/src\/(?:branch|commit)\//.test(webUrl) ? 'display=source' : 'plain=1';
  if ('line' in at) return `${file}?${plain}#L${at.line}`;
  return at.anchor ? `${file}#${encodeURIComponent(at.anchor)}` : file;
}
