import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { bare, plain, struckIn } from '../text/inline.js';
import { blanked, part, type Span, splitSpan, trimmed } from '../text/span.js';
import { findDate } from '../values/dates.js';
import { leadingPriority } from '../values/priority.js';
import { markStatus, tokensOf } from '../values/status.js';
import type { Kind } from '../vocabulary/language.js';
import { isMark, type Lexicon, type Token, tokenize } from '../vocabulary/lexicon.js';
import { type Fact, fact, has } from './fact.js';
import { labelledTags, ownerTag } from './tags.js';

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
const VERSION = /(?<![\w.])(?:v\d+(?:\.[\dx]+){0,3}|\d+(?:\.[\dx]+){1,3})(?:-[a-z\d.]{1,12})?(?![\w.]\w)/i;
const LOOKS_BACK = /\b(?:as of|since|audit|review|added|updated|found|identified|from|session|retro\w*|incident)\b/i;
const NOT_URGENCY = /^(?:impact|risk|effort|term|level|path|value|complexity|roi|confidence|hanging)$/;
const MOST_WORDS = 7;

function without(tokens: readonly Token[], ...lexicons: Lexicon<unknown>[]): Token[] {
  const kept: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const length = Math.max(...lexicons.map((lexicon) => lexicon.at(tokens, at)?.length ?? 0));
    if (length > 0) at += length - 1;
    else kept.push(tokens[at] as Token);
  }
  return kept;
}

const wordsIn = (span: Span): Token[] =>
  tokensOf(span).filter((token) => !isMark(token) && !/^[\d#]+$/.test(token.word));

/** A status, where all else is filler: "Recently closed debt", but not "Closed beta". */
function statusIn(piece: Span, { vocabulary }: Context): Fact | null {
  const words = wordsIn(piece);
  for (let at = 0; at < Math.min(words.length, 12); at++) {
    const match = vocabulary.statuses.at(words, at);
    if (!match) continue;
    const [before, after] = [words.slice(0, at), words.slice(at + match.length)];
    const isFiller = (tokens: Token[]) =>
      without(tokens, vocabulary.filler, vocabulary.statuses, vocabulary.stages, vocabulary.priorities).length === 0;
    const isPast = /ed$|^done$/.test(words[at]?.word ?? '');
    const goesOn =
      /^(?:in|on|during|since|this|last|by|at|for|as|with|after|v\d+)$/.test(after[0]?.word ?? '') ||
      (isPast && vocabulary.sections.trailing.trailing(after)?.meaning === 'work');
    if (isFiller(before) && (isFiller(after) || (goesOn && match.meaning !== 'open')))
      return fact('status', match.meaning, 'section', part(piece, match.start, match.end));
  }
  return null;
}

function priorityIn(piece: Span, context: Context): { fact: Fact; rank: number; isAll: boolean } | null {
  const { filler, sections } = context.vocabulary;
  const words = wordsIn(piece);
  // "Open high-priority items" and "Deuda de prioridad alta" lead up to it.
  const lead = words.find(
    (word, at) =>
      at > 0 &&
      context.vocabulary.priorities.at(words, at) &&
      without(words.slice(0, at), filler, context.vocabulary.statuses).length === 0,
  );
  const found = leadingPriority(piece, context) ?? (lead ? leadingPriority(part(piece, lead.start), context) : null);
  if (!found) return null;
  const rest = found.rest.filter((token) => !isMark(token) && !/^\d+$/.test(token.word));
  const isAll = without(rest, filler, context.vocabulary.priorities).length === 0;
  const namesWork =
    sections.trailing.trailing(rest)?.meaning === 'work' && piece.text[found.at.end - piece.start] !== '-';
  if (found.form === 'word' && (NOT_URGENCY.test(rest[0]?.word ?? '') || !(isAll || namesWork))) return null;
  const isFix = /fix$/i.test(found.at.text);
  return {
    fact: fact('priority', found.value, 'section', found.at),
    rank: ['code', 'named', 'word', 'mark'].indexOf(found.form),
    isAll: (isAll && found.form !== 'mark') || isFix,
  };
}

function kindOf(words: Token[], { vocabulary }: Context): { kind: Kind | null; isWhole: boolean } {
  const { whole, leading, trailing } = vocabulary.sections;
  const trimmedWords = [words, without(words, vocabulary.filler)].filter((each) => each.length > 0);
  const exact = trimmedWords.map((each) => whole.exactly(each)).find(Boolean);
  if (exact) return { kind: exact, isWhole: true };
  if (words.length > 0 && trimmedWords.length === 1)
    return { kind: trailing.trailing(words)?.meaning ?? null, isWhole: true };
  const [first, last] = [
    leading.at(words)?.meaning,
    words.length <= MOST_WORDS * (/^[ -~]/.test(words[0]?.word ?? '') ? 1 : 3)
      ? trailing.trailing(words)?.meaning
      : undefined,
  ];
  return { kind: (first === 'aside' ? first : (last ?? first)) ?? null, isWhole: false };
}

export function readTopic(text: Span, context: Context): Topic {
  const whole = bare(part(text, 0, 300));
  const numbered = part(whole, NUMBERING.exec(whole.text)?.[0].length ?? 0);
  const tags = labelledTags(numbered, context);
  const facts: Fact[] = tags.flatMap((tag) => tag.facts).map((each) => ({ ...each, form: 'section' }));
  const date = findDate(blanked(numbered, tags), context.calendar);
  const version = VERSION.exec(blanked(numbered, date ? [date.at] : []).text);
  const versionAt = version && part(numbered, version.index, version.index + version[0].length);
  const view = blanked(numbered, [...tags, ...(date ? [date.at] : [])]);
  const pieces = splitSpan(view, BETWEEN)
    .map(trimmed)
    .filter((piece) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(piece.text));
  const [main = trimmed(view)] = pieces;
  const words = wordsIn(blanked(main, versionAt ? [versionAt] : []));

  const statuses = pieces.map((piece) => statusIn(piece, context));
  const mark = tokensOf(view, 300).find((token) => isMark(token) && markStatus(token, context));
  const marked = mark && markStatus(mark, context);
  const status =
    statuses.find(Boolean) ??
    (mark && marked && marked !== 'open' ? fact('status', marked, 'section', part(view, mark.start, mark.end)) : null);
  if (status) facts.push(status);
  else if (struckIn(text)[0]?.start === text.start) facts.push(fact('status', 'done', 'section', text));

  const priorities = pieces.map((piece) => priorityIn(piece, context));
  const [priority] = priorities.filter((each) => each !== null).sort((a, b) => a.rank - b.rank);
  if (priority && !/\b(?:P|priority )\d(?:\s?[-–/]\s?P|[-–/])\d/i.test(view.text)) facts.push(priority.fact);
  for (const piece of pieces)
    facts.push(...(ownerTag(piece, context)?.facts ?? []).map((each): Fact => ({ ...each, form: 'section' })));

  const stage = context.vocabulary.stages.at(words);
  const isNumberedStage =
    stage !== null &&
    (/^\s?[-#]?(?:\d|[A-Z]\b|[IVX]+\b|[一二三四五六七八九十])/.test(main.text.slice(stage.end)) ||
      /\d\s?$/.test(main.text.slice(0, stage.start)));
  const isRelease =
    versionAt !== null &&
    (words.length === 0 || stage !== null || /\b(?:before|for|by)\s+$/i.test(numbered.text.slice(0, version?.index)));
  if (isRelease)
    facts.push(
      fact(
        'milestone',
        plain(`${/\bbefore\s+$/i.exec(numbered.text.slice(0, version?.index))?.[0] ?? ''}${versionAt.text}`).replace(
          /^before /i,
          '',
        ),
        'section',
        versionAt,
      ),
    );
  const named = kindOf(words, context);
  const isLater =
    date?.isPeriod &&
    !LOOKS_BACK.test(view.text) &&
    (isRelease || isNumberedStage || date.at.start <= main.start || !isFinished(status?.value));
  if (date?.day && isLater) facts.push(fact('target', date.day, 'section', date.at));

  const isStage =
    isNumberedStage ||
    (words.length === 0 && (isRelease || Boolean(isLater))) ||
    (Boolean(isLater) && (date?.at.start ?? 0) <= main.start);
  const isGrouping =
    Boolean(statuses[0]) ||
    Boolean(priorities[0]?.isAll && pieces.length === 1) ||
    Boolean(priorities[0]?.isAll && priorities[0].rank > 0);
  const isWork =
    isStage || statuses.some(Boolean) || (priority !== undefined && priority.rank < 3) || has(facts, 'target');
  const isAside = named.kind === 'aside' && !isStage;
  return {
    kind: isAside ? 'aside' : isGrouping || isStage ? 'work' : (named.kind ?? (isWork ? 'work' : null)),
    isGeneric:
      (named.isWhole || isGrouping || words.length === 0) &&
      (pieces.length <= 1 ||
        !/[:—–-]/.test(view.text.slice(main.end - view.start, (pieces[1]?.start ?? 0) - view.start))),
    isStage,
    isPlan: context.vocabulary.plans.trailing(words) !== null,
    facts,
  };
}

/** Whether a document's title or file name says that it lists work. */
export function namesWork(name: string, { vocabulary }: Context): boolean {
  const tokens = tokenize(name, 300);
  const { sections, plans } = vocabulary;
  return tokens.some((_, at) => sections.whole.at(tokens, at)?.meaning === 'work' || plans.at(tokens, at));
}
