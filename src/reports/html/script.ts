import { abridge, groupBy } from '../../model/group.js';
import { nameOf } from '../../model/item.js';
import { documentUrl } from '../../model/source.js';
import { countOf, figure, listOf } from '../../model/words.js';
import * as phrases from '../debt/phrases.js';
import * as tallies from '../debt/tallies.js';
import * as trend from '../debt/trend.js';
import { clean, placeOf } from '../wording.js';
import * as charts from './browser/charts.js';
import * as comparison from './browser/comparison.js';
import * as controls from './browser/controls.js';
import * as data from './browser/data.js';
import * as filters from './browser/filters.js';
import * as itemTable from './browser/item-table.js';
import * as main from './browser/main.js';
import * as markup from './browser/markup.js';
import * as panels from './browser/panels.js';

/**
 * The page draws each project with the same code that wrote its first view. Its script is the source text of these
 * functions and constants, in one scope. So these modules must export all that they declare, under names of their
 * own, keep their constants plain JSON, and import only what is listed here.
 */
const MODULES: Record<string, unknown>[] = [
  { abridge, groupBy, nameOf, documentUrl, countOf, figure, listOf, clean, placeOf },
  phrases,
  tallies,
  trend,
  charts,
  comparison,
  controls,
  data,
  filters,
  itemTable,
  main,
  markup,
  panels,
];

export const SCRIPT = [
  // Run from source, a bundler wraps inner functions in this to keep their names.
  'const __name = (inner) => inner;',
  ...MODULES.flatMap((module) => Object.entries(module)).map(
    ([name, value]) => `const ${name} = ${typeof value === 'function' ? String(value) : JSON.stringify(value)};`,
  ),
  'start();',
].join('\n');
