import type { Checkup } from '../../model/checkup.js';
import { STATUSES } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import { type LinearSecret, TOKEN_EXPIRY } from '../../services/linear/credential.js';
import { assignmentProblem, type LinearWorkspace } from './workspace.js';

const ok = (subject: string, message: string): Checkup => ({ subject, verdict: 'ok', message });

const warning = (subject: string, message: string): Checkup => ({ subject, verdict: 'warning', message });

function checkLabels({ labels: { missing, problems }, viewer }: LinearWorkspace): Checkup[] {
  const subject = 'Linear labels';
  if (problems.length > 0) return problems.map((problem) => warning(subject, problem));
  if (missing.length === 0) return [ok(subject, 'All exist.')];
  if (!viewer.app) return [ok(subject, `${listOf(missing)} will be made when first needed.`)];
  return [warning(subject, `An app may not be allowed to create labels. Create ${listOf(missing)} in Linear.`)];
}

export function checkupsOf(workspace: LinearWorkspace, secret: LinearSecret): Checkup[] {
  const { viewer, organization, team, workflow, project, options, accounts } = workspace;
  const states = STATUSES.map((status) => `${status} is ${workflow[status].name}`).join(', ');
  const access = `Signed in to ${organization.name} as ${viewer.displayName}. Only a write can show that it may write.`;
  return [
    ok(`Linear key in ${options.apiKeyEnv}`, access),
    ...(secret.kind === 'accessToken' ? [warning(`OAuth token in ${options.apiKeyEnv}`, TOKEN_EXPIRY)] : []),
    ok(`team ${team.key}`, `Found. States: ${states}.`),
    ...(project ? [ok(`Linear project ${project.name}`, 'Found.')] : []),
    ...checkLabels(workspace),
    ...accounts.map((account): Checkup => {
      const [subject, problem] = [`${account.handle} in Linear`, assignmentProblem(account)];
      return problem ? warning(subject, problem) : ok(subject, `Found as ${account.given}.`);
    }),
  ];
}
