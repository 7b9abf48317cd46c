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
export const CLOCK_SKEW_MS = 15 * 60_000;

const UNANSWERED =
  'The tracker never answered, and no such issue has shown up. The next run looks again before it creates.';

const keyOf = ({ intent }: CreateTask): string => intent.identity.key;

const subjectOf = (task: CreateTask): string => `create ${keyOf(task)}`;

async function record(made: readonly Made[], { state, log, run, clock }: ApplyDeps): Promise<void> {
  const rows = made.map(([task, issue]) => ({ task, issue: handleOfIssue(issue) }));
  // The link goes first: a create that is marked as answered is no longer waited for.
  await Promise.all([
    log.confirm(rows.map(({ task, issue }) => ({ subject: subjectOf(task), error: null, issue }))),
    state.links.write(
      rows.map(({ task: { intent }, issue }) => [
        issue.id,
        { issue, identity: intent.identity, adopted: false, target: intent.target ?? undefined },
      ]),
    ),
  ]);
  await state.creates.write(rows.map(({ task, issue }) => [keyOf(task), { run, startedAt: clock.now(), issue }]));
}

/** For creates that are known not to have been made. */
async function forget(refused: readonly CreateTask[], { state, log }: ApplyDeps): Promise<void> {
  const error = new ServiceError('permanent', 'It was refused.');
  await state.creates.forget(refused.map(keyOf));
  await log.confirm(refused.map((task) => ({ subject: subjectOf(task), error })));
}

/** Sends each create once. Those with no answer are returned as doubts, and stay in the ledger as such. */
async function send(tasks: readonly CreateTask[], deps: ApplyDeps) {
  const [answers, doubts]: [TaskResult[], CreateTask[]] = [[], []];
  if (tasks.length === 0) return { answers, doubts };
  const { tracker, state, log, run, clock } = deps;
  const { trackerFields } = await tracker.describe();
  const announce = (some: readonly CreateTask[]) =>
    state.creates.write(
      some.map((task) => [keyOf(task), { run, startedAt: clock.now(), issue: null, identity: task.intent.identity }]),
    );

  const drafts = tasks.map(({ intent }) => draftOf(intent, trackerFields));
  const notes = tasks.map((task, at) => {
    const { intent, cause } = task;
    return {
      subject: subjectOf(task),
      type: 'create',
      item: intent.identity,
      issue: null,
      writes: drafts[at]?.writes ?? [],
      cause,
    } as const;
  });
  await Promise.all([log.note(notes), announce(tasks)]);
  const results = await deps
    .checkToken()
    .then(() => tracker.create(drafts))
    .catch(async (error: unknown) => {
      if (error instanceof ServiceError) await forget(tasks, deps);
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
  await forget(refused, deps);
  // The request may have waited for the rate limiter, or for its time-out: the listing's lag counts from now.
  await announce(doubts);
  return { answers, doubts };
}

async function lookFor(doubts: readonly CreateTask[], since: number, deps: ApplyDeps): Promise<Made[]> {
  if (doubts.length === 0) return [];
  const recent = await deps.tracker.listAll({ createdSince: new Date(since - CLOCK_SKEW_MS).toISOString() });
  // An issue that the plan knew is some other item's, or the one that `--recreate` replaces.
  const known = await deps.state.links.some(recent.map(({ id }) => id));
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
  const tasks = made.map(([{ change, cause, intent }, { id }]): Task<'amend'> => {
    return { kind: 'amend', change, cause, issue: id, intent, fields: fieldsOf(draftOf(intent, trackerFields).writes) };
  });
  return amend(tasks, deps);
}

/** A create is sent at most once in a run, however often its job is. */
export async function create(tasks: readonly CreateTask[], deps: ApplyDeps): Promise<TaskResult[]> {
  if (tasks.length === 0) return [];
  const records = await deps.state.creates.some(tasks.map(keyOf));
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
