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

/**
 * The items of each file, with dependencies resolved across all of them. No content makes it throw.
 * Given the `plans` that `readWithPlans` found, a row that links to one has its text.
 */
export function readDocuments(
  files: readonly SourceFile[],
  optionsFor: OptionsFor = () => ({}),
  plans?: FileSet,
): Document[] {
  const { documents, links } = readLinked(files, optionsFor);
  if (plans) fillFromPlans(links, plans);
  return documents;
}

/** The same, asking the source for the linked plans that are not among the files. */
export async function readWithPlans(
  files: readonly SourceFile[],
  optionsFor: OptionsFor,
  source: Pick<Source, 'linked'>,
): Promise<{ documents: Document[]; plans: FileSet }> {
  const { documents, links } = readLinked(files, optionsFor);
  const known = new Set(files.map(({ path }) => path));
  const wanted = [...new Set(links.map(({ path }) => path))].filter((path) => !known.has(path));
  const more = wanted.length > 0 ? await source.linked(wanted) : { files: [], unreadable: [] };
  const plans = { files: [...files, ...more.files], unreadable: more.unreadable };
  fillFromPlans(links, plans);
  return { documents, plans };
}
