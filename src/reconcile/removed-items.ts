import { runFinding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import type { Issue } from '../model/issue.js';
import type { IssueLink } from '../model/item.js';
import type { Intent } from './intent.js';
import type { PlanContext } from './matched-items.js';
import type { Matching } from './matching/match.js';
import type { IssueSide } from './matching/sides.js';
import { merge } from './merge.js';
import { amendment, type Decision, quoted } from './step.js';

/** A document that seems to have lost its items, rather than finished them. */
export interface Loss {
  path: string;
  how: 'gone' | 'unreadable' | 'shrunk';
  /** Its open issues that no item matches, and all its open issues. */
  lost: number;
  had: number;
}

const LEAST_LOSS = 3;

type OpenSide = IssueSide & { issue: Issue };

const isOpen = (side: IssueSide): side is OpenSide =>
  side.certain && side.issue?.closure === null && side.issue.standing === 'live';

/** Open issues that no item wants. One that may be a close call's is left until a person has said. */
function departedIn({ leftIssues, closeCalls }: Matching): OpenSide[] {
  const inDoubt = new Set([...closeCalls.values()].flat());
  return leftIssues.filter(isOpen).filter((side) => !inDoubt.has(side));
}

export const departedLinks = (matching: Matching): Record<string, IssueLink> =>
  Object.fromEntries(departedIn(matching).map(({ identity, issue: { ref, url } }) => [identity.key, { ref, url }]));

export function findLosses(matching: Matching, { documents }: PlanContext): Loss[] {
  const pathOf = ({ identity }: IssueSide) => identity.path;
  const departed = groupBy(departedIn(matching), pathOf);
  const all = groupBy([...matching.leftIssues, ...matching.pairs.values()].filter(isOpen), pathOf);
  const readable = new Map(documents.map((document) => [document.path, document.readable]));
  return [...new Set([...departed.keys(), ...readable.keys()])].flatMap((path): Loss | [] => {
    const [lost, had] = [departed.get(path)?.length ?? 0, all.get(path)?.length ?? 0];
    if (!readable.has(path)) return { path, how: 'gone', lost, had };
    if (!readable.get(path)) return { path, how: 'unreadable', lost, had };
    return lost >= LEAST_LOSS && lost > had / 2 ? { path, how: 'shrunk', lost, had } : [];
  });
}

function closing({ identity, issue }: OpenSide, { stamp, places }: PlanContext): Decision | null {
  const values = { status: 'done', overdue: null };
  const intent: Intent = { ...stamp, identity, adopted: false, target: null, values, overrule: {} };
  const { writes } = merge(intent, issue, places);
  // No write of the state means that a person has reopened it since we closed it.
  return writes.some(({ place }) => place === 'state') ? { steps: [amendment(issue, intent, writes)] } : null;
}

export function decideDepartures(matching: Matching, losses: readonly Loss[], at: PlanContext): Decision[] {
  const lossOf = new Map(losses.map(({ path, how }) => [path, how]));
  const adopters = new Map(
    [...matching.pairs].flatMap(([{ item }, side]) => (side.adopted ? [[item.key, { item, side }] as const] : [])),
  );
  return departedIn(matching).map((side) => {
    const { identity, handle } = side;
    const loss = lossOf.get(identity.path);
    if (loss === 'unreadable') return {};
    const adopter = adopters.get(identity.key);
    if (adopter) {
      const message = `${quoted(identity)} now names ${adopter.side.handle.ref}. Close its old issue, ${handle.ref}.`;
      return { findings: [runFinding('duplicate-issue', adopter.item, message, handle.ref)] };
    }
    const closed = at.onRemoved(identity.path) === 'close' && !side.adopted ? closing(side, at) : null;
    // A document that is gone gets one finding, from the brake, and not one for each item.
    if (closed || (loss === 'gone' && !at.overrides.allowLostDocuments)) return closed ?? {};
    const remedy = 'Close the issue, or put the item back.';
    const message = `${quoted(identity)} has left ${identity.path}, but ${handle.ref} is still open. ${remedy}`;
    return { findings: [runFinding('removed', { ...identity, line: 1 }, message)] };
  });
}
