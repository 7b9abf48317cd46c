import { isListed } from '../backlog.js';
import { isDoubtful } from '../evidence.js';
import { FIELDS, satisfies } from '../fields.js';
import { isSubtask } from '../subjects.js';
import { demand, nameOf } from './demand.js';

const DIFFERENCES = ['drift', 'conflict', 'auto-closed'];
/** The findings with which debtsync holds an item and asks. */
const QUESTIONS = ['ambiguous-match', 'same-title', 'unclaimed-issue'];

const mentions = ({ message }, { ref }) => new RegExp(`${ref}\\b`).test(message);
const rulesOf = (findings) => findings.map(({ rule, subject }) => (subject ? `${rule} ${subject}` : rule)).join(', ');

/** The item as the run lists it, and the findings on it. Overlapping projects may both list it. */
export function reportOn(world, item, { items, findings }) {
  const isHere = ({ path, line }) => path === item.file.path && line === world.backlog.lines.get(item);
  const entries = item.isPresent ? items.filter(isHere) : [];
  const entry = entries.find(({ issue }) => issue) ?? entries[0];
  const issue = world.issueOf(item);
  // An item that names an issue has that link in any result, matched or not.
  const isMatched = issue !== undefined && entry?.issue?.ref === issue.ref && (item.link === null || entry.isTracked);
  const said = findings.filter(
    (finding) => entry && finding.item === entry.key && finding.rule !== 'removed' && isHere(finding),
  );
  return { entry, issue, isMatched, said };
}

const isBraked = (world, item, { findings }) =>
  findings.some(
    ({ rule, path }) =>
      rule === 'brake' &&
      [null, item.file.path, ...world.recordOf(item).versions.map((version) => version.path)].includes(path),
  );

function checkFields(world, item, { issue, said }, result) {
  const { contested, isAdopted } = world.recordOf(item);
  const isFinished = item.status !== 'open' || issue.state !== 'open';
  for (const field of isFinished ? ['status'] : world.fields) {
    if (isAdopted && (field === 'title' || field === 'body')) continue;
    const [stated, held] = [FIELDS[field].stated(item), FIELDS[field].held(issue)];
    const reports = said.filter(({ rule, subject }) => DIFFERENCES.includes(rule) && (subject ?? 'status') === field);
    const detail = () => `${nameOf(item)} has ${field} "${stated}", and ${issue.ref} "${held}" (${rulesOf(said)})`;
    if (field === 'status' && item.status !== 'open' && isBraked(world, item, result)) continue;
    if (!contested.has(field)) {
      demand(held === stated, 'What nobody contests follows the document', detail);
      demand(reports.length === 0, 'No false alarm', detail);
    } else if (stated !== null && !satisfies(field, held, stated)) {
      // Someone who took an issue that had no owner is a further assignee, and no drift.
      const isFurther = field === 'owners' && held !== null && world.recordOf(item).mayHaveBeenEmpty(field);
      demand(reports.length > 0 || isFurther, 'Drift is reported', detail);
    } else if (held === stated && !FIELDS[field].isPartial) {
      demand(reports.length === 0, 'No false alarm', detail);
    }
  }
}

function checkRemoved(world, item, issue, result) {
  if (issue?.state !== 'open' || world.isUnclaimed(item)) return;
  const reports = result.findings.filter((finding) => mentions(finding, issue));
  const detail = () => `${nameOf(item)} is gone, and ${issue.ref} is open (${rulesOf(reports)})`;
  demand(reports.length > 0 || isBraked(world, item, result), 'A removal is reported', detail);
}

/** An item that is in its document, and that the run did not tie to an issue. */
function checkUnmatched(world, item, { entry, issue, said }, result) {
  const record = world.recordOf(item);
  const isOpen = item.status === 'open';
  if (!isOpen && (issue?.state !== 'open' || world.isUnclaimed(item))) return;
  const reports = [...said, ...result.findings.filter((finding) => issue && mentions(finding, issue))];
  const detail = () => `${nameOf(item)} is not tied to ${issue?.ref ?? 'an issue'} (${rulesOf(reports)})`;
  const isDisguised = world.backlog.isDisguised(item);
  if (!entry || item.isCut) {
    demand(isDisguised, 'A plain item is read', detail);
    if (issue?.state !== 'open' || world.isUnclaimed(item)) return;
    demand(
      reports.every(({ rule }) => rule !== 'removed'),
      'An item in its document is not removed',
      detail,
    );
    demand(reports.length > 0, 'An item that is passed over is reported', detail);
  } else if (record.isDeleted && said.some(({ rule }) => rule === 'issue-gone')) {
    return;
  } else if (!world.awaitsReview(item, entry)) {
    // Until a renamed project has its issues back, one brake holds all of its creates.
    const isRenamed = !issue && result.findings.some(({ subject }) => subject === 'renamed');
    demand(isRenamed || isDoubtful(world, item), 'Only a real doubt holds an item', detail);
    const isAsked = reports.some(({ rule }) => QUESTIONS.includes(rule) || (rule === 'removed' && !isOpen));
    demand(isAsked || isBraked(world, item, result), 'A held item is reported', detail);
  }
}

function checkItem(world, item, result) {
  const report = reportOn(world, item, result);
  const { entry, issue, isMatched, said } = report;
  const record = world.recordOf(item);
  if (record.isForgotten) return;
  if (!isListed(item)) return checkRemoved(world, item, issue, result);

  const tied = [...world.issues.values()].find(({ ref }) => ref === entry?.issue?.ref);
  demand(
    !tied || world.owners.get(tied.id) === item,
    'An issue stays with its item',
    () => `${nameOf(item)} has ${tied.ref}`,
  );
  const open = record.issueIds.filter((id) => world.issues.get(id)?.state === 'open');
  demand(open.length <= 1, 'One open issue per item', () => `${nameOf(item)} has ${open.length}`);
  if (!isMatched) return checkUnmatched(world, item, report, result);

  // Only the ledger vouches for an untrusted issue, and a second project that reads the item has its own.
  const mayAsk = (rule) =>
    item.isCut ||
    (rule === 'unclaimed-issue' && record.isUntrusted && world.installation.readersOf(item.file).length > 1);
  const alarms = [
    ...said.filter(({ rule }) => rule === 'issue-gone' || (QUESTIONS.includes(rule) && !mayAsk(rule))),
    ...result.findings.filter((finding) => finding.rule === 'removed' && mentions(finding, issue)),
  ];
  demand(alarms.length === 0, 'No false alarm', () => `${nameOf(item)}: ${rulesOf(alarms)}`);
  if (!item.isCut) checkFields(world, item, report, result);
}

/** What must be true of a run that nothing disturbed. */
export function checkResult(world, result) {
  demand(result.errors.length === 0, 'A run with no fault succeeds', () => result.errors.join(' '));
  const { items } = world.backlog;
  for (const item of items) checkItem(world, item, result);

  const hasLoss = [...world.issues.values()].some(({ id, title }) => {
    const item = world.owners.get(id);
    return item ? !isListed(item) || world.recordOf(item).isForgotten || isDoubtful(world, item) : isSubtask(title);
  });
  const brake = result.findings.find(({ rule }) => rule === 'brake');
  demand(!brake || hasLoss, 'No false alarm', () => brake.message);
}

/** What must be true once the runs have gone quiet. `result` is that of the last. */
export function checkAtRest(world, result) {
  demand(result.writes === 0, 'The last run writes nothing', () =>
    result.changes.map(({ type, title }) => `${type} ${title}`).join(', '),
  );
  const { backlog } = world;
  const isInStep = (item) => {
    const { contested, isForgotten } = world.recordOf(item);
    const { isMatched, issue } = reportOn(world, item, result);
    return (
      isMatched &&
      issue.state === 'open' &&
      item.status === 'open' &&
      !item.isCut &&
      !isForgotten &&
      contested.size === 0
    );
  };
  for (const item of backlog.items) {
    const blocker = backlog.blockerOf(item);
    if (!blocker || !isInStep(item) || !isInStep(blocker)) continue;
    if (String(world.recordOf(item).projects) !== String(world.recordOf(blocker).projects)) continue;
    const isLinked = world.issueOf(item).blockedBy.includes(world.issueOf(blocker).id);
    demand(
      isLinked,
      'What nobody contests follows the document',
      () => `${nameOf(item)} depends on ${nameOf(blocker)}`,
    );
  }
}
