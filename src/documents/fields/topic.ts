import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { bare, struckIn } from '../markdown/inline.js';
import { blanked, part, type Span, splitSpan, trimmed } from '../markdown/span.js';
import { LOOKS_BACK } from '../vocabulary/cues.js';
import type { Kind } from '../vocabulary/language.js';
import { type Token, tokenize } from '../vocabulary/lexicon.js';
import { type Fact, fact, has } from './fact.js';
import { labelledTags } from './labelled-tags.js';
import { markIn, priorityIn, statusIn, timingIn, without, wordsIn } from './section-facts.js';
import { ownerTag } from './tags.js';

/** What a heading, or a line that introduces a list, says of all under it. */
export interface Topic {
  kind: Kind | null;
  /** It is made of known words alone, as in "Resolved items" or "Q3 2026", and so cannot name an item. */
  isGeneric: boolean;
  /** A step of a plan: a phase, a sprint, a release or a period. */
  isStage: boolean;
  /** It says in what order the work will be done, and so may name it a second time. */
  isPlan: boolean;
  facts: Fact[];
}

const NUMBERING =
  /^[^\p{L}\p{N}]{0,12}(?:\d{1,2}(?:\.\d{1,2}){0,3}[.)、]|\d{1,2}(?:\.\d{1,2}){1,2}(?=\s\p{L}{2})(?<!^0\.\d+)|[IVX]{1,4}\.|[A-H][.)](?=\s)|[一二三四五六七八九十]{1,3}、)/u;
const BETWEEN = /[()[\]（）【】:：|—,]|\s[–-]{1,2}\s/g;
const ORDINAL = /^\s?[-#]?(?:\d|[A-Z]\b|[IVX]+\b|[一二三四五六七八九十])/;
const SPREAD = /\b(?:P|priority )\d(?:\s?[-–/]\s?P|[-–/])\d/i;
/** The surest first. */
const PRIORITY_FORMS = ['code', 'named', 'word', 'mark'];
const LONGEST = 300;
/** A longer heading is a sentence, whose last word says little. Scripts without spaces count by the character. */
const MOST_TOKENS = { words: 7, characters: 21 };

/** The kind that the vocabulary gives a name, and whether it knows the whole of it. */
function kindOf(words: Token[], { vocabulary }: Context): { kind: Kind | undefined; isWhole: boolean } {
  const { whole, leading, trailing } = vocabulary.sections;
  const essential = without(words, vocabulary.filler);
  const exact = whole.exactly(words) ?? whole.exactly(essential);
  if (exact || essential.length === 0) return { kind: exact ?? trailing.trailing(words)?.meaning, isWhole: true };
  const isShort = words.length <= MOST_TOKENS[/^[ -~]/.test(words[0]?.word ?? '') ? 'words' : 'characters'];
  const [first, last] = [leading.at(words)?.meaning, isShort ? trailing.trailing(words)?.meaning : undefined];
  return { kind: first === 'aside' ? first : (last ?? first), isWhole: false };
}

export function readTopic(text: Span, context: Context): Topic {
  const whole = bare(part(text, 0, LONGEST));
  const unnumbered = part(whole, NUMBERING.exec(whole.text)?.[0].length ?? 0);
  const tags = labelledTags(unnumbered, context);
  const { date, version, isAimedAt } = timingIn(blanked(unnumbered, tags), context);
  const view = blanked(unnumbered, date ? [...tags, date.at] : tags);
  const pieces = splitSpan(view, BETWEEN)
    .map(trimmed)
    .filter((piece) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(piece.text));
  const [name = trimmed(view), second] = pieces;
  const words = wordsIn(blanked(name, version ? [version] : []));

  const statuses = pieces.map((piece) => statusIn(piece, context));
  const isStruck = struckIn(text)[0]?.start === text.start;
  const isClosed = isStruck || tags.some((tag) => has(tag.facts, 'closedOn'));
  const status =
    statuses.find(Boolean) ?? markIn(view, context) ?? (isClosed ? fact('status', 'done', 'section', text) : null);
  const priorities = pieces.map((piece) => priorityIn(piece, context));
  const [priority] = PRIORITY_FORMS.flatMap((form) => priorities.find((each) => each?.form === form) ?? []);

  const stage = context.vocabulary.stages.at(words);
  const isNumbered =
    stage !== null && (ORDINAL.test(name.text.slice(stage.end)) || /\d\s?$/.test(name.text.slice(0, stage.start)));
  const isRelease = version !== null && (words.length === 0 || stage !== null || isAimedAt);
  const leadsWithDate = date !== null && date.at.start <= name.start;
  // A day in a heading records when something happened; so does the month of a list of finished work.
  const isDue =
    date?.isPeriod === true &&
    !LOOKS_BACK.test(view.text) &&
    (isRelease || isNumbered || leadsWithDate || !isFinished(status?.value));
  const isStage = isNumbered || (words.length === 0 && (isRelease || isDue)) || (isDue && leadsWithDate);

  const tagged = [...tags, ...pieces.flatMap((piece) => ownerTag(piece, context) ?? [])].flatMap((tag) => tag.facts);
  const facts = [
    ...tagged.map((each): Fact => ({ ...each, form: 'section' })),
    ...(status ? [status] : []),
    ...(priority && !SPREAD.test(view.text) ? [fact('priority', priority.value, 'section', priority.at)] : []),
    ...(isRelease ? [fact('milestone', version.text, 'section', version)] : []),
    ...(isDue && date.day ? [fact('target', date.day, 'section', date.at)] : []),
  ];

  const { kind, isWhole } = kindOf(words, context);
  // "P1: Slow search" is an item, where "P1" and "High priority: this week" are groups.
  const isGrouping =
    Boolean(statuses[0]) || (priorities[0]?.isAll === true && (!second || priorities[0].form !== 'code'));
  const hintsAtWork =
    statuses.some(Boolean) || (priority !== undefined && priority.form !== 'mark') || has(facts, 'target');
  const hasSubtitle =
    second !== undefined && /[:：\]】—–-]/.test(view.text.slice(name.end - view.start, second.start - view.start));
  return {
    kind: isStage || (isGrouping && kind !== 'aside') ? 'work' : (kind ?? (hintsAtWork ? 'work' : null)),
    isGeneric: (isWhole || isGrouping) && !hasSubtitle,
    isStage,
    isPlan: context.vocabulary.plans.trailing(words) !== null,
    facts,
  };
}

/** Whether a document's title or file name says that it lists work. */
export function namesWork(name: string, { vocabulary: { sections, plans } }: Context): boolean {
  const tokens = tokenize(name, LONGEST);
  return tokens.some((_, at) => sections.whole.at(tokens, at)?.meaning === 'work' || plans.at(tokens, at));
}
