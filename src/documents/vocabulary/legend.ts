import type { Priority, Status } from '../../model/item.js';
import { type Lexicon, tokenize } from './lexicon.js';
import { BOXES, LOOSE_STATUS_MARKS, PRIORITY_MARKS } from './marks.js';
import type { Vocabulary } from './vocabulary.js';

/** What the marks without a fixed meaning mean in one document. */
export interface Legend {
  statuses: Map<string, Status>;
  priorities: Map<string, Priority>;
  boxes: Map<string, Status>;
  /** The names that follow `🆔`. */
  aliases: Set<string>;
}

const GLOSS = /(?:\[([^\sxX\]])\]|(\p{Extended_Pictographic}))[\ufe0f`*|:=–—\- \t]{0,12}([\p{L}\d'’ ]{1,30})/gu;

const ALIAS = /(?<=🆔\ufe0f? {0,3})[\w-]{1,40}/gu;

function meaningOf<Meaning>(gloss: string, lexicon: Lexicon<Meaning>, { filler }: Vocabulary): Meaning | undefined {
  const tokens = tokenize(gloss);
  const match = lexicon.at(tokens);
  return match && (match.length === tokens.length || filler.exactly(tokens.slice(match.length)))
    ? match.meaning
    : undefined;
}

/** A mark means what is first written beside it, whether in a legend, a heading or a cell: `🔴 Critical`, `[~] Blocked`. */
export function learnLegend(text: string, vocabulary: Vocabulary): Legend {
  const learnt: Omit<Legend, 'aliases'> = { statuses: new Map(), priorities: new Map(), boxes: new Map() };
  for (const [, box, mark = '', gloss = ''] of text.matchAll(GLOSS)) {
    if (box ? learnt.boxes.has(box) : learnt.statuses.has(mark) || learnt.priorities.has(mark)) continue;
    const status = meaningOf(gloss, vocabulary.statuses, vocabulary);
    const priority =
      (/^P[0-4]\b/.exec(gloss)?.[0] as Priority | undefined) ?? meaningOf(gloss, vocabulary.priorities, vocabulary);
    if (status) (box ? learnt.boxes : learnt.statuses).set(box ?? mark, status);
    else if (priority && !box) learnt.priorities.set(mark, priority);
  }
  // With four colours, red is the one above high.
  const colours: Record<string, Priority> = { ...PRIORITY_MARKS, ...(text.includes('🟠') && { '🔴': 'P0' }) };
  const usual = Object.entries(colours).filter(([mark]) => !learnt.statuses.has(mark));
  return {
    statuses: new Map([...Object.entries(LOOSE_STATUS_MARKS), ...learnt.statuses]),
    priorities: new Map([...usual, ...learnt.priorities]),
    boxes: new Map([...Object.entries(BOXES), ...learnt.boxes, ...vocabulary.boxes]),
    aliases: new Set(text.includes('🆔') ? text.match(ALIAS) : []),
  };
}
