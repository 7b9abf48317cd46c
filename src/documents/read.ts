import type { Document } from '../model/document.js';
import type { SourceFile } from '../model/source.js';
import { dropCompanions } from './files/companions.js';
import { resolveDependencies } from './items/dependencies.js';
import type { ReadingOptions } from './options.js';
import { type Reading, readFile } from './pipeline.js';

export type OptionsFor = (path: string) => ReadingOptions;

export function readAll(files: readonly SourceFile[], optionsFor: OptionsFor = () => ({})): Reading[] {
  const readings = files.map((file) => readFile(file, optionsFor(file.path)));
  dropCompanions(readings);
  resolveDependencies(readings.flatMap(({ items }) => items));
  return readings;
}

/** The items of each file, with dependencies resolved across all of them. No content makes it throw. */
export function readDocuments(files: readonly SourceFile[], optionsFor?: OptionsFor): Document[] {
  return readAll(files, optionsFor).map(({ document }) => document);
}
