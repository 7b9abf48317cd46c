import type { Checkup } from '../../model/checkup.js';
import { STATUSES } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import { type Directory, labelNamesOf, troubleWith } from './directory.js';

const ok = (subject: string, message: string): Checkup => ({ subject, verdict: 'ok', message });

export function checkupsOf(directory: Directory): Checkup[] {
  const { viewer, organization, team, workflow, project, labels, options, accounts } = directory;
  const states = STATUSES.map((status) => `${status} is ${workflow[status].name}`).join(', ');
  const missing = labelNamesOf(options).filter((name) => !labels.find(name));
  const access = `Signed in to ${organization.name} as ${viewer.displayName}. Only a write can show that it may write.`;
  return [
    ok(`Linear key in ${options.apiKeyEnv}`, access),
    ok(`team ${team.key}`, `Found. States: ${states}.`),
    ...(project ? [ok(`Linear project ${project.name}`, 'Found.')] : []),
    ok('Linear labels', missing.length > 0 ? `${listOf(missing)} will be made when first needed.` : 'All exist.'),
    ...accounts.map((account): Checkup => {
      const [subject, trouble] = [`${account.handle} in Linear`, troubleWith(account)];
      return trouble ? { subject, verdict: 'warning', message: trouble } : ok(subject, `Found as ${account.given}.`);
    }),
  ];
}
