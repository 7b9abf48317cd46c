import { type DashboardDraft, type DashboardIssue, hasChanged, isDashboard } from '../../model/dashboard.js';
import type { Issue } from '../../model/issue.js';
import { renderDashboard } from '../forge/body.js';
import { defuseMarkdown } from '../forge/defuse.js';
import type { GiteaContext } from './context.js';
import type { GiteaReader } from './reader.js';
import { type GiteaIssue, numberOf } from './records.js';

export async function saveDashboard(
  { issues, repository, labels, labelSet, dialect }: GiteaContext,
  reader: GiteaReader,
  draft: DashboardDraft,
  existing: DashboardIssue | null,
): Promise<Issue | null> {
  const content = {
    title: dialect.defuseText(draft.title),
    body: renderDashboard(defuseMarkdown(draft.text, dialect), draft.state),
  };
  const asSaved = async (record: GiteaIssue): Promise<Issue> => {
    const { issue } = await reader.view(record);
    return isDashboard(issue) ? { ...issue, claim: { ...issue.claim, isEdited: false } } : issue;
  };
  const missing = existing?.listed ? [] : [await labels.idOf(labelSet.ours)];
  if (!existing) return asSaved(await issues.create({ ...content, labels: missing }));

  const record = await issues.get(numberOf(existing.id, repository) ?? 0);
  if (!record || hasChanged(existing, (await reader.view(record)).issue)) return null;
  const saved = await issues.edit(record.number, { ...content, state: draft.isClosed ? 'closed' : 'open' });
  return asSaved(await issues.relabel(saved, missing, []));
}

/** Gitea lets only its author and those with write access edit a body, so the author is the only possible outsider. */
export async function outsideEditors({ issues, repository, access }: GiteaContext, { id }: Issue): Promise<string[]> {
  const author = (await issues.get(numberOf(id, repository) ?? 0))?.user;
  return !author || (await access.mayWrite(author)) ? [] : [author.login];
}
