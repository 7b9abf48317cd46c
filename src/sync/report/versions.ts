import { groupBy } from '../../model/group.js';
import type { DebtHistory, ItemSummary } from '../../model/history.js';
import { awaitsAnswer, dueOn, type ProjectResult } from '../../model/run.js';
import type { SourceFile } from '../../model/source.js';
import { selectorOf } from '../../sources/local/patterns.js';
import type { ReadProject } from '../workspace.js';
import type { DebtVersion } from './advance.js';

/** An item is counted in the past as it is today, so that answering a question does not look like new debt. */
export function countsInPast(project: ProjectResult): (item: ItemSummary) => boolean {
  const today = new Map(project.items.map((item) => [item.key, !awaitsAnswer(item, project)]));
  return ({ key, sure }) => today.get(key) ?? (sure || project.unsure !== 'ask');
}

export const closesOnRemovalIn =
  ({ optionsFor }: Pick<ReadProject, 'optionsFor'>) =>
  (path: string): boolean => {
    const options = optionsFor(path);
    return 'onRemoved' in options && options.onRemoved === 'close';
  };

/**
 * Deleting an open item pays it off only under `onRemoved: close`, and not if its title is still in the text (it was
 * ignored) or if a whole document of items went with it.
 */
export function deletionRule(
  { items }: DebtHistory,
  files: readonly SourceFile[],
  closesOnRemoval: (path: string) => boolean,
): DebtVersion['isPaidByDeletion'] {
  const byPath = groupBy(
    items.filter(({ presence }) => presence !== 'deleted'),
    ({ path }) => path,
  );
  return ({ path, title }) => {
    if (!closesOnRemoval(path)) return false;
    const file = files.find((each) => each.path === path);
    return file ? !Buffer.from(file.bytes).includes(title) : byPath.get(path)?.length === 1;
  };
}

/** The project's items as they are now, committed or not. */
export function currentItems(project: ProjectResult): DebtVersion['items'] {
  return project.items
    .filter((item) => !awaitsAnswer(item, project))
    .map((item) => ({ ...item, dueOn: dueOn(item, project.tracked) }));
}

export const isUnreadIn = ({ unread = [] }: ProjectResult): DebtVersion['isUnread'] =>
  unread.length === 0 ? () => false : selectorOf('.', unread);
