import type { Context } from '../context.js';
import type { Candidate } from '../fields/candidate.js';
import { factsNamed, has } from '../fields/fact.js';
import { fieldsOn, roleOf } from '../fields/field.js';
import { readHeadline } from '../fields/headline.js';
import { idKey } from '../fields/ids.js';
import { readTopic } from '../fields/topic.js';
import { idOf, type MergedItem } from '../items/item-index.js';
import type { Block } from '../markdown/block.js';
import type { FrontMatter } from '../markdown/front-matter.js';
import { plain } from '../markdown/inline.js';
import { blocksUnder, type Section } from '../markdown/outline.js';
import { spanAt } from '../markdown/span.js';
import { cluesOf, isIndex, isTemplate, type PathClues, pathFacts } from './path.js';
import { readWholeFile, type WholeFile } from './whole-file.js';

// A file is judged by its own path and text alone, so that no other file's coming or going changes how it is read.

const PART_NAME = /^(?:problem|overview|requirements|steps|repro|expected|actual|proposed|suggested|why|what|how)\b/i;
export const LIST_NAME =
  /\b(?:(?:tech)?debt|backlog|roadmap|todos?|findings|plans|audit|review|report|register|tracker|inventory|log|checklist|post ?mortem|retrospective)(?: updated| \(.*)?$|^roadmap\b/i;
/** A report has these, and each line under them is an item. */
const ACTIONS = /action items|follow-?up actions|アクションアイテム|再発防止/i;
const TRACKED = ['id', 'status', 'priority', 'severity', 'owner', 'target'];
const MOST_LOOKED_AT = 500;

const allOf = (sections: readonly Section[]): Section[] => sections.flatMap((each) => [each, ...allOf(each.children)]);

/** Problem, Impact, Acceptance criteria. */
const isPart = ({ name }: Section, context: Context): boolean => roleOf(name, context) !== null || PART_NAME.test(name);

/** Whether a title is that of a list of work, or of a page about one. */
const namesList = (title: string, context: Context): boolean =>
  readTopic(spanAt(0, title), context).kind !== null || LIST_NAME.test(title);

/** How many headings, rows and bullets have an ID, status, priority, owner or target of their own. */
function countTracked({ lead, sections }: WholeFile, context: Context): number {
  const hasField = (block: Block) =>
    'lines' in block &&
    block.lines.some((line) => fieldsOn(line, context).some(({ role }) => TRACKED.includes(role ?? '')));
  const inBlock = (block: Block): number => {
    if (block.type === 'table')
      return block.header.some(({ text }) => TRACKED.includes(roleOf(plain(text), context) ?? ''))
        ? block.rows.length
        : 0;
    const line = block.type === 'entry' ? block.lines[0] : undefined;
    if (block.type !== 'entry' || !line || hasField(block)) return 0;
    return Number(
      has(readHeadline(line, context).facts, 'id', 'priority', 'owners', 'target') || block.children.some(hasField),
    );
  };
  const inHeading = (section: Section): number => {
    if (!section.heading) return 0;
    const topic = readTopic(section.heading.text, context);
    if (topic.isStage) return 0;
    if (ACTIONS.test(section.name)) return 2;
    const isGroup = topic.isGeneric && has(topic.facts, 'status', 'priority');
    const isMarked = has(readHeadline(section.heading.text, context, { isHeading: true }).facts, 'id', 'priority');
    const hasOwnParts =
      section.blocks.some(hasField) || section.children.filter((each) => isPart(each, context)).length > 1;
    return Number(isGroup || isMarked || (hasOwnParts && !isPart(section, context)));
  };
  const blocks = [...lead, ...sections.flatMap(blocksUnder)].slice(0, MOST_LOOKED_AT);
  const counts = [...blocks.map(inBlock), ...allOf(sections).slice(0, MOST_LOOKED_AT).map(inHeading)];
  return counts.reduce((sum, count) => sum + count, 0);
}

/** It takes two signs, and nothing that speaks of a list. Three of the plainest signs settle it whatever the file holds. */
function isOneItem(file: WholeFile, clues: PathClues, hasPathStatus: boolean, context: Context): boolean {
  const { facts, fields, headline, lead, sections } = file;
  const isFiled = clues.itemFolder !== null;
  const id = factsNamed(facts, 'id').find(({ value }) => /\d/.test(value));
  const isTracked = has(facts, 'status', 'priority');
  const hasSign = isTracked || id !== undefined;
  const blocks = [...lead, ...sections.flatMap(blocksUnder)];
  const isProse = !blocks.some(({ type }) => type === 'entry' || type === 'table' || type === 'heading');
  const parts = sections.filter((each) => isPart(each, context)).length;
  const hasParts = parts > 1 && parts >= sections.length / 2;
  // `01-frontend.md` may only be sorted by its number.
  const isNumbered = clues.id !== null && (clues.id.length > 2 || isProse || fields.some(({ role }) => role));
  const isStated = isTracked && id?.form === 'field' && (isFiled || idKey(id.value) === idKey(clues.id ?? ''));
  if (isStated || (isFiled && (clues.id?.length ?? 0) > 2 && (hasSign || hasParts))) return true;

  const isBareList =
    !isTracked && !id && !hasParts && blocks.find(({ type }) => type !== 'heading')?.type !== 'paragraph';
  const hasTwoSigns = isFiled ? hasSign || hasParts || isNumbered || (hasPathStatus && isProse) : isNumbered && hasSign;
  return (
    hasTwoSigns &&
    !isBareList &&
    !namesList(headline.title, context) &&
    !LIST_NAME.test(clues.words) &&
    countTracked(file, context) < 2
  );
}

/** The file as one item, if it is one. */
export function readFileItem(path: string, root: Section, matter: FrontMatter, context: Context): Candidate | null {
  const { shape, headingLevel, includeSections, answers } = context.options;
  const clues = cluesOf(path);
  const isTold = shape === 'file';
  const isRuledOut = (shape ?? headingLevel ?? includeSections ?? answers) || (clues.itemFolder ?? clues.id) === null;
  if ((!isTold && isRuledOut) || isIndex(path) || isTemplate(path) || context.page.text.trim() === '') return null;

  const file = readWholeFile(root, matter, context);
  const start = file.heading?.heading?.start ?? 0;
  if (context.ignoredLines.has(context.page.lineAt(start))) return null;
  const handed = pathFacts(path, file.headline.title, context);
  if (!isTold && !isOneItem(file, clues, has(handed, 'status'), context)) return null;
  const { headline, facts, fields, kept, body } = file;
  const named = clues.words.charAt(0).toUpperCase() + clues.words.slice(1);
  return {
    headline: { ...headline, title: headline.title || named || (clues.id ?? path) },
    facts,
    fields,
    kept,
    body,
    shape: 'headings',
    extent: { start, end: context.page.text.length },
    place: { section: [], anchor: null, standing: 'work', isStaged: false, isPlanned: false, facts: handed },
    group: { make: 'file' },
  };
}

/** The lines in such a file that were read as items before, and have issues. They stay items. */
export const keptBeside = <Found extends MergedItem>(
  item: Candidate,
  found: readonly Found[],
  { options }: Context,
): Found[] =>
  found.filter(
    ({ main }) =>
      options.keep?.(main.headline.title) &&
      main.headline.at.end !== item.headline.at.end &&
      main.headline.title !== item.headline.title &&
      (idOf(main) === undefined || idOf(main) !== idOf(item)),
  );
