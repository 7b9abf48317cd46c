import { ServiceError } from '../../model/errors.js';
import type { People } from '../../model/people.js';
import type { GiteaClient } from '../../services/gitea/client.js';
import { type GiteaRepository, giteaUser, readRepository } from '../../services/gitea/repository.js';
import type { ListedAccount } from '../forge/accounts.js';
import type { Dialect } from '../forge/defuse.js';
import { type LabelSet, type LabelSpec, labelSetOf } from '../forge/label-set.js';
import { Access } from './access.js';
import { giteaDialect } from './defuse.js';
import { IssueApi } from './issues.js';
import { labelsOf, milestonesOf, type NameIndex } from './name-index.js';
import type { GiteaTrackerOptions } from './options.js';

/** The repository as one run finds it. */
export interface GiteaContext {
  client: GiteaClient;
  repository: GiteaRepository;
  issues: IssueApi;
  access: Access;
  accounts: readonly ListedAccount[];
  dialect: Dialect;
  labelSet: LabelSet & { dropped: LabelSpec; duplicate: LabelSpec };
  labels: NameIndex<LabelSpec>;
  milestones: NameIndex<{ name: string }>;
  /** Why nothing can be written, if that is so. */
  refusal: ServiceError | null;
}

/** Gitea takes an issue from anyone who can read, and silently drops its labels, due date and assignees. */
function refusalOf({ archived, permissions, full_name: name }: GiteaRepository, login: string): ServiceError | null {
  if (archived) return new ServiceError('permanent', `${name} is archived, so its issues cannot be changed.`);
  if (permissions.push) return null;
  return new ServiceError('auth', `${login} has no write access to ${name}. Add it as a collaborator who can write.`);
}

async function readAccounts(people: People, access: Access): Promise<ListedAccount[]> {
  const listed = Object.entries(people).flatMap(([handle, { gitea }]) =>
    gitea ? { handle, login: gitea.replace(/^@/, '').toLowerCase() } : [],
  );
  const assignable = listed.length > 0 ? (await access.assignable()).map(({ login }) => login.toLowerCase()) : [];
  return listed.map((account) => ({ ...account, isAssignable: assignable.includes(account.login) }));
}

export async function loadContext(
  client: GiteaClient,
  options: GiteaTrackerOptions,
  people: People,
): Promise<GiteaContext> {
  const viewer = await client.get('/user', giteaUser);
  const repository = await readRepository(client, options.repository);
  if (!repository.internal_tracker) {
    const message = `${repository.full_name} has no issues that ${viewer.login} can see. Turn on Issues in its settings.`;
    throw new ServiceError('permanent', message);
  }
  const access = new Access(client, repository, viewer);
  const labelSet = {
    ...labelSetOf(options),
    dropped: { name: options.droppedLabel, color: 'ffffff', description: 'Closed without being done' },
    duplicate: { name: 'duplicate', color: 'cccccc', description: 'Another issue has this work' },
  };
  return {
    client,
    repository,
    issues: new IssueApi(client, repository),
    access,
    accounts: await readAccounts(people, access),
    dialect: giteaDialect([repository.html_url, client.webUrl].map((url) => new URL(url).hostname)),
    labelSet,
    labels: labelsOf(client, repository, labelSet.ours),
    milestones: milestonesOf(client, repository),
    refusal: refusalOf(repository, viewer.login),
  };
}
