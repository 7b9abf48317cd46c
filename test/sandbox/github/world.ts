import { notFound, unprocessable } from './refusal.js';

export const WEB = 'https://github.com';

/** GitHub's times have whole seconds, so two edits can share one. */
export const timestamp = (ms) => `${new Date(ms).toISOString().slice(0, 19)}Z`;

/** Everything that GitHub stores. Records are plain objects, named as in the schema wherever it has the field. */
export class World {
  nodes = new Map();
  accounts = new Map();
  /** By lower-case `owner/name`, former names included. */
  repositories = new Map();
  tokens = new Map();
  installations = new Map();
  /** Work that GitHub has put off: see `settle` in README.md. */
  backlog = [];
  #seq = 0;

  constructor(clock, settings) {
    this.clock = clock;
    this.settings = settings;
  }

  now = () => timestamp(this.clock.now());

  /** Rises with every record and every update, so lists are born sorted and a cursor is one number. */
  nextSeq = () => ++this.#seq;

  add(__typename, prefix, fields) {
    const seq = this.nextSeq();
    const createdAt = this.now();
    const id = `${prefix}_kw${seq.toString(36).padStart(6, '0')}`;
    const node = { __typename, id, seq, databaseId: seq, createdAt, updatedAt: createdAt, ...fields };
    this.nodes.set(id, node);
    return node;
  }

  addAccount(__typename, login, fields = {}) {
    const url = `${WEB}/${__typename === 'Bot' ? 'apps/' : ''}${login}`;
    const owned = { name: login, url, repositories: [], boards: [] };
    const account = this.add(__typename, __typename[0], { login, ...owned, ...fields });
    this.accounts.set(`${login.toLowerCase()}${__typename === 'Bot' ? '[bot]' : ''}`, account);
    return account;
  }

  account = (login) => this.accounts.get(login.toLowerCase());

  /** The user or `name[bot]` of this login, who comes into being on first use. */
  actor(login) {
    const slug = /^(.+)\[bot\]$/.exec(login)?.[1];
    return this.account(login) ?? (slug ? this.addAccount('Bot', slug) : this.addAccount('User', login));
  }

  repository = (nameWithOwner) =>
    this.repositories.get(nameWithOwner.toLowerCase()) ?? notFound(`a Repository with the name '${nameWithOwner}'`);

  addRepository(owner, name, { topics = [], defaultBranch = 'main', ...fields } = {}) {
    const repository = this.add('Repository', 'R', {
      owner,
      description: null,
      isPrivate: true,
      isArchived: false,
      isFork: false,
      isTemplate: false,
      isDisabled: false,
      isLocked: false,
      hasIssuesEnabled: true,
      actionsMayOpenPullRequests: true,
      protectedBranches: null,
      maxAssignees: 10,
      topics,
      defaultBranch,
      permissions: new Map(),
      numbered: new Map(),
      lastNumber: 0,
      issues: [],
      updates: [],
      labels: new Map(),
      milestones: [],
      pullRequests: [],
      refs: new Map(),
      objects: new Map(),
      ...fields,
    });
    this.nameRepository(repository, name);
    owner.repositories.push(repository);
    return repository;
  }

  nameRepository(repository, name) {
    const nameWithOwner = `${repository.owner.login}/${name}`;
    const holder = this.repositories.get(nameWithOwner.toLowerCase());
    if (holder?.name === name) unprocessable('Name already exists on this account');
    Object.assign(repository, { name, nameWithOwner, url: `${WEB}/${nameWithOwner}` });
    this.repositories.set(nameWithOwner.toLowerCase(), repository);
  }

  deleteRepository(repository) {
    remove(repository.owner.repositories, repository);
    for (const [name, held] of this.repositories) if (held === repository) this.repositories.delete(name);
    repository.deleted = true;
  }

  /** Fresh records stay out of listings for `lagMs`. */
  listedFrom = () => (this.settings.lagMs > 0 ? this.clock.now() + this.settings.lagMs : 0);

  isListed = (record) => record.listedFrom === 0 || record.listedFrom <= this.clock.now();
}

export function remove(list, member) {
  const index = list.indexOf(member);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}
