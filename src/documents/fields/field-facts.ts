import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { bare, plain, unstruck } from '../markdown/inline.js';
import { blanked, part, type Span } from '../markdown/span.js';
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

const LONGEST_VALUE = 600;
const RELEASE =
  /^(?:(?:before|by|for|in)\s)?(?:v\d+(?:\.[\dx]+){0,3}|\d+(?:\.[\dx]+){1,3})(?:-[a-z\d.]{1,12})?(?![\w.]\w)/i;
const YES = /^(?:yes|y|x|true|sí|si|sim|oui|ja|да|是|はい|예)$/i;

/** Reads one field. `view` is its value without markup or what was struck out. */
class Reading {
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

  date(name: 'target' | 'closedOn' | 'revisitOn' | 'snoozedUntil'): Span | null {
    const found = findDate(this.view, this.context.calendar);
    if (found?.problem) this.say('problem', `${this.field.name.toLowerCase()} ${found.problem}`, found.at);
    this.say(name, found?.day, found?.at);
    return found?.at ?? null;
  }
}

function priority(reading: Reading): void {
  const found = priorityOf(reading.view, reading.context);
  reading.say('priority', found?.value, found?.at);
}

function target(reading: Reading): void {
  const date = reading.date('target');
  const rest = plain(blanked(reading.view, date ? [date] : []).text).replace(/^[\s(—–,-]+/, '');
  if (/^20\d\d$/.test(rest) && !date) return reading.say('target', `${rest}-12-31`);
  const [stage] = /^\p{L}+ ?#?\d{1,3}\b/u.exec(rest) ?? [];
  const isStage = stage && reading.context.vocabulary.stages.exactly(stage.replace(/\P{L}/gu, ''));
  reading.say('milestone', RELEASE.exec(rest)?.[0] ?? (isStage ? stage : null));
}

const READERS: Partial<Record<Role, (reading: Reading) => void>> = {
  id(reading) {
    const id = plain(reading.field.value.text).replace(/^\[(.*)\]$/, '$1');
    if (/^[\p{L}\p{N}#][\p{L}\p{N}_.#‑-]{0,40}$/u.test(id)) reading.say('id', id.replace(/\.$/, ''));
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

/** More words than this beside a value are worth keeping. */
const MOST_DROPPED_WORDS = 1;

/** What a field says, and whether that is all that it says. One that says more is also kept as written. */
export function readField(field: Field, context: Context): { facts: Fact[]; isSpent: boolean } {
  const reader = field.role && READERS[field.role];
  if (!reader) return { facts: [], isSpent: field.role === 'title' || field.role === 'number' };
  const reading = new Reading(field, context);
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
