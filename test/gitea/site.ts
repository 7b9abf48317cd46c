import { randomUUID } from 'node:crypto';
import { blockingFetch } from './blocking-fetch.js';
import { PASSWORD } from './server.js';

/** What docs/gitea.md asks for, and no more. */
const SCOPES = ['write:issue', 'write:repository', 'read:user', 'read:organization'];
const UNITS = ['repo.code', 'repo.issues', 'repo.pulls'];
const MARKER = /\s*<!-- debtsync[^>]*-->/g;

function call(url, headers, method, path, body?) {
  const init = { method, headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const { status, text } = blockingFetch(`${url}/api/v1${path}`, init);
  if (status < 200 || status > 299) throw Object.assign(new Error(`${method} ${path}: ${status} ${text}`), { status });
  return text ? JSON.parse(text) : null;
}

/** Gitea's API as one of the accounts. */
export function as({ url, token }, login) {
  const send = (method, path, body?) => call(url, { authorization: `token ${token}`, sudo: login }, method, path, body);
  function all(path) {
    const members = [];
    for (let page = 1; members.length === (page - 1) * 50; page++) {
      members.push(...(send('GET', `${path}${path.includes('?') ? '&' : '?'}limit=50&page=${page}`) ?? []));
    }
    return members;
  }
  return Object.assign(send, { all });
}

export function tokenFor({ url }, login, scopes = SCOPES) {
  const authorization = `Basic ${btoa(`${login}:${PASSWORD}`)}`;
  return call(url, { authorization }, 'POST', `/users/${login}/tokens`, { name: randomUUID(), scopes }).sha1;
}

/** maria owns the organisation. rita may only read its repositories, mallory is a stranger, and the others may write. */
export function addOrganization(server, name) {
  const maria = as(server, 'maria');
  maria('POST', '/orgs', { username: name });
  for (const [permission, logins] of Object.entries({ write: ['bot', 'sam', 'stale-bot'], read: ['rita'] })) {
    const units = Object.fromEntries(UNITS.map((unit) => [unit, permission]));
    const team = { name: permission, permission, units_map: units, includes_all_repositories: true };
    const { id } = maria('POST', `/orgs/${name}/teams`, team);
    for (const login of logins) maria('PUT', `/teams/${id}/members/${login}`);
  }
}

/** Gives a new server its people and the organisation `acme`. The result can be passed between processes. */
export function populate({ url, token }) {
  const server = { url, token };
  for (const username of ['maria', 'sam', 'bot', 'stale-bot', 'rita', 'mallory']) {
    const account = { username, email: `${username}@example.com`, password: PASSWORD, must_change_password: false };
    as(server, 'admin')('POST', '/admin/users', account);
  }
  addOrganization(server, 'acme');
  return { ...server, botToken: tokenFor(server, 'bot') };
}

/** A new repository, and maria in it with the methods of test/support/people.ts. */
export function aRepository(server, { owner = 'acme', name = `shop-${randomUUID().slice(0, 8)}`, ...settings } = {}) {
  const maria = as(server, 'maria');
  const { id, html_url: webUrl } = maria('POST', `/orgs/${owner}/repos`, { name, private: true, ...settings });
  const path = `/repos/${owner}/${name}`;
  const at = ({ ref }) => `${path}/issues/${ref.slice(1)}`;
  const edit = (issue, fields) => maria('PATCH', at(issue), fields);
  const raw = (issue) => maria('GET', at(issue));
  const blobs = new Map();

  function view(record) {
    const labels = record.labels.map((label) => label.name);
    const isDropped = labels.some((label) => ['dropped', 'wontfix', 'duplicate'].includes(label));
    const issue = {
      id: `${id}-${record.number}`,
      ref: `#${record.number}`,
      title: record.title,
      body: record.body,
      state: record.state === 'open' ? 'open' : isDropped ? 'dropped' : 'done',
      priority: labels.find((label) => label.startsWith('priority: '))?.slice(-2) ?? null,
      target: record.due_date?.slice(0, 10) ?? null,
      milestone: record.milestone?.title ?? null,
      owners: record.assignees?.map(({ login }) => login) ?? [],
      labels,
    };
    const blockers = maria('GET', `${at(issue)}/dependencies`) ?? [];
    return { ...issue, blockedBy: blockers.map(({ number }) => `${id}-${number}`) };
  }

  function label(issue, labelName) {
    const found = maria.all(`${path}/labels`).find((each) => each.name === labelName);
    const made = found ?? maria('POST', `${path}/labels`, { name: labelName, color: 'cccccc' });
    maria('POST', `${at(issue)}/labels`, { labels: [made.id] });
  }

  function unlabel(issue, isUnwanted) {
    for (const each of raw(issue).labels) if (isUnwanted(each.name)) maria('DELETE', `${at(issue)}/labels/${each.id}`);
  }

  /** Gitea closes no issue that an open one blocks, so she first removes what is in the way. */
  function close(issue, actor = maria) {
    for (const { number, state } of maria('GET', `${at(issue)}/dependencies`) ?? []) {
      if (state === 'open') maria('DELETE', `${at(issue)}/dependencies`, { owner, repo: name, index: number });
    }
    actor('PATCH', at(issue), { state: 'closed' });
  }

  const comment = (issue, body) => maria('POST', `${at(issue)}/comments`, { body });
  const rewrite = (issue, change) => edit(issue, { body: change(raw(issue).body) });
  const person = {
    issues: () => maria.all(`${path}/issues?type=issues&state=all`).reverse().map(view),
    open: (title, body = '', login = 'maria') => view(as(server, login)('POST', `${path}/issues`, { title, body })),
    close: (issue) => close(issue),
    drop(issue) {
      label(issue, 'dropped');
      close(issue);
    },
    reopen(issue) {
      unlabel(issue, (each) => ['dropped', 'duplicate'].includes(each));
      edit(issue, { state: 'open' });
    },
    retitle: (issue, title) => edit(issue, { title }),
    rewrite,
    assign: (issue, login) => edit(issue, { assignees: [...new Set([...view(raw(issue)).owners, login])] }),
    reassign: (issue, login) => edit(issue, { assignees: [login] }),
    label,
    unlabel: (issue, labelName) => unlabel(issue, (each) => each === labelName),
    prioritise(issue, priority) {
      unlabel(issue, (each) => each.startsWith('priority: '));
      label(issue, `priority: ${priority}`);
    },
    schedule: (issue, day) => maria('POST', `${at(issue)}/deadline`, { due_date: `${day}T00:00:00Z` }),
    start: null,
    comment,
    commentsOn: (issue) => maria('GET', `${at(issue)}/comments`).map(({ body }) => body),
    block: (issue, by) => maria('POST', `${at(issue)}/dependencies`, { owner, repo: name, index: +by.ref.slice(1) }),
    delete: (issue) => maria('DELETE', at(issue)),
    transfer: null,
    stripLabel: (issue) => unlabel(issue, (each) => each === 'debtsync'),
    deleteMarker: (issue) => rewrite(issue, (body) => body.replace(MARKER, '')),
    closeAsDuplicate(issue, survivor) {
      comment(issue, `Duplicate of ${survivor.ref}`);
      label(issue, 'duplicate');
      close(issue);
    },
    letGoStale: (issue) => close(issue, as(server, 'stale-bot')),
  };

  return {
    name: `${owner}/${name}`,
    path,
    webUrl,
    maria,
    person,
    timelineOf: (issue) => maria('GET', `${at(issue)}/timeline`) ?? [],
    pullRequests: () => maria.all(`${path}/pulls?state=all`).reverse(),
    textOf: (file, ref = 'main') =>
      Buffer.from(maria('GET', `${path}/contents/${file}?ref=${ref}`).content, 'base64').toString(),

    /** Commits files by path. A null deletes its file. */
    commit(files, { branch = 'main', time = Date.now() } = {}) {
      const changes = Object.entries(files).map(([file, text]) =>
        text === null
          ? { operation: 'delete', path: file, sha: blobs.get(file) }
          : { operation: 'upload', path: file, content: Buffer.from(text).toString('base64') },
      );
      const date = new Date(time).toISOString();
      const commit = { branch, message: 'Edit', files: changes, dates: { author: date, committer: date } };
      const made = maria('POST', `${path}/contents`, commit);
      for (const file of made.files) if (file) blobs.set(file.path, file.sha);
      return made.commit.sha;
    },
  };
}
