import { ServiceError } from '../../model/errors.js';
import { type IssueHandle, markerOf } from '../../model/issue.js';
import { isFromElsewhere } from '../../reconcile/home.js';
import { handleOfIssue } from '../../reconcile/matching/sides.js';
import { draftOf } from '../../reconcile/merge.js';
import { fieldsOf } from '../../reconcile/step.js';
import { amend } from './amendments.js';
import { type ApplyDeps, failure, resultOf, type Task, type TaskResult } from './task.js';

type CreateTask = Task<'create'>;
type Made = [CreateTask, IssueHandle];

/** The tracker's clock may be behind ours. */
const SKEW_MS = 15 * 60_000;

const UNANSWERED =
  'The tracker never answered, and no such issue has shown up. The next run looks again before it creates.';

const keyOf = ({ intent }: CreateTask): string => intent.identity.key;

async function record(made: readonly Made[], { memory, run, clock }: ApplyDeps): Promise<void> {
  const rows = made.map(([task, issue]) => ({ task, issue: handleOfIssue(issue) }));
  // The link goes first: a create that is marked as answered is no longer waited for.
  await memory.links.write(
    rows.map(({ task, issue }) => [issue.id, { issue, identity: task.intent.identity, adopted: false }]),
  );
  await memory.creates.write(rows.map(({ task, issue }) => [keyOf(task), { run, startedAt: clock.now(), issue }]));
}

/** Sends each create once. Those with no answer are returned as doubts, and stay in the ledger as such. */
async function send(tasks: readonly CreateTask[], deps: ApplyDeps) {
  const [answers, doubts]: [TaskResult[], CreateTask[]] = [[], []];
  if (tasks.length === 0) return { answers, doubts };
  const { tracker, memory, run, clock } = deps;
  const { trackerFields } = await tracker.describe();
  const announce = (some: readonly CreateTask[]) =>
    memory.creates.write(some.map((task) => [keyOf(task), { run, startedAt: clock.now(), issue: null }]));

  await announce(tasks);
  const results = await deps
    .checkToken()
    .then(() => tracker.create(tasks.map(({ intent }) => draftOf(intent, trackerFields))))
    .catch(async (error: unknown) => {
      if (error instanceof ServiceError) await memory.creates.forget(tasks.map(keyOf));
      throw error;
    });

  const [made, refused]: [Made[], CreateTask[]] = [[], []];
  for (const [at, task] of tasks.entries()) {
    const { issue = null, error = null } = results[at] ?? {};
    if (!issue && (!error || error.mayHaveLanded)) {
      doubts.push(task);
      continue;
    }
    if (issue) made.push([task, issue]);
    else refused.push(task);
    answers.push(error ? failure(task, issue, error) : resultOf(task, 'applied', issue));
  }
  await record(made, deps);
  await memory.creates.forget(refused.map(keyOf));
  // The request may have waited for the rate limiter, or for its time-out: the listing's lag counts from now.
  await announce(doubts);
  return { answers, doubts };
}

async function lookFor(doubts: readonly CreateTask[], since: number, deps: ApplyDeps): Promise<Made[]> {
  if (doubts.length === 0) return [];
  const recent = await deps.tracker.listAll({ createdSince: new Date(since - SKEW_MS).toISOString() });
  // An issue that the plan knew is some other item's, or the one that `--recreate` replaces.
  const known = await deps.memory.links.some(recent.map(({ id }) => id));
  const strangers = recent.filter(({ id, lifecycle }) => lifecycle === 'live' && !known.has(id));
  const found = doubts.flatMap((task): Made[] => {
    const { project, home, identity } = task.intent;
    const issue = strangers.find((each) => {
      const marker = markerOf(each);
      const isOurs = marker?.project === project && !isFromElsewhere(each, home);
      return isOurs && marker.key === identity.key && marker.title === identity.title;
    });
    return issue ? [[task, issue]] : [];
  });
  await record(found, deps);
  return found;
}

/** A create takes several requests, and those after the first may not have been made. */
async function finish(made: readonly Made[], deps: ApplyDeps): Promise<TaskResult[]> {
  const { trackerFields } = await deps.tracker.describe();
  const tasks = made.map(([{ change, intent }, { id }]): Task<'amend'> => {
    return { kind: 'amend', change, issue: id, intent, fields: fieldsOf(draftOf(intent, trackerFields).writes) };
  });
  return amend(tasks, deps);
}

/** A create is sent at most once in a run, however often its job is. */
export async function create(tasks: readonly CreateTask[], deps: ApplyDeps): Promise<TaskResult[]> {
  if (tasks.length === 0) return [];
  const records = await deps.memory.creates.some(tasks.map(keyOf));
  const [unsent, unanswered, made]: [CreateTask[], CreateTask[], Made[]] = [[], [], []];
  let since = deps.clock.now();
  for (const task of tasks) {
    const earlier = records.get(keyOf(task));
    if (earlier?.run !== deps.run) unsent.push(task);
    else if (earlier.issue) made.push([task, earlier.issue]);
    else unanswered.push(task);
    if (earlier?.run === deps.run) since = Math.min(since, earlier.startedAt);
  }

  const sent = await send(unsent, deps);
  const doubts = [...unanswered, ...sent.doubts];
  const found = await lookFor(doubts, since, deps);
  // The job's further attempts are further looks.
  const silence = new ServiceError('transient', UNANSWERED);
  const unknown = doubts.filter((task) => !found.some(([each]) => each === task));
  return [
    ...sent.answers,
    ...unknown.map((task) => failure(task, null, silence)),
    ...(await finish([...made, ...found], deps)),
  ];
}
