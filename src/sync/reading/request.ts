import type { ReadingOptions } from '../../documents/options.js';
import { readWithLinks } from '../../documents/read.js';
import type { Document } from '../../model/document.js';
import type { FileSet, SourceFile } from '../../model/source.js';
import { type KnownTitle, resemblesAny } from '../../reconcile/matching/recover.js';

/** The reader's `keep` option, as data. */
export interface KeptTitles {
  exactly: string[];
  resembling: KnownTitle[];
}

export interface RequestedFile extends SourceFile {
  options: Omit<ReadingOptions, 'keep'>;
  kept?: KeptTitles | undefined;
}

/** All that a reading depends on, as plain data. So it can be a cache's key, and be sent to a thread. */
export interface ReadRequest {
  files: RequestedFile[];
  /** Other files, which rows may link to. */
  plans: FileSet;
}

export interface Reading {
  documents: Document[];
  /** The paths that rows link to, and that the request did not hold. */
  missingPlans: string[];
}

/** Answers a request, here or in another thread. */
export type Reader = (request: ReadRequest) => Promise<Reading> | Reading;

export function keepOf({ exactly, resembling }: KeptTitles): (title: string) => boolean {
  const [titles, resembles] = [new Set(exactly), resemblesAny(resembling)];
  return (title) => titles.has(title) || (resembling.length > 0 && resembles(title));
}

export function readHere({ files, plans }: ReadRequest): Reading {
  const byPath = new Map(files.map(({ path, options, kept }) => [path, { ...options, keep: kept && keepOf(kept) }]));
  return readWithLinks(files, (path) => byPath.get(path) ?? {}, { ...plans, files: [...files, ...plans.files] });
}
