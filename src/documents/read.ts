import type { Document } from '../model/document.js';
import type { FileSet, Source, SourceFile } from '../model/source.js';
import { dropCompanions } from './files/companions.js';
import { fillFromPlans, linkPlans } from './files/plans.js';
import { resolveDependencies } from './items/dependencies.js';
import type { ReadingOptions } from './options.js';
import { readFile } from './pipeline.js';
import { readReviewSchedule } from './review-interval.js';

export type OptionsFor = (path: string) => ReadingOptions;

function readLinked(files: readonly SourceFile[], optionsFor: OptionsFor) {
  const readings = files.map((file) => readFile(file, optionsFor(file.path)));
  for (const reading of readings) reading.document.review = readReviewSchedule(reading);
  dropCompanions(readings);
  const links = linkPlans(readings);
  resolveDependencies(readings.flatMap(({ items }) => items));
  return { documents: readings.map(({ document }) => document), links };
}

function missingFrom(files: readonly SourceFile[], links: readonly { path: string }[]): string[] {
  const known = new Set(files.map(({ path }) => path));
  return [...new Set(links.map(({ path }) => path))].filter((path) => !known.has(path));
}

/** The items of each file, with dependencies resolved across all of them. No content makes it throw. */
export function readDocuments(files: readonly SourceFile[], optionsFor: OptionsFor = () => ({})): Document[] {
  return readLinked(files, optionsFor).documents;
}

/** The same, where a row that links to one of `plans` has its text. */
export function readWithLinks(files: readonly SourceFile[], optionsFor: OptionsFor, plans: FileSet) {
  const { documents, links } = readLinked(files, optionsFor);
  fillFromPlans(links, plans);
  return { documents, missingPlans: missingFrom(plans.files, links) };
}

/** The same, asking the source for the linked plans that are not among the files. */
export async function readWithPlans(
  files: readonly SourceFile[],
  optionsFor: OptionsFor,
  source: Pick<Source, 'linked'>,
): Promise<{ documents: Document[] }> {
  const { documents, links } = readLinked(files, optionsFor);
  const wanted = missingFrom(files, links);
  const more = wanted.length > 0 ? await source.linked(wanted) : { files: [], unreadable: [] };
  fillFromPlans(links, { files: [...files, ...more.files], unreadable: more.unreadable });
  return { documents };
}
