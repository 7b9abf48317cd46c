import type { Diagnostic, Document } from '../model/document.js';
import type { SourceFile } from '../model/source.js';
import { decodeText } from '../model/text.js';
import type { Context } from './context.js';
import { readDateline } from './dateline.js';
import { type Detection, detect } from './detect/detect.js';
import { KEPT } from './detect/select.js';
import type { Candidate } from './fields/candidate.js';
import { type Calendar, orderIn } from './fields/dates.js';
import { factsNamed } from './fields/fact.js';
import { findIdFamilies } from './fields/ids.js';
import { keptBeside, readFileItem } from './files/file-item.js';
import { buildItems, type ReadItem } from './items/build.js';
import { occurrencesOf } from './items/settle.js';
import { withImpliedLayout } from './layout/implied.js';
import { readFrontMatter } from './markdown/front-matter.js';
import { findIgnores } from './markdown/ignores.js';
import { oversize, refusalOf } from './markdown/limits.js';
import { outlineOf, type Section } from './markdown/outline.js';
import { Page } from './markdown/page.js';
import { parseBlocks } from './markdown/parse.js';
import { findSwallowed } from './markdown/swallowed.js';
import type { ReadingOptions } from './options.js';
import { learnLegend } from './vocabulary/legend.js';
import { vocabularyFor } from './vocabulary/vocabulary.js';

/** A document, with how it came to be read so. */
export interface Reading {
  document: Document;
  items: ReadItem[];
  /** These two are null when the file was refused. */
  detection: Detection | null;
  context: Context | null;
}

function refused(path: string, diagnostic: Diagnostic): Reading {
  const document = {
    path,
    items: [],
    questions: [],
    diagnostics: [diagnostic],
    readable: false,
    reviewOn: null,
    updatedOn: null,
  };
  return { document, items: [], detection: null, context: null };
}

function problemsOf(items: readonly ReadItem[], page: Page): Diagnostic[] {
  const facts = items
    .flatMap(occurrencesOf)
    .flatMap(({ facts: own, place }) => factsNamed([...own, ...place.facts], 'problem'));
  return [...new Set(facts)].map(({ at, value }) => ({ line: page.lineAt(at.start), message: value }));
}

/** The steps before detection: the outline, and what is known of the document as a whole. */
export function parseDocument(text: string, options: ReadingOptions) {
  const page = new Page(text);
  const refusal = refusalOf(page, text);
  if (refusal) return { refusal };
  const matter = readFrontMatter(page);
  const parsed = parseBlocks(page, matter.nextLine);
  if (parsed.refusal) return { refusal: parsed.refusal };
  const swallowed = findSwallowed(page, parsed.blocks);
  const ignores = findIgnores(page, parsed.blocks);

  const vocabulary = vocabularyFor(options);
  const calendar: Calendar = {
    months: vocabulary.months,
    order: options.dateOrder ?? orderIn(page.text),
    anchor: null,
  };
  calendar.anchor = readDateline(page, matter.values, calendar, vocabulary).writtenOn;
  const legend = learnLegend(page.text, vocabulary);
  const context = {
    page,
    options,
    vocabulary,
    legend,
    calendar,
    idFamilies: findIdFamilies(page.text),
    ignoredLines: ignores.lines,
  };

  const outline = outlineOf(withImpliedLayout(parsed.blocks, context));
  return { outline, context, matter, swallowed, ignores, definitions: parsed.definitions };
}

/** A file that is one item raises no question. Lines in it are items too only if they already have issues. */
function asOneItem(main: Candidate, outline: Section, path: string, context: Context): Detection {
  const inside = context.options.keep ? detect(outline, path, context) : null;
  const kept = keptBeside(main, inside?.items ?? [], context);
  const reasons = new Map([[main, 'a file that is one item'], ...kept.map((each) => [each.main, KEPT] as const)]);
  return {
    items: [{ main, repeats: [], notes: [], isSure: true }, ...kept],
    questions: [],
    leftOut: inside?.leftOut ?? [],
    explain: () => ({ reasons, passed: [] }),
  };
}

/** Every step from text to items, but for the dependencies between them. */
export function readText(path: string, text: string, options: ReadingOptions): Reading {
  const parsed = parseDocument(text, options);
  if (parsed.refusal) return refused(path, parsed.refusal);
  const { outline, context, matter, swallowed, ignores, definitions } = parsed;
  const { page, calendar, vocabulary } = context;
  const fileItem = readFileItem(path, outline, matter, context);
  const detection = fileItem ? asOneItem(fileItem, outline, path, context) : detect(outline, path, context);
  const items = buildItems(detection.items, path, definitions, context);
  const extents = items.map(({ main }) => main.extent);
  const { reviewOn, updatedOn } = readDateline(page, matter.values, calendar, vocabulary, extents);
  const diagnostics = [...swallowed, ...ignores.diagnostics, ...problemsOf(items, page)].sort(
    (a, b) => a.line - b.line,
  );
  const document = {
    path,
    items: items.map(({ item }) => item),
    questions: detection.questions,
    ...(fileItem && { isItem: true as const }),
    diagnostics,
    readable: swallowed.length === 0,
    reviewOn,
    updatedOn,
    leftOut: [
      ...detection.leftOut.map(({ start, end }) => ({ from: page.lineAt(start), to: page.lineAt(end) })),
      ...[...ignores.lines].map((line) => ({ from: line, to: line })),
    ],
  };
  return { document, items, detection, context };
}

export function readFile({ path, bytes }: SourceFile, options: ReadingOptions): Reading {
  const tooLarge = oversize(bytes);
  return tooLarge ? refused(path, tooLarge) : readText(path, decodeText(bytes).text, options);
}
