import { type Box, findingKey, type Offer } from '../model/dashboard.js';
import type { Finding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import type { IssueHandle } from '../model/issue.js';
import { type Item, isFinished, nameOf } from '../model/item.js';
import { countOf, figure } from '../model/words.js';
import { tokenOf } from './approvals.js';
import type { PlanInput } from './input.js';
import type { IssueSide } from './matching/sides.js';
import type { Matched, Plan } from './plan.js';
import type { Step } from './step.js';
import { TOKENS } from './tokens.js';

/** The dashboard stores a token for each entry of a list, and all of them must fit in an issue. */
export const MOST_COVERED = 1200;
const MOST_CANDIDATES = 3;

/** An item, and the issues that it has or may have. */
interface Subject {
  item: Item;
  paired?: IssueSide;
  candidates: IssueHandle[];
}

type BoxesFor = (subject: Subject, finding: Finding, input: PlanInput) => Box[];

const takeDocumentValue: BoxesFor = ({ item, paired }, { subject }, input) => {
  const field = input.trackerFields.find((each) => each.field === subject)?.field;
  const issue = paired?.issue;
  if (!field || issue?.lifecycle !== 'live' || (issue.closure?.by === 'duplicate' && !isFinished(item.status)))
    return [];
  return [{ label: "Take the document's value", token: TOKENS.documentValue(item, issue, field, input) }];
};

const sameOrNot: BoxesFor = ({ item, candidates }) => {
  const same = candidates.slice(0, MOST_CANDIDATES).map(({ id, ref, url }) => ({
    label: 'This is the same item as',
    issue: { ref, url },
    token: TOKENS.sameItem(item, id),
  }));
  // A finished item gets no issue, so nothing would remember that it is another one.
  if (same.length === 0 || isFinished(item.status)) return same;
  const ids = candidates.map(({ id }) => id);
  return [...same, { label: 'This is not the same item: give it its own issue', token: TOKENS.otherItem(item, ids) }];
};

/** The boxes under a finding about one item, by its rule. */
const ITEM_BOXES: Record<string, BoxesFor> = {
  drift: takeDocumentValue,
  conflict: takeDocumentValue,
  undone: takeDocumentValue,
  'ambiguous-match': sameOrNot,
  'same-title': sameOrNot,
  'unclaimed-issue': sameOrNot,
  'issue-gone': ({ item, paired }) =>
    paired ? [{ label: 'Create a new issue for it', token: TOKENS.recreate(item, paired.handle.id) }] : [],
};

function subjectsIn({ matching, claims }: Matched, { documents }: PlanInput): Map<string, Subject> {
  // The issue of an item in an unreadable document is nobody's to give away.
  const unreadable = new Set(documents.flatMap(({ readable, path }) => (readable ? [] : path)));
  const handlesOf = (sides: readonly IssueSide[]) =>
    sides.some(({ identity }) => unreadable.has(identity.path)) ? [] : sides.map(({ handle }) => handle);
  const subjects: Subject[] = [
    ...[...matching.pairs].map(([{ item }, paired]) => ({ item, paired, candidates: [] })),
    ...[...matching.likelyFinished].map(([side, { item }]) => ({ item, candidates: handlesOf([side]) })),
    ...[...matching.closeCalls].map(([{ item }, sides]) => ({ item, candidates: handlesOf(sides) })),
    ...[...claims.blocked].map(([{ item }, issue]) => ({ item, candidates: [issue] })),
  ];
  return new Map(subjects.map((subject) => [subject.item.key, subject]));
}

/** Many things that one box approves. */
interface ApprovalList extends Pick<Offer, 'rule' | 'finding'> {
  /** Given `these 16 issues`. */
  label: (issues: string) => string;
  entries: { name?: string; token: string }[];
}

const VERBS: Record<string, string> = { create: 'Create', close: 'Close', reopen: 'Reopen', update: 'Update' };

function heldChanges({ findings, steps }: Plan): ApprovalList[] {
  const byReason = groupBy(
    steps.filter(({ change, mayBeApproved }) => mayBeApproved && change.type in VERBS),
    ({ change }) => change.reason,
  );
  const entryOf = (step: Step) => {
    const { type, title, fields } = step.change;
    return { name: type === 'update' ? `${title} (${fields.join(', ')})` : title, token: TOKENS.change(step) };
  };
  return findings.flatMap((finding) => {
    const held = finding.rule === 'brake' ? byReason.get(finding.message) : undefined;
    if (!held) return [];
    const label = (issues: string) => `${VERBS[held[0].change.type]} ${issues}`;
    return { rule: 'brake', finding: findingKey(finding), label, entries: held.map(entryOf) };
  });
}

function leftOutItems({ findings }: Plan, { absences }: Matched): ApprovalList[] {
  const reported = new Set(findings.flatMap(({ rule, item }) => (rule === 'left-out' ? item : [])));
  const entries = [...absences].flatMap(([side, { kind }]) =>
    kind === 'left-out' && reported.has(side.identity.key) && !side.adopted
      ? { name: `${side.handle.ref} ${nameOf(side.identity)}`, token: TOKENS.retract(side.handle.id) }
      : [],
  );
  return entries.length > 0 ? [{ rule: 'left-out', label: (issues) => `Close ${issues} as not planned`, entries }] : [];
}

/** Short lists are covered whole, and the long ones share the room that is left. */
function listOffers(lists: readonly ApprovalList[]): Offer[] {
  let room = MOST_COVERED;
  return lists
    .toSorted((a, b) => a.entries.length - b.entries.length)
    .map(({ label, entries: all, ...about }, at) => {
      const entries = all.slice(0, Math.floor(room / (lists.length - at)));
      room -= entries.length;
      const these = all.length === 1 ? 'this issue' : `these ${countOf(all.length, 'issue')}`;
      const issues = entries.length < all.length ? `the first ${figure(entries.length)} of ${these}` : these;
      const covers = entries.map(({ token }) => token);
      const boxes = covers.length > 0 ? [{ label: label(issues), token: tokenOf(covers), covers }] : [];
      return { ...about, boxes, names: entries.flatMap(({ name }) => name ?? []) };
    });
}

/** All that a person can decide about a plan, to which the brakes have been applied. */
export function offersOf(plan: Plan, matched: Matched, input: PlanInput): Offer[] {
  const subjects = plan.findings.length > 0 ? subjectsIn(matched, input) : null;
  const forItems = plan.findings.flatMap((finding) => {
    const subject = subjects?.get(finding.item ?? '');
    const boxes = (subject && ITEM_BOXES[finding.rule]?.(subject, finding, input)) ?? [];
    return boxes.length > 0 ? { rule: finding.rule, finding: findingKey(finding), boxes } : [];
  });
  return [...listOffers([...heldChanges(plan), ...leftOutItems(plan, matched)]), ...forItems];
}
