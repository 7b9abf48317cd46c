import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { bare, plain, unstruck } from '../markdown/inline.js';
import { blanked, part, type Span, trimmed } from '../markdown/span.js';
import { PAST } from '../vocabulary/cues.js';
import type { Role } from '../vocabulary/language.js';
import { findDate } from './dates.js';
import { type Fact, fact, type Values } from './fact.js';
import { type Field, textOf } from './field.js';
import { issueOf } from './issue-link.js';
import { ownersOf } from './owners.js';
import { isPlaceholder } from './placeholder.js';
import { priorityOf } from './priority.js';
import { BOX, leadingStatus, statusOf } from './status.js';
import { statusTag } from './tags.js';
import { findTarget } from './target.js';

const LONGEST_VALUE = 600;
const RELEASE =
  /^(?:(?:before|by|for|in)\s)?(?:v\d+(?:\.[\dx]+){0,3}|\d+(?:\.[\dx]+){1,3})(?:-[a-z\d.]{1,12})?(?![\w.]\w)/i;
/** Logseq adds one to a block when something links to it. */
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const PRIORITY_LABEL = /(?<![\w-])(?:(?:priority|prio|severity)\s?[:/-]{1,2}\s?\w+|P[0-4](?![\w-]))/i;
const YES = /^(?:yes|y|x|true|sí|si|sim|oui|ja|да|是|はい|예)$/i;

/** Reads one field. `view` is its value without markup or what was struck out. */
class FieldReading {
  readonly facts: Fact[] = [];
  readonly view: Span;
  readonly field: Field;
  readonly context: Context;

  constructor(field: Field, context: Context) {
    const value = field.value.text === '' ? (field.bullets[0] ?? field.value) : field.value;
    this.view = bare(unstruck(part(value, 0, LONGEST_VALUE)));
    this.field = field;
    this.context = context;
  }

  say<Name extends keyof Values>(name: Name, value: Values[Name] | null | undefined, at = this.field.value): void {
    if (value !== null && value !== undefined)
      this.facts.push(fact(name, value, this.field.form, at, this.field.whole));
  }

  imply(status: Values['status']): void {
    this.facts.push(fact('status', status, 'implied', this.field.value, this.field.whole));
  }

  date(name: 'target' | 'closedOn' | 'revisitOn' | 'snoozedUntil', find = findDate): Span | null {
    const found = find(this.view, this.context.calendar);
    if (found?.problem) this.say('problem', `${this.field.name.toLowerCase()} ${found.problem}`, found.at);
    this.say(name, found?.day, found?.at);
    return found?.at ?? null;
  }
}

function priority(reading: FieldReading): void {
  const found = priorityOf(reading.view, reading.context);
  reading.say('priority', found?.value, found?.at);
}

function target(reading: FieldReading): void {
  const { view, context } = reading;
  // A column of targets says "Done" or "Won't do" once there is none.
  const ending = statusTag(trimmed(view), context)?.facts[0];
  if (ending?.name === 'status' && isFinished(ending.value) && /\p{L}/u.test(ending.at.text))
    return reading.imply(ending.value);
  const date = reading.date('target', findTarget);
  const rest = plain(blanked(view, date ? [date] : []).text).replace(/^[\s(—–,-]+/, '');
  const [stage] = /^\p{L}+ ?#?\d{1,3}\b/u.exec(rest) ?? [];
  const isStage = stage && context.vocabulary.stages.exactly(stage.replace(/\P{L}/gu, ''));
  reading.say('milestone', RELEASE.exec(rest)?.[0] ?? (isStage ? stage : null));
}

const READERS: Partial<Record<Role, (reading: FieldReading) => void>> = {
  id(reading) {
    const id = plain(reading.field.value.text).replace(/^\[(.*)\]$/, '$1');
    if (!UUID.test(id) && /^[\p{L}\p{N}#][\p{L}\p{N}_.#‑-]{0,40}$/u.test(id)) reading.say('id', id.replace(/\.$/, ''));
  },
  status(reading) {
    const found = statusOf(reading.view, reading.context);
    const isDoneColumn = reading.context.vocabulary.statuses.exactly(reading.field.name) === 'done';
    if (!found && isDoneColumn) return READERS.closed?.(reading);
    reading.say('status', found?.value, found?.at);
    const date = isFinished(found?.value) ? findDate(reading.view, reading.context.calendar) : null;
    if (date?.hasYear && !date.isPeriod) reading.say('closedOn', date.day, date.at);
  },
  priority,
  severity: priority,
  owner(reading) {
    const { value, bullets } = reading.field;
    const owners = (value.text ? [value] : bullets).flatMap((each) => ownersOf(unstruck(each).text, reading.context));
    if (owners.length > 0) reading.say('owners', owners);
  },
  target,
  milestone(reading) {
    const date = findDate(reading.view, reading.context.calendar);
    if (date?.hasYear) reading.say('target', date.day, date.at);
    const text = plain(reading.view.text);
    reading.say(
      'milestone',
      /^\d+$/.test(text) ? `${reading.field.name} ${text}` : plain(reading.field.value.text) || null,
    );
  },
  closed(reading) {
    const date = reading.date('closedOn');
    const isDone = YES.test(reading.view.text.trim()) || leadingStatus(reading.view, reading.context)?.value === 'done';
    if (date || isDone) reading.imply('done');
  },
  resolution(reading) {
    const status = leadingStatus(reading.view, reading.context)?.value;
    const isPlace = /\s(?:in|by)$/i.test(reading.field.name);
    if (status) reading.imply(status);
    else if (isPlace || PAST.test(reading.view.text.trim())) reading.imply('done');
  },
  blocker: (reading) => reading.imply('blocked'),
  revisit(reading) {
    const date = findDate(reading.view, reading.context.calendar);
    // In prose, a bare month or quarter is as likely to be a word or a name.
    if (date?.hasYear) reading.date('revisitOn');
    reading.say('revisitWhen', textOf(reading.field));
  },
  snooze: (reading) => reading.date('snoozedUntil'),
  exitCriteria(reading) {
    const { value, bullets, more } = reading.field;
    const { page } = reading.context;
    const written =
      bullets.length > 0
        ? [value.text, ...bullets.map((each) => page.markdown(each))]
        : `${value.text} ${more}`.split(/<br ?\/?>/i);
    const criteria = written.map((each) =>
      each
        .trim()
        .replace(/^[-•] /, '')
        .replace(BOX, '')
        .trim(),
    );
    reading.say('exitCriteria', criteria.filter(Boolean));
  },
  dependsOn: (reading) => reading.say('dependsOn', textOf(reading.field)),
  issue: (reading) => reading.say('issue', issueOf(reading.field.value)),
};

/** `Labels: bug, priority:P0`. */
function priorityLabel({ name, value }: Field, context: Context): Fact[] {
  const label = /^(?:labels?|tags?)$/i.test(name) ? PRIORITY_LABEL.exec(value.text) : null;
  const found = label && priorityOf(part(value, label.index, label.index + label[0].length), context);
  return found ? [fact('priority', found.value, 'implied', found.at)] : [];
}

/** More words than this beside a value are worth keeping. */
const MOST_DROPPED_WORDS = 1;

/** What a field says, and whether that is all that it says. One that says more is also kept as written. */
export function readField(field: Field, context: Context): { facts: Fact[]; isSpent: boolean } {
  const reader = field.role && READERS[field.role];
  if (!reader)
    return {
      facts: field.role === 'detail' ? priorityLabel(field, context) : [],
      isSpent: field.role === 'title' || field.role === 'number',
    };
  const reading = new FieldReading(field, context);
  const isBox = field.role === 'status' && BOX.test(reading.view.text);
  if (!isBox && isPlaceholder(field.more ? textOf(field) : reading.view.text, context))
    return { facts: [], isSpent: true };
  reader(reading);
  const { facts, view } = reading;
  if (field.role === 'resolution' || field.role === 'blocker') return { facts, isSpent: false };
  const read = facts.filter(({ form }) => form !== 'implied').map(({ at }) => at);
  const isWhole = field.role === 'exitCriteria' || field.role === 'dependsOn' || field.role === 'revisit';
  const left = blanked(view, read).text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
  return {
    facts,
    isSpent: facts.length > 0 && (isWhole || (left <= MOST_DROPPED_WORDS && !(field.value.text && field.more))),
  };
}
