import { type Finding, runFinding } from '../model/finding.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { IssueLink } from '../model/item.js';
import type { Intent } from './intent.js';
import { findLosses, type Loss, registerOf } from './losses.js';
import type { PlanContext } from './matched-items.js';
import type { Matching } from './matching/match.js';
import type { IssueSide } from './matching/sides.js';
import { plainTitle } from './matching/words.js';
import { merge } from './merge.js';
import { closeCallFinding } from './new-items.js';
import { amendment, type Decision, quoted, type Step } from './step.js';
import { TOKENS } from './tokens.js';
import { decideUndo, reversalOf, type UndoAction } from './undo.js';

/** Why an issue has no item, although its item was not deleted. */
export type Absence =
  /** An ignore comment, an option or an answer leaves its line out. */
  | { kind: 'left-out'; line: number }
  /** Its title is still in the text, where no item can be read: in a code block or a comment, say. */
  | { kind: 'unread'; line: number }
  /** It is now in another project of the same tracker. */
  | { kind: 'moved' };

export interface RemovedItems {
  decisions: Decision[];
  losses: Loss[];
  /** The open issues of items that have left, by the key that the item had. */
  links: Record<string, IssueLink>;
}

type OpenSide = IssueSide & { issue: Issue };

export const isOpen = (side: IssueSide): side is OpenSide =>
  side.certain && side.issue?.closure === null && side.issue.lifecycle === 'live';

function amendments({ identity, issue, adopted }: OpenSide, values: Intent['values'], at: PlanContext) {
  const intent: Intent = {
    ...at.stamp,
    identity,
    adopted,
    source: markerOf(issue)?.source,
    target: null,
    values,
    overrule: {},
  };
  const { writes, needed } = merge(intent, issue, at.trackerFields);
  return { writes, steps: needed ? [amendment(issue, intent, writes)] : [] };
}

/** None if a person has reopened the issue since we closed it. */
function closing(side: OpenSide, status: 'done' | 'dropped', at: PlanContext): Step[] {
  const { writes, steps } = amendments(side, { status, overdue: null }, at);
  if (!writes.some(({ trackerField }) => trackerField === 'state')) return [];
  return steps.map((step) => ({ ...step, change: { ...step.change, status } }));
}

/** The apply job looks for comments as well, and leaves an issue that has any. */
function retracting(
  { identity: { key, path, id, title }, issue }: OpenSide,
  { project, trackerFields }: PlanContext,
): Decision {
  const item = { key, path, id, title };
  const action: UndoAction = { kind: 'undo', project, issue: issue.id, item, retractAs: 'dropped', writes: [] };
  return decideUndo(action, issue.ref, reversalOf(action, issue, trackerFields));
}

/** The marker follows its document or project to a new name, so that the issue is still known on later nights. */
const relocating = (side: OpenSide, at: PlanContext): Step[] =>
  side.issue.claim.kind === 'marked' ? amendments(side, {}, at).steps : [];

function absenceFinding(
  { identity, handle }: OpenSide,
  absence: Exclude<Absence, { kind: 'moved' }> | undefined,
): Finding {
  const [name, { path }, { ref }] = [quoted(identity), identity, handle];
  const about = { ...identity, line: absence?.line ?? 1 };
  if (absence?.kind === 'unread') {
    const remedy = 'Write it as its neighbours are written, or delete the line.';
    const message = `${name} is still in ${path}, but not where an item can be read, so ${ref} is left as it is. ${remedy}`;
    return runFinding('unread-item', about, message);
  }
  if (absence) {
    const remedy = 'Run "debtsync sync --retract" to close it as not planned.';
    return runFinding('left-out', about, `${name} is now left out of ${path}, and ${ref} is still open. ${remedy}`);
  }
  return runFinding(
    'removed',
    about,
    `${name} has left ${path}, but ${ref} is still open. Close the issue, or put the item back.`,
  );
}

/** An issue with no marker is known only by its own words. That is enough to report it, and too little to close it. */
function decideUnmarked(side: IssueSide, { documents, blankPaths }: PlanContext): Decision {
  const { issue, identity, certain } = side;
  if (certain || issue?.closure !== null || issue.lifecycle !== 'live') return {};
  const { path } = identity;
  const document = documents.find((each) => each.path === path);
  const hasLeft = document?.readable && document.items.every(({ title }) => plainTitle(title) !== side.plainTitle);
  if (!hasLeft && !blankPaths?.includes(path)) return {};
  const message = `${issue.ref} ${quoted(identity)} has no marker, and ${path} has no item for it. Close the issue, or add "Issue: ${issue.ref}" to its item.`;
  return { findings: [runFinding('removed', { path, line: 1 }, message, issue.ref)] };
}

/** What becomes of the open issues that no item wants. One that may be a close call's waits until a person has said. */
export function decideRemovedItems(
  matching: Matching,
  absences: ReadonlyMap<IssueSide, Absence>,
  at: PlanContext,
): RemovedItems {
  const inDoubt = new Set([...matching.closeCalls.values()].flat());
  const left = matching.leftIssues.filter(isOpen);
  const unwanted = left.filter((side) => !inDoubt.has(side));
  const losses = findLosses(
    unwanted.flatMap((side) => (absences.has(side) ? [] : side.identity)),
    [...left, ...[...matching.pairs.values()].filter(isOpen)].map(({ identity }) => identity),
    at.documents,
  );
  const lossOf = new Map(losses.map(({ path, how }) => [path, how]));
  const adopters = new Map(
    [...matching.pairs].flatMap(([{ item }, side]) => (side.adopted ? [[item.key, { item, side }] as const] : [])),
  );

  const decide = (side: OpenSide): Decision => {
    const { identity, handle } = side;
    const [absence, loss] = [absences.get(side), lossOf.get(identity.path) ?? lossOf.get(registerOf(identity))];
    if (loss === 'unreadable' || absence?.kind === 'moved') return {};
    if (inDoubt.has(side)) return { steps: relocating(side, at) };
    const adopter = adopters.get(identity.key);
    if (adopter) {
      const message = `${quoted(identity)} now names ${adopter.side.handle.ref}. Close its old issue, ${handle.ref}.`;
      return { findings: [runFinding('duplicate-issue', adopter.item, message, handle.ref)] };
    }
    const isRetracted = () =>
      at.overrides.retract || at.approvals?.grants(() => TOKENS.retract(handle.id), identity.key);
    if (absence?.kind === 'left-out' && !side.adopted && isRetracted()) return retracting(side, at);
    const likely = absence ? undefined : matching.likelyFinished.get(side);
    const mayClose = at.onRemoved(identity.path) === 'close' && !side.adopted && absence?.kind !== 'unread';
    const steps = mayClose ? closing(side, absence || likely?.item.status === 'dropped' ? 'dropped' : 'done', at) : [];
    // A document that is gone gets one finding, from the brake, and not one for each item.
    if (steps.length > 0 || (loss === 'gone' && !at.overrides.allowLostDocuments)) return { steps };
    const finding = likely ? closeCallFinding(likely.item, [side]) : absenceFinding(side, absence);
    return { steps: relocating(side, at), findings: [finding] };
  };
  const links = unwanted.map(({ identity, issue: { ref, url } }) => [identity.key, { ref, url }] as const);
  const unmarked = matching.leftIssues.flatMap((side) => (inDoubt.has(side) ? [] : decideUnmarked(side, at)));
  return { decisions: [...left.map(decide), ...unmarked], losses, links: Object.fromEntries(links) };
}
