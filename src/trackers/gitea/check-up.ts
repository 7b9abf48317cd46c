import type { Checkup } from '../../model/checkup.js';
import { listOf } from '../../model/words.js';
import { checkPeople } from '../forge/accounts.js';
import type { GiteaContext } from './context.js';
import { organizationLabels } from './name-index.js';
import { giteaLabel } from './records.js';

function checkRepository({ repository, access, refusal }: GiteaContext, configured: string): Checkup {
  const { full_name: name, isPublic } = repository;
  const subject = `repository ${configured}`;
  if (refusal) return { subject, verdict: 'failed', message: refusal.message };
  if (name.toLowerCase() !== configured.toLowerCase()) {
    return { subject, verdict: 'warning', message: `It is now called ${name}. Put that in tracker.repository.` };
  }
  const found = `${access.viewer.login} can write its issues, which are ${isPublic ? 'public' : 'private'}.`;
  return {
    subject,
    verdict: 'ok',
    message: `${found} Only a write can show that the token has the write:issue scope.`,
  };
}

function checkLinks({ repository }: GiteaContext): Checkup[] {
  if (repository.internal_tracker?.enable_issue_dependencies) return [];
  const message = "They are turned off in the repository's settings, so they stay in the documents.";
  return [{ subject: `dependencies in ${repository.full_name}`, verdict: 'warning', message }];
}

/** Gitea lists issues by a label only if the repository itself has exactly one of that name. */
async function checkLabels({ client, repository, labelSet }: GiteaContext): Promise<Checkup[]> {
  const own = await client.list(`${repository.path}/labels`, giteaLabel);
  const all = [...own, ...(await organizationLabels(client, repository))];
  const unusable = [labelSet.ours.name, ...(labelSet.addToDebt ? [labelSet.addToDebt.name] : [])].filter(
    (name) =>
      all.some((label) => label.name.toLowerCase() === name.toLowerCase()) &&
      own.filter((label) => label.name === name).length !== 1,
  );
  if (unusable.length === 0) return [];
  const message = `Gitea cannot list issues by ${listOf(unusable)}. The repository itself needs exactly one label that is spelt so.`;
  return [{ subject: `labels in ${repository.full_name}`, verdict: 'warning', message }];
}

export async function checkUp(context: GiteaContext, configured: string): Promise<Checkup[]> {
  // The token needs a scope of its own to read issues.
  await context.issues.firstPageOfOpen(context.labelSet.ours.name);
  return [
    checkRepository(context, configured),
    ...checkLinks(context),
    ...(await checkLabels(context)),
    ...checkPeople(context.repository.full_name, context.accounts),
  ];
}
