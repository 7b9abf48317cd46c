import type { Diagnostic, Document } from '../model/document.js';
import type { SourceFile } from '../model/source.js';
import { decodeText } from '../model/text.js';
import type { Context } from './context.js';
import { readDateline } from './dateline.js';
import { type Calendar, orderIn } from './fields/dates.js';
import { factsNamed } from './fields/fact.js';
import { findIdFamilies } from './fields/ids.js';
import type { Passed } from './fields/statement.js';
import { namesWork } from './fields/topic.js';
import { keptBeside, readFileItem } from './files/file-item.js';
import { buildItems, type ReadItem } from './items/build.js';
import { merge } from './items/merge.js';
import { attachNotes } from './items/notes.js';
import { objectionsTo } from './items/select.js';
import { witnessesOf } from './items/settle.js';
import { withImpliedLayout } from './layout/implied.js';
import { readFrontMatter } from './markdown/front-matter.js';
import { findIgnores } from './markdown/ignores.js';
import { oversize, refusalOf } from './markdown/limits.js';
import { outlineOf } from './markdown/outline.js';
import { Page } from './markdown/page.js';
import { parseBlocks } from './markdown/parse.js';
import { findSwallowed } from './markdown/swallowed.js';
import type { ReadingOptions } from './options.js';
import { collect } from './shapes/collect.js';
import { learnLegend } from './vocabulary/legend.js';
import { vocabularyFor } from './vocabulary/vocabulary.js';

/** A document, with how it came to be read so. */
export interface Reading {
  document: Document;
  items: ReadItem[];
  passed: Passed[];
  /** Null when the file was refused. */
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
  return { document, items: [], passed: [], context: null };
}

function problemsOf(items: readonly ReadItem[], page: Page): Diagnostic[] {
  const facts = items
    .flatMap(witnessesOf)
    .flatMap(({ facts: own, place }) => factsNamed([...own, ...place.facts], 'problem'));
  return [...new Set(facts)].map(({ at, value }) => ({ line: page.lineAt(at.start), message: value }));
}

/** Every step from text to items, but for the dependencies between them. */
export function readText(path: string, text: string, options: ReadingOptions): Reading {
  const page = new Page(text);
  const refusal = refusalOf(page, text);
  if (refusal) return refused(path, refusal);
  const matter = readFrontMatter(page);
  const parsed = parseBlocks(page, matter.nextLine);
  if (parsed.refusal) return refused(path, parsed.refusal);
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
  const { statements, passed, prose, title } = collect(outline, context);
  const objections = objectionsTo(
    statements,
    namesWork(`${path.slice(path.lastIndexOf('/') + 1)} ${title}`, context),
    context,
  );
  const fileItem = readFileItem(path, outline, matter, context);
  const found = merge(
    statements,
    (statement) => !objections.has(statement) || Boolean(options.keep?.(statement.headline.title)),
  );
  const accounts = fileItem
    ? [{ main: fileItem, repeats: [], notes: [] }, ...keptBeside(fileItem, found, context)]
    : found;
  const mains = new Set(accounts.map(({ main }) => main.extent));
  const others = statements.filter(({ extent }) => !mains.has(extent));
  attachNotes(
    accounts,
    [...prose, ...others.flatMap(({ shape, headline }) => (shape === 'list' ? headline.at : []))],
    context,
  );
  const items = buildItems(accounts, path, parsed.definitions, context);

  const repeats = new Set(accounts.flatMap((account) => account.repeats.map(({ statement }) => statement)));
  for (const statement of others.filter((each) => !repeats.has(each))) {
    passed.push({
      ...statement.extent,
      text: statement.headline.title,
      reason: objections.get(statement) ?? 'its list only repeats the items',
    });
  }

  const { reviewOn, updatedOn } = readDateline(page, matter.values, calendar, vocabulary, [...mains]);
  const diagnostics = [...swallowed, ...ignores.diagnostics, ...problemsOf(items, page)].sort(
    (a, b) => a.line - b.line,
  );
  const document = {
    path,
    items: items.map(({ item }) => item),
    questions: [],
    ...(fileItem && { isItem: true as const }),
    diagnostics,
    readable: swallowed.length === 0,
    reviewOn,
    updatedOn,
    leftOut: [
      ...passed.flatMap(({ start, end, byUser }) => (byUser ? { from: page.lineAt(start), to: page.lineAt(end) } : [])),
      ...[...ignores.lines].map((line) => ({ from: line, to: line })),
    ],
  };
  return { document, items, passed: fileItem ? [] : passed, context };
}

export function readFile({ path, bytes }: SourceFile, options: ReadingOptions): Reading {
  const tooLarge = oversize(bytes);
  return tooLarge ? refused(path, tooLarge) : readText(path, decodeText(bytes).text, options);
}
