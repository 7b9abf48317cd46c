import type { Context } from '../context.js';
import { part, type Span } from '../markdown/span.js';
import { findDate } from './dates.js';
import { type Fact, fact, type Values } from './fact.js';
import { priorityOf } from './priority.js';
import type { Tag } from './tags.js';

// The notations of Obsidian (Tasks, Kanban, Dataview, Reminder), Logseq, TaskPaper and todo.txt.

/** Gives what the value says, or null if the match was not this notation after all. */
type NotationReader = (value: Span, context: Context) => Fact[] | null;

const DAY = String.raw`(?:\[\[)?(?<value>\d{4}-\d\d-\d\d)(?:\]\])?(?: \d\d:\d\d)?`;
const NEXT_MARK = String.raw`(?=\s{0,4}(?:$|\p{Extended_Pictographic}|[#^][\w-]))`;
const afterMark = (marks: string, value: string): string => String.raw`(?:${marks})\ufe0f?\s{0,3}${value}`;

const day =
  (name: 'target' | 'closedOn'): NotationReader =>
  (value, { calendar }) => {
    const date = findDate(value, calendar);
    if (date?.problem) return [fact('problem', date.problem, 'tag', date.at)];
    return date?.day ? [fact(name, date.day, 'tag', date.at)] : null;
  };

const ending =
  (status: Values['status']): NotationReader =>
  (value, context) => [fact('status', status, 'tag', value), ...(day('closedOn')(value, context) ?? [])];

const priority: NotationReader = (value, context) => {
  const found = priorityOf(value, context);
  return found && [fact('priority', found.value, 'tag', found.at)];
};

/** `⛔ a1b2` names the tasks that come first, where `⛔ waiting` is a status. */
const prerequisites: NotationReader = (value, { legend }) =>
  /\d/.test(value.text) || value.text.split(/, ?/).some((name) => legend.aliases.has(name))
    ? [fact('dependsOn', value.text, 'tag', value)]
    : null;

/** One without a reader gives no value. It leaves the title, and the body keeps it. */
const NOTATIONS: [pattern: string, read?: NotationReader][] = [
  [afterMark('📅|🗓|📆|⏰', DAY), day('target')],
  [String.raw`@\{(?<value>[^{}]{6,30})\}(?:\s?@@\{[^{}]{1,12}\})?`, day('target')],
  [String.raw`\(@${DAY}\)`, day('target')],
  [String.raw`(?<!\S)(?:@|//|>)${DAY}`, day('target')],
  [String.raw`<time datetime="(?<value>[^"<>]{7,30})"\s?(?:/>|>[^<>]{0,40}</time>)`, day('target')],
  [String.raw`@(?:due|deadline)\((?<value>[^()]{4,30})\)`, day('target')],
  [String.raw`[[(]due::\s?${DAY}[\])]`, day('target')],
  [String.raw`[[(]completion::\s?${DAY}[\])]`, day('closedOn')],
  [String.raw`(?:❌\ufe0f?\s?|[[(]cancell?ed::\s?)${DAY}[\])]?`, ending('dropped')],
  [String.raw`(?<!\S)@(?<value>done(?: ?\([^()]{4,30}\))?)(?!\S)`, ending('done')],
  [String.raw`(?<!\S)@(?<value>cancell?ed(?: ?\([^()]{4,30}\))?)(?!\S)`, ending('dropped')],
  [String.raw`(?<!\S)@(?:priority\()?(?<value>critical|high|medium|low)\)?(?!\S)`, priority],
  [afterMark('🆔', String.raw`(?<value>[\w-]{1,40})`), (value) => [fact('alias', value.text, 'tag', value)]],
  [String.raw`[[(]id::\s?(?<value>[a-z\d]{1,40})[\])]`, (value) => [fact('alias', value.text, 'tag', value)]],
  [afterMark('⛔', String.raw`(?<value>[\w-]{1,40}(?:, ?[\w-]{1,40}){0,20})${NEXT_MARK}`), prerequisites],
  [String.raw`(?<=\s)\^(?<value>[a-zA-Z][a-zA-Z\d-]{3,40}|\d[a-z\d]{5})\s{0,4}$`, () => []],
  [String.raw`(?<=\n\s{0,40})(?:(?:id|collapsed):: [\w-]{1,40}|:LOGBOOK:[^]{0,2000}?:END:)`, () => []],
  [afterMark('➕|🛫|⏳|⌛', DAY)],
  [afterMark('🔁', String.raw`every [\w ,]{1,60}?${NEXT_MARK}`)],
  [afterMark('🏁', String.raw`(?:keep|delete)\b`)],
  [String.raw`[[(](?:created|start|scheduled|repeat|onCompletion)::[^[\]()]{1,60}[\])]`],
  [String.raw`(?<!\S)@(?:(?:created|started|start|defer|est|estimate|lasted)\([^()]{1,30}\)|today(?!\S))`],
  [String.raw`(?<!\S)t:${DAY}`],
];

const PATTERNS = NOTATIONS.map(([pattern, read]) => ({ pattern: new RegExp(pattern, 'dgu'), read }));
const MAY_HOLD_ONE = /[@^\u231b-\u27bf\ud83c\ud83d]|::|:END:|<time|[/>:]20\d\d-/;
const MOST_OF_A_KIND = 5;

export function toolTags(view: Span, context: Context): Tag[] {
  if (!MAY_HOLD_ONE.test(view.text)) return [];
  return PATTERNS.flatMap(({ pattern, read }) =>
    [...view.text.matchAll(pattern)].slice(0, MOST_OF_A_KIND).flatMap(({ 0: text, index, indices }): Tag[] => {
      const whole = { start: view.start + index, end: view.start + index + text.length };
      const [from = 0, to = 0] = indices?.groups?.value ?? [];
      const facts = read ? read(part(view, from, to), context) : [];
      return facts ? [{ ...whole, facts: facts.map((each) => ({ ...each, whole })), staysInBody: !read }] : [];
    }),
  );
}
