import type { Day } from '../model/day.js';
import type { Interval, ReviewSchedule } from '../model/document.js';
import { findDate } from './fields/dates.js';
import { plain } from './markdown/inline.js';
import { rangeAt, spanAt } from './markdown/span.js';
import type { Reading } from './pipeline.js';

const MONTHS: Record<string, number> = { month: 1, quarter: 3, year: 12 };
const DAYS: Record<string, number> = { day: 1, week: 7, fortnight: 14 };
const COUNTS: Record<string, number> = { other: 2, two: 2, three: 3, four: 4, six: 6, twelve: 12 };
const ADVERBS: Record<string, Interval> = {
  weekly: { days: 7 },
  biweekly: { days: 14 },
  fortnightly: { days: 14 },
  monthly: { months: 1 },
  quarterly: { months: 3 },
  semiannually: { months: 6 },
  twiceayear: { months: 6 },
  annually: { months: 12 },
  yearly: { months: 12 },
};

const HOW_OFTEN =
  /\b(?:(?<adverb>(?:bi-?)?weekly|fortnightly|(?<!bi-)monthly|quarterly|(?:semi-?)?annually|yearly|twice a year)|(?:every|each|once (?:a|per)) (?:(?<count>\d{1,3}|other|two|three|four|six|twelve) )?(?<unit>day|week|fortnight|month|quarter|year)s?)\b/i;
const ITSELF = String.raw`(?:(?:this|these|the|all|open|each|every|remaining|tech(?:nical)?|debt) ){0,4}(?:file|doc(?:ument)?|page|list|register|backlog|roadmap|tracker|board|log|debt|items?|entries)`;
/** A sentence that says how often the document itself is reviewed, and not pull requests, dependencies or access. */
const ABOUT_ITSELF = new RegExp(
  [
    String.raw`^(?:next )?review[ _-]?(?:cadence|frequency|interval|cycle|schedule|period)?\s?[:=]`,
    String.raw`^(?:cadence: )?(?:please |we )?review(?:ed)? (?:it |this )?(?:at least |once )?(?:${HOW_OFTEN.source.replace(/\?<\w+>/g, '?:')})`,
    String.raw`\breview ${ITSELF}(?![\w-])(?! of\b)`,
    String.raw`\b(?:${ITSELF}|it)(?: here)? (?:is|are|gets?|(?:should|must|will|is to) be) (?:\w+ and )?reviewed\b`,
  ].join('|'),
  'i',
);
const LAST_REVIEW =
  /\b(?:last[ _-]?review(?:ed)?(?:[ _-](?:on|date))?|(?<=^|[|·.] )reviewed(?:[ _-](?:on|at))?(?=\s?[:=]| 20))\s?[:=]?\s*["']?(.{4,40})/i;
const MENTION = /review/gi;
const [LONGEST_LINE, MOST_LINES] = [1000, 200];

function intervalIn(sentence: string): Interval | null {
  const { adverb, count = '1', unit } = HOW_OFTEN.exec(sentence.toLowerCase())?.groups ?? {};
  if (adverb) return ADVERBS[adverb.replace(/\W/g, '')] ?? null;
  const times = COUNTS[count] ?? Number(count);
  if (!unit || times === 0) return null;
  const months = MONTHS[unit];
  return months ? { months: months * times } : { days: (DAYS[unit] ?? 1) * times };
}

/** How often the document says that it is to be reviewed, and when it last was. What its items say is about them. */
export function readReviewSchedule({ context, items, document }: Reading): ReviewSchedule | undefined {
  if (!context) return undefined;
  const { page, calendar } = context;
  const extents = document.isItem ? [] : items.map(({ main }) => main.extent);
  const numbers = new Set<number>();
  for (const { index } of page.text.matchAll(MENTION)) {
    if (![extents, page.fences, page.comments].some((ranges) => rangeAt(ranges, index)))
      numbers.add(page.lineAt(index));
    if (numbers.size === MOST_LINES) break;
  }
  const textOf = (line: number) =>
    plain(
      page
        .line(line)
        .text.slice(0, LONGEST_LINE)
        .replace(/^[\s>#|]*(?:[-*+] |\d+\. )?/, ''),
    );
  // A sentence may go on in the next line.
  const wrapped = (line: number) => (/^\s*\p{Ll}[^:=]*$/u.test(page.line(line + 1).text) ? ` ${textOf(line + 1)}` : '');
  const lines = [...numbers].map((line) => textOf(line) + wrapped(line));
  const sentences = document.isItem ? [] : lines.flatMap((line) => line.split(/(?<=[.!?;])\s|\s[|·]\s/));
  const [every = null] = sentences.flatMap((each) => (ABOUT_ITSELF.test(each) && intervalIn(each)) || []);
  const days = lines.flatMap((line): Day | [] => {
    const date = findDate(spanAt(0, LAST_REVIEW.exec(line)?.[1] ?? ''), { ...calendar, anchor: null });
    return date?.day ?? [];
  });
  const reviewedOn = days.sort().at(-1) ?? null;
  return every || reviewedOn ? { every, reviewedOn } : undefined;
}
