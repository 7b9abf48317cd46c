import type { Calendar } from './fields/dates.js';
import type { Page } from './markdown/page.js';
import type { ReadingOptions } from './options.js';
import type { Legend } from './vocabulary/legend.js';
import type { Vocabulary } from './vocabulary/vocabulary.js';

/** What every step knows about the document that it reads. */
export interface Context {
  page: Page;
  options: ReadingOptions;
  vocabulary: Vocabulary;
  legend: Legend;
  calendar: Calendar;
  /** The prefixes that several lines begin with, as in `D1` and `D2`. */
  idFamilies: Set<string>;
  ignoredLines: Set<number>;
}
