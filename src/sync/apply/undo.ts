import { reversalOf } from '../../reconcile/undo.js';
import { sendAmendments } from './send.js';
import { type ApplyDeps, resultOf, type Task, type TaskResult } from './task.js';

/** Puts back what is still as the undone run left it, going by a fresh read. */
export async function undo(tasks: readonly Task<'undo'>[], deps: ApplyDeps): Promise<TaskResult[]> {
  if (tasks.length === 0) return [];
  const { tracker } = deps;
  const { trackerFields } = await tracker.describe();
  const issues = new Map((await tracker.read(tasks.map(({ issue }) => issue))).map((issue) => [issue.id, issue]));
  const retracted = tasks.flatMap(({ issue, retractAs }) => (retractAs !== null && issues.get(issue)) || []);
  const activity = retracted.length > 0 ? await tracker.activity(retracted) : null;
  const checked = tasks.map((task) => {
    const issue = issues.get(task.issue);
    const { amendment, kept } = reversalOf(task, issue, trackerFields, activity?.get(task.issue));
    const result =
      !amendment && kept
        ? resultOf(task, 'held', issue ?? null, `The issue is left as it is: ${kept}.`)
        : resultOf(task, 'applied', issue ?? null);
    return { task, subject: `undo ${task.issue}`, item: task.item, amendment, result };
  });
  return sendAmendments(checked, deps);
}
