import type { ChangeType } from '../../model/change.js';
import type { ServiceError } from '../../model/errors.js';
import type { Cause } from '../../model/logged-change.js';
import type { Amendment } from '../../model/tracker.js';
import { signedComment } from '../../reconcile/comments.js';
import { type ItemName, typeOf } from '../../reconcile/step.js';
import { type ApplyDeps, failure, type TaskResult } from './task.js';

/** A task after a fresh read of its issue. */
export interface CheckedTask {
  task: { change: number; cause?: Cause | undefined };
  /** Names the task in the change log, the same at every attempt. */
  subject: string;
  item: ItemName;
  /** Null when there is nothing to send. */
  amendment: Amendment | null;
  type?: ChangeType;
  /** Unless the write fails. */
  result: TaskResult;
}

type DueTask = CheckedTask & { amendment: Amendment };

/** A comment that can never be posted, as on a locked issue, does not stop the close. One worth a retry does. */
async function postComments(due: readonly DueTask[], { tracker }: ApplyDeps): Promise<Map<CheckedTask, ServiceError>> {
  const changesState = ({ issue, writes }: Amendment) => ['close', 'reopen'].includes(typeOf(issue, writes));
  const wanted = due.filter(({ task, amendment }) => task.cause?.comment && changesState(amendment));
  if (wanted.length === 0) return new Map();
  const activity = await tracker.activity(wanted.map(({ amendment }) => amendment.issue));
  const comments = wanted.flatMap((checked) => {
    const { issue } = checked.amendment;
    const text = signedComment(checked.task.cause?.comment ?? '', issue, activity.get(issue.id));
    return text === null ? [] : { checked, issue, text };
  });
  const errors = comments.length > 0 ? await tracker.comment(comments) : [];
  return new Map(
    comments.flatMap(({ checked }, at) => {
      const error = errors[at];
      return error?.kind === 'transient' || error?.kind === 'throttled' ? [[checked, error] as const] : [];
    }),
  );
}

/** Notes each amendment in the change log, comments, writes, and confirms it. */
export async function sendAmendments(tasks: readonly CheckedTask[], deps: ApplyDeps): Promise<TaskResult[]> {
  const { tracker, state, log } = deps;
  const due = tasks.filter((each): each is DueTask => each.amendment !== null);
  let errors = new Map<CheckedTask, ServiceError>();
  if (due.length > 0) {
    await log.note(
      due.map(({ task, subject, item, type, amendment: { issue, writes } }) => {
        return { subject, item, issue, writes, cause: task.cause, type: type ?? typeOf(issue, writes) };
      }),
    );
    await deps.checkToken();
    errors = await postComments(due, deps);
    const sent = due.filter((each) => !errors.has(each));
    const results = await tracker.update(sent.map(({ amendment }) => amendment));
    for (const [at, each] of sent.entries()) {
      const error = results[at]?.error;
      if (error) errors.set(each, error);
    }
    await state.refreshLinks(results.flatMap(({ issue }) => issue ?? []));
  }
  // A task with nothing left to send may be the retry of one whose answer was lost.
  const settled = tasks.filter(({ amendment, result }) => amendment !== null || result.outcome === 'applied');
  await log.confirm(settled.map((each) => ({ subject: each.subject, error: errors.get(each) ?? null })));
  return tasks.map((each) => {
    const error = errors.get(each);
    return error ? failure(each.task, each.amendment?.issue ?? null, error) : each.result;
  });
}
