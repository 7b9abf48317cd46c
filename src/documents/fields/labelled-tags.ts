import type { Context } from '../context.js';
import { plain } from '../markdown/inline.js';
import { part, type Span, trimmed } from '../markdown/span.js';
import { BEFORE_DATE } from '../vocabulary/cues.js';
import type { Role } from '../vocabulary/language.js';
import { findDate } from './dates.js';
import { type Fact, fact } from './fact.js';
import { issueOf } from './issue-link.js';
import { ownersOf } from './owners.js';
import { isPlaceholder } from './placeholder.js';
import { priorityOf } from './priority.js';
import { leadingStatus, tokensOf } from './status.js';
import { ownerTag, type Tag } from './tags.js';
import { findTarget } from './target.js';

/** What follows a field's name in the middle of a line. */
interface LabelledText {
  label: Span;
  hasColon: boolean;
  rest: Span;
  /** As far as the next separator, closing bracket, full stop or label. */
  clause: Span;
}

type LabelReader = (labelled: LabelledText, context: Context) => Fact | null | false;

const COLON = /^\s{0,3}(?:::?|：|=)/;
const CLAUSE_END =
  /[|·;；）]|，(?=[^，]{1,12}：)|(?<![([][^()[\]]{0,200})[)\]]|\.(?:\s|$)|\s[—–]\s|(?:,\s{0,3}\p{L}{2,12} |[,\s]\s{0,3})\p{L}{2,12}:\s|,\s(?:due|by)\s|$/u;
/** A handle or a name, and not the rest of "Team: no index on names". */
const OWNER = /^@|^\S+$|^\P{Ll}\S*(?: \S+){1,2}$/u;
const PLAINLY_OWNER = /owner|assign|respons/i;
const SLOTS: Role[] = ['owner', 'target', 'priority', 'milestone'];
const LONGEST = 400;

/** "Depends on" and "revisit when" read as labels without a colon; "requires" and "trigger" do not. */
const isLabel = ({ label, hasColon }: LabelledText): boolean => hasColon || label.text.includes(' ');
const written = (span: Span, { page }: Context): string => plain(page.span(span).text);

const day =
  (name: 'target' | 'closedOn' | 'revisitOn' | 'snoozedUntil'): LabelReader =>
  ({ label, hasColon, rest, clause }, { calendar }) => {
    const date =
      findDate(part(rest, 0, 60), calendar) ?? (hasColon && name === 'target' ? findTarget(clause, calendar) : null);
    if (
      !date ||
      !(hasColon || date.hasYear || (date.day && /^(?:due|eta|deadline)/i.test(label.text))) ||
      !BEFORE_DATE.test(rest.text.slice(0, date.at.start - rest.start))
    )
      return null;
    return date.day
      ? fact(name, date.day, 'tag', date.at)
      : fact('problem', `${label.text.toLowerCase()} ${date.problem}`, 'tag', date.at);
  };

const priority: LabelReader = ({ hasColon, clause }, context) => {
  const found = hasColon && priorityOf(clause, context);
  return found && fact('priority', found.value, 'tag', found.at);
};

const READERS: Partial<Record<Role, LabelReader>> = {
  target: day('target'),
  closed: day('closedOn'),
  snooze: day('snoozedUntil'),
  revisit(labelled, context) {
    const { label, clause } = labelled;
    const isQuoted = /["“]/.test(context.page.text.charAt(label.start - 1));
    return (
      day('revisitOn')(labelled, context) ||
      (isLabel(labelled) && !isQuoted && fact('revisitWhen', written(clause, context), 'tag', clause))
    );
  },
  dependsOn: (labelled) =>
    isLabel(labelled) &&
    (labelled.hasColon || /^[\w#-]*\d/.test(labelled.clause.text)) &&
    fact('dependsOn', labelled.clause.text, 'tag', labelled.clause),
  priority,
  severity: priority,
  status({ hasColon, clause }, context) {
    const found = hasColon && leadingStatus(clause, context);
    return found && fact('status', found.value, 'tag', found.at);
  },
  issue({ hasColon, rest, clause }, { page }) {
    const issue = hasColon && issueOf(page.span(rest));
    return issue && fact('issue', issue, 'tag', clause);
  },
  milestone: ({ hasColon, clause }) =>
    hasColon && /^.{0,20}\d.{0,9}$/.test(clause.text) && fact('milestone', plain(clause.text), 'tag', clause),
  exitCriteria: ({ hasColon, clause }, context) =>
    hasColon && fact('exitCriteria', [written(clause, context)], 'tag', clause),
  owner({ label, hasColon, clause }, context) {
    const isSpoken =
      /^(?:assigned to|owned by)$/i.test(label.text) && /^@|^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?$/u.test(clause.text);
    const isName = OWNER.test(clause.text) || (PLAINLY_OWNER.test(label.text) && clause.text.length < 50);
    if (hasColon ? !isName : !isSpoken) return null;
    const names = part(clause, 0, (ownerTag(clause, context) ?? clause).end - clause.start);
    const owners = ownersOf(names.text, context);
    return owners.length > 0 && fact('owners', owners, 'tag', context.page.span(names));
  },
};

function tagAfter(role: Role, label: Span, after: Span, context: Context): Tag | null {
  const reader = READERS[role];
  if (!reader) return null;
  const colon = COLON.exec(after.text)?.[0] ?? '';
  const rest = part(after, colon.length);
  const clause = trimmed(part(rest, 0, CLAUSE_END.exec(rest.text)?.index));
  if (clause.text === '') return null;
  if (colon && SLOTS.includes(role) && isPlaceholder(clause.text, context))
    return { start: label.start, end: clause.end, facts: [] };
  const said = reader({ label, hasColon: colon !== '', rest, clause }, context);
  if (!said) return null;
  const whole = { start: label.start, end: said.at.end };
  return { start: whole.start, end: whole.end, facts: [{ ...said, whole }] };
}

/** Every `due: …`, `📅 …`, `by March 2026` and `depends on …` in text without markup. */
export function labelledTags(span: Span, context: Context): Tag[] {
  const tags: Tag[] = [];
  if (!/[\d:：]|\s(?:when|if)\s|ed (?:to|by) /.test(span.text)) return tags;
  const { fields, statuses } = context.vocabulary;
  const tokens = tokensOf(span, span.text.length);
  let from = 0;
  for (const [at, { word, start, end }] of tokens.entries()) {
    if (start < from || /[\w/.-]/.test(span.text.charAt(start - 1))) continue;
    const name = fields.at(tokens, at) ?? (word === 'by' ? { start, end, meaning: 'target' as const } : null);
    const label = name && part(span, name.start, name.end);
    if (!name || !label || /[,.:;()]/.test(label.text)) continue;
    const role = name.meaning === 'status' && statuses.exactly(label.text) === 'done' ? 'closed' : name.meaning;
    const tag = tagAfter(role, label, part(span, name.end, name.end + LONGEST), context);
    if (tag) tags.push(tag);
    from = tag ? tag.end - span.start : name.end;
  }
  return tags;
}
