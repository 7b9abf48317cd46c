import { ServiceError } from '../../model/errors.js';
import { membersOf } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import { listOf } from '../../model/words.js';
import type { WriteProgress } from '../forge/progress.js';
import type { GiteaContext } from './context.js';
import { BLOCKED_BY } from './fields.js';
import { type GiteaIssue, numberOf } from './records.js';

function noteHeld(progress: WriteProgress, held: readonly string[]): void {
  const { issue } = progress;
  if (issue) progress.issue = { ...issue, values: { ...issue.values, [BLOCKED_BY.id]: held } };
}

export async function writeLinks(
  { issues, repository }: GiteaContext,
  progress: WriteProgress,
  { number }: GiteaIssue,
  write: Write,
): Promise<void> {
  const held = new Set((await issues.blockers(number)).map(({ id }) => id));
  for (const id of membersOf(write.value)) {
    const other = numberOf(id, repository);
    if (other === null || held.has(id)) continue;
    await issues.link('POST', number, other).catch(async (error: unknown) => {
      // Gitea refuses a circle with the same bare 500 as any failure, and asking again would not help.
      const isCircle = (await issues.blockers(other)).some((each) => numberOf(each.id, repository) === number);
      if (!isCircle) throw error;
      throw new ServiceError('permanent', `#${other} depends on #${number}, so Gitea refuses the reverse link.`);
    });
    held.add(id);
  }
  for (const id of write.remove) {
    const other = numberOf(id, repository);
    if (other !== null && held.delete(id)) await issues.link('DELETE', number, other);
    progress.noteRemoved(write, [id]);
  }
  noteHeld(progress, [...held]);
  progress.land([write], { [BLOCKED_BY.id]: [...held] });
}

/**
 * Gitea closes no issue that an open one blocks. The document says that this work is over, so the links that we made
 * from it give way, and come back if it is reopened. A link that a person made does not.
 */
export async function releaseLinks(
  { issues, repository }: GiteaContext,
  progress: WriteProgress,
  { number }: GiteaIssue,
) {
  const ours = membersOf(progress.marker.baselines[BLOCKED_BY.id]?.tracker);
  if (ours.length === 0 && membersOf(progress.issue?.values[BLOCKED_BY.id]).length === 0) return;
  const blockers = await issues.blockers(number);
  const open = blockers.filter(({ isOpen }) => isOpen);
  const theirs = open.filter(({ id }) => !ours.includes(id)).map(({ ref }) => ref);
  if (theirs.length > 0) {
    const message = `Gitea will not close #${number} while it depends on ${listOf(theirs)}. Close that, or remove the dependency.`;
    throw new ServiceError('permanent', message);
  }
  for (const { id } of open) await issues.link('DELETE', number, numberOf(id, repository) ?? 0);
  const held = blockers.flatMap(({ id, isOpen }) => (isOpen ? [] : id));
  const kept = ours.filter((id) => held.includes(id));
  if (kept.length < ours.length) {
    progress.land([{ trackerField: BLOCKED_BY.id, field: 'dependsOn', value: kept, remove: [], stated: kept }]);
  }
  noteHeld(progress, held);
}
