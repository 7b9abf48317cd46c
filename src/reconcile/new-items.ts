import { type Finding, runFinding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import type { Issue } from '../model/issue.js';
import { type Item, nameOf } from '../model/item.js';
import { listOf } from '../model/words.js';
import { isSelected, type PlanInput } from './input.js';
import type { Matching } from './matching/match.js';
import { type IssueSide, type ItemSide, titleOf } from './matching/sides.js';
import { plainTitle } from './matching/words.js';
import { quoted } from './step.js';

/** Items that have no issue to write to: those that get one, and findings on those that a person must look at first. */
export interface Arrivals {
  toCreate: ItemSide[];
  findings: Finding[];
}

function isWanted({ item, finished }: ItemSide, { minPriority }: PlanInput): boolean {
  return !finished && (minPriority === null || (item.priority !== null && item.priority <= minPriority));
}

/** An archived issue that was closed with its item is as good as gone once the item is open again. */
export const isLost = (item: ItemSide, { issue, finished }: IssueSide): boolean =>
  issue === null || (issue.standing !== 'live' && !item.finished && (finished || issue.closure === null));

const command = (flag: string, { path, line }: Item): string => `"debtsync sync ${flag} --item ${path}:${line}"`;

const eitherWay = (ref: string, item: Item): string =>
  `If it is the same work, add "Issue: ${ref}" to the item; if not, run ${command('--allow-same-title', item)}.`;

function goneFinding(item: Item, { handle, issue }: IssueSide): Finding {
  const fate = issue ? 'is archived. Restore it' : 'was deleted, moved or hidden from us. Bring it back';
  const remedy = `drop the item, or run ${command('--recreate', item)} for a new issue`;
  return runFinding('issue-gone', item, `${quoted(item)} had issue ${handle.ref}, which ${fate}, ${remedy}.`);
}

function closeCallFinding(item: Item, candidates: readonly IssueSide[]): Finding {
  const names = candidates.map(({ handle, identity }) => `${handle.ref} ${quoted(identity)}`);
  const doubt = `${quoted(item)} has too much in common with ${listOf(names, 3)} to be sure that it is new, so it has no issue yet.`;
  return runFinding('ambiguous-match', item, `${doubt} ${eitherWay(candidates[0]?.handle.ref ?? '', item)}`);
}

/** Open issues that people made and no item has taken. One with a forged marker must not be able to block a create. */
function unlinkedByTitle({ issues }: PlanInput, { pairs }: Matching): Map<string, Issue[]> {
  const taken = new Set([...pairs.values()].map(({ issue }) => issue));
  const isUnlinked = (issue: Issue) => issue.claim.kind === 'none' && issue.closure === null && !taken.has(issue);
  return groupBy(issues.filter(isUnlinked), (issue) => plainTitle(titleOf(issue)));
}

export function sortArrivals(matching: Matching, input: PlanInput): Arrivals {
  const { overrides } = input;
  const lifts = (flag: boolean | undefined, { item }: ItemSide) => Boolean(flag) && isSelected(item, overrides.item);
  const arrivals: Arrivals = { toCreate: [], findings: [] };
  const admit = (side: ItemSide, objection: Finding | null) => {
    if (objection) arrivals.findings.push(objection);
    else if (isWanted(side, input)) arrivals.toCreate.push(side);
  };

  for (const [side, issue] of matching.pairs) {
    if (side.finished || !isLost(side, issue)) continue;
    admit(side, lifts(overrides.recreate, side) ? null : goneFinding(side.item, issue));
  }
  for (const [side, candidates] of matching.closeCalls) {
    if (!isWanted(side, input)) continue;
    admit(side, lifts(overrides.allowSameTitle, side) ? null : closeCallFinding(side.item, candidates));
  }
  const wanted = matching.newItems.filter((side) => isWanted(side, input));
  const unlinked = wanted.length > 0 && input.namesakesBlock ? unlinkedByTitle(input, matching) : null;
  for (const side of wanted) {
    const { item } = side;
    const [namesake] = unlinked?.get(side.plainTitle) ?? unlinked?.get(plainTitle(nameOf(item))) ?? [];
    if (namesake && !lifts(overrides.allowSameTitle, side)) {
      const message = `${quoted(item)} has no issue yet, because ${namesake.ref} is open under the same title.`;
      admit(side, runFinding('same-title', item, `${message} ${eitherWay(namesake.ref, item)}`));
      continue;
    }
    admit(side, null);
    if (item.issue) {
      const why = "is not in this project's tracker, or belongs to another item";
      const message = `${quoted(item)} names ${item.issue.ref}, which ${why}. It gets an issue of its own. Correct or remove the link.`;
      arrivals.findings.push(runFinding('bad-issue-link', item, message));
    }
  }
  return arrivals;
}
