import { type Finding, runFinding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import { type Item, isFinished } from '../model/item.js';
import { awaitsAnswer } from '../model/run.js';
import { countOf, listOf } from '../model/words.js';
import { isSelected, type PlanInput } from './input.js';
import type { Matching } from './matching/match.js';
import { type IssueSide, type ItemSide, isUntitled } from './matching/sides.js';
import { hasProse } from './matching/words.js';
import type { Claims } from './other-projects.js';
import { quoted } from './step.js';
import { TOKENS } from './tokens.js';

/** Items that have no issue to write to: those that get one, and findings on those that a person must look at first. */
export interface NewItems {
  toCreate: ItemSide[];
  findings: Finding[];
}

/** Whether an item is one to have an issue. */
export function isWanted(item: Item, { minPriority, unsure }: Pick<PlanInput, 'minPriority' | 'unsure'>): boolean {
  const isUrgent = minPriority === null || (item.priority !== null && item.priority <= minPriority);
  return !isFinished(item.status) && isUrgent && !awaitsAnswer(item, { unsure, tracked: {} });
}

/** An archived issue that was closed with its item is as good as gone once the item is open again. */
export const isLost = (item: ItemSide, { issue, finished }: IssueSide): boolean =>
  issue === null || (issue.lifecycle !== 'live' && !item.finished && (finished || issue.closure === null));

const command = (flag: string, { path, line }: Item): string => `"debtsync sync ${flag} --item ${path}:${line}"`;

const eitherWay = (ref: string, item: Item): string =>
  `If it is the same work, add "Issue: ${ref}" to the item; if not, run ${command('--allow-same-title', item)}.`;

const GONE = 'was deleted, moved or hidden from us';

function goneFinding(item: Item, { handle, issue }: IssueSide): Finding {
  const fate = issue ? 'is archived. Restore it' : `${GONE}. Bring it back`;
  const remedy = `drop the item, or run ${command('--recreate', item)} for a new issue`;
  return runFinding('issue-gone', item, `${quoted(item)} had issue ${handle.ref}, which ${fate}, ${remedy}.`);
}

export function closeCallFinding(item: Item, candidates: readonly IssueSide[]): Finding {
  const names = listOf(
    candidates.map(({ handle, identity }) => `${handle.ref} ${quoted(identity)}`),
    3,
  );
  const ref = candidates.find(({ issue }) => issue)?.handle.ref;
  if (ref === undefined) {
    const remedy = `Bring it back, drop the item, or run ${command('--allow-same-title', item)} for a new issue.`;
    return runFinding('ambiguous-match', item, `${quoted(item)} may be the item of ${names}, which ${GONE}. ${remedy}`);
  }
  const message = isFinished(item.status)
    ? `${quoted(item)} is finished, and may be the item of ${names}, which is still open. If it is the same work, add "Issue: ${ref}" to the item, or close the issue; if not, put the issue's own item back, or close it as not planned.`
    : `${quoted(item)} has too much in common with ${names} to be sure that it is new, so it has no issue yet. ${eitherWay(ref, item)}`;
  return runFinding('ambiguous-match', item, message);
}

function blockedFinding(item: Item, issue: Issue): Finding {
  const start = `${quoted(item)} has no issue yet, because ${issue.ref}`;
  if (issue.claim.kind === 'none') {
    return runFinding('same-title', item, `${start} is open under the same title. ${eitherWay(issue.ref, item)}`);
  }
  const project = markerOf(issue)?.project;
  const whose = project
    ? `belongs to another project, "${project}"`
    : 'its marker was last written by someone whose write access cannot be confirmed';
  const remedy = `If it is the same work, run "debtsync sync --reclaim" to take it over; if not, run ${command('--allow-same-title', item)}.`;
  return runFinding('unclaimed-issue', item, `${start} looks like its own, and ${whose}. ${remedy}`);
}

function sharedFindings({ shared }: Claims): Finding[] {
  return [...groupBy(shared, ([{ item }]) => item.path)].map(([path, rows]) => {
    const [[{ item }, project]] = rows;
    const cause = `Project "${project}" reads ${path} too, and keeps the issues of ${countOf(rows.length, 'item')} in it.`;
    return runFinding(
      'shared-document',
      { path, line: item.line },
      `${cause} Take the file out of one project's documents.`,
    );
  });
}

export const untitledFinding = (item: Item, consequence: string): Finding =>
  runFinding(
    'untitled-item',
    item,
    `${quoted(item)} is only an ID, so ${consequence}. Give it a title, or delete the line.`,
  );

function badLinkFinding(item: Item, ref: string): Finding {
  const why = "is not in this project's tracker, or belongs to another item";
  const message = `${quoted(item)} names ${ref}, which ${why}. It gets an issue of its own. Correct or remove the link.`;
  return runFinding('bad-issue-link', item, message);
}

export function decideNewItems(matching: Matching, claims: Claims, input: PlanInput): NewItems {
  const { overrides } = input;
  const lifts = (flag: boolean | undefined, { item }: ItemSide) => Boolean(flag) && isSelected(item, overrides.item);
  const decided: NewItems = { toCreate: [], findings: sharedFindings(claims) };
  const createUnless = (side: ItemSide, objection: Finding | null) => {
    if (objection) decided.findings.push(objection);
    else if (isWanted(side.item, input)) decided.toCreate.push(side);
  };

  for (const [side, issue] of matching.pairs) {
    if (side.finished || !isLost(side, issue)) continue;
    const isTicked = input.approvals?.grants(() => TOKENS.recreate(side.item, issue.handle.id), side.item.key);
    createUnless(side, isTicked || lifts(overrides.recreate, side) ? null : goneFinding(side.item, issue));
  }
  for (const [side, candidates] of matching.closeCalls) {
    createUnless(side, lifts(overrides.allowSameTitle, side) ? null : closeCallFinding(side.item, candidates));
  }
  for (const side of matching.newItems) {
    const { item } = side;
    if (!isWanted(item, input) || claims.shared.has(side)) continue;
    const blocker = lifts(overrides.allowSameTitle, side) ? undefined : claims.blocked.get(side);
    if (blocker) decided.findings.push(blockedFinding(item, blocker));
    else if (isUntitled(item) && !hasProse(item)) {
      decided.findings.push(untitledFinding(item, 'it has no issue yet'));
    } else {
      decided.toCreate.push(side);
      if (item.issue) decided.findings.push(badLinkFinding(item, item.issue.ref));
    }
  }
  return decided;
}
