import { isListed } from './backlog.js';
import { versionOf } from './evidence.js';
import { FIELDS, satisfies } from './fields.js';
import { checkResult, reportOn } from './invariants/results.js';
import { checkWrites } from './invariants/writes.js';
import { titleOf } from './subjects.js';

/** A dispute is over once a whole run has seen both sides agree. Short of that, agreeing frees the person's value. */
function noteAgreements(world, item, { issue, said }, isSeen) {
  const record = world.recordOf(item);
  const isOpen = item.status === 'open' && issue.state === 'open';
  const isClosedByLeaving = !isListed(item) && world.installation.onRemoved === 'close';
  for (const field of world.fields) {
    const stated = field === 'status' && isClosedByLeaving ? 'done' : FIELDS[field].stated(item);
    const held = FIELDS[field].held(issue);
    const differsElsewhere = FIELDS[field].isPartial && said.some(({ subject }) => subject === field);
    if (isSeen && stated === held && (isOpen || field === 'status') && !differsElsewhere) record.settle(field, held);
    else if (record.contested.has(field) && satisfies(field, held, stated)) record.contested.set(field, null);
  }
  record.noteWrites(issue);
}

/** Notes what the run may have recorded of each item. Only of a whole run is that known for sure. */
function noteRun(world, result, isWhole) {
  world.isInterrupted = !isWhole;
  if (isWhole) world.findings = result.findings;
  for (const item of world.backlog.items) {
    const record = world.recordOf(item);
    const report = reportOn(world, item, result);
    const { entry, issue, isMatched } = report;
    const isSeen = isWhole && isMatched && !item.isCut;
    if (isWhole) {
      record.isCloseCall = report.said.some(({ rule }) => rule === 'ambiguous-match' || rule === 'same-title');
      record.wasFinished = entry !== undefined && item.status !== 'open';
      const awaitsIssue =
        item.status === 'open'
          ? (issue !== undefined || !record.isDeleted) && !world.awaitsReview(item, entry)
          : record.isCloseCall && issue?.state === 'open';
      record.isHeld = entry !== undefined && !isMatched && awaitsIssue && !item.isCut && !record.isForgotten;
    }
    // The ledger follows the item of an issue that is gone.
    if (report.said.some(({ rule }) => rule === 'issue-gone') && !item.isCut) record.versions.push(versionOf(item));
    if (!issue) continue;
    if (isSeen) {
      Object.assign(record, { versions: [versionOf(item)], isRemembered: true });
      record.projects = [entry.project];
    } else if (!isWhole && isListed(item) && !item.isCut) {
      record.versions.push(versionOf(item));
      record.projects.push(...world.installation.readersOf(item.file));
    } else if (!isListed(item) && issue.state !== 'open' && !record.contested.has('status')) {
      record.versions = record.versions.map((version) => ({ ...version, status: issue.state }));
    }
    noteAgreements(world, item, report, isSeen);
  }
}

/** The documented costs that apply from this run on. */
export function noteExcuses(world, item) {
  const { excuses, isDamaged, isDeleted, isUntrusted, isRemembered, projects } = world.recordOf(item);
  const issue = world.issueOf(item);
  const isOver = item.status !== 'open' || !isListed(item) || world.backlog.isDisguised(item);
  if (isDeleted && isOver) excuses.add('finishedWhileGone');
  if (isUntrusted && !isRemembered && issue?.state === 'dropped') excuses.add('dismissed');
  // Each project has a ledger of its own.
  if (isDamaged && world.installation.readersOf(item.file).length > 1) excuses.add('forgotten');
  const isAnothers = projects.some((project) => !world.installation.readersOf(item.file).includes(project));
  const isFound = issue?.title.endsWith(titleOf(item)) && !item.isCut;
  if (world.tracker.searchesByTitle && issue && isAnothers && !isFound) excuses.add('notFoundByTitle');
}

function describe(world, { findings, errors }) {
  const issues = [...world.issues.values()].map(({ ref, state, title, priority, target, owners }) =>
    [ref, state, title, priority, target, ...owners].filter(Boolean).join(' | '),
  );
  const problems = [
    ...findings.map(({ rule, message }) => `! ${rule}: ${message}`),
    ...errors.map((error) => `!! ${error}`),
  ];
  return [...issues, ...problems].map((line) => `    ${line}`).join('\n');
}

/**
 * Runs each configuration once, and judges what it wrote. `attempt` makes the run, and gives null if it died. Unless
 * `isDisturbed`, the result must also be complete and true. Paths in the result are from the repository's root.
 */
export async function run(world, attempt, { isDisturbed = false } = {}) {
  world.commit();
  for (const item of world.backlog.items) noteExcuses(world, item);
  const result = { items: [], findings: [], changes: [], errors: [], writes: 0 };
  for (const folder of world.installation.configurations()) {
    const { projects, mutations } = (await attempt(world.team, folder)) ?? {
      projects: [{ error: 'Killed.' }],
      mutations: [],
    };
    for (const { name, items = [], findings = [], changes = [], tracked = {}, error } of projects) {
      const fromRoot = (each) => ({ ...each, path: each.path && folder + each.path, project: folder + name });
      result.items.push(...items.map((item) => ({ ...fromRoot(item), isTracked: item.key in tracked })));
      result.findings.push(...findings.map(fromRoot));
      result.changes.push(...changes);
      result.errors.push(
        ...(error ? [error] : []),
        ...changes.flatMap(({ outcome, reason }) => (outcome === 'failed' ? [reason] : [])),
      );
    }
    result.writes += mutations.length;
    try {
      await checkWrites(world, folder);
    } finally {
      world.log?.(describe(world, result));
    }
  }
  if (!isDisturbed) checkResult(world, result);
  noteRun(world, result, !isDisturbed);
  return result;
}

export const sync = (world, overrides = {}) => run(world, (team) => team.run(overrides));
