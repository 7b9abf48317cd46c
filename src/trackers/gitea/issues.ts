import { z } from 'zod';
import { type GiteaClient, listOfShape } from '../../services/gitea/client.js';
import { nullIfMissing } from '../../services/gitea/failures.js';
import type { GiteaRepository } from '../../services/gitea/repository.js';
import { type GiteaIssue, giteaIssue, giteaLabel, type TimelineEvent, timelineEvent } from './records.js';

/** Dependencies come with no total, so only a page that is short of any likely cap is known to be the last. */
const DEPENDENCY_PAGE = 20;

/** Gitea puts an issue that the token may not see in the list too, with next to nothing filled in. */
const blocker = z.object({
  number: z.number(),
  state: z.string(),
  repository: z.object({ id: z.number(), full_name: z.string() }).nullish(),
});

export interface Blocker {
  id: string;
  ref: string;
  isOpen: boolean;
}

/** The requests that concern a repository's issues. */
export class IssueApi {
  readonly #client: GiteaClient;
  readonly #repository: GiteaRepository;
  readonly #path: string;

  constructor(client: GiteaClient, repository: GiteaRepository) {
    this.#client = client;
    this.#repository = repository;
    this.#path = `${repository.path}/issues`;
  }

  /** Oldest first. */
  async list(filter: { labels?: string; state?: 'open'; since?: string }): Promise<GiteaIssue[]> {
    const records = await this.#client.list(this.#path, giteaIssue, { type: 'issues', state: 'all', ...filter });
    return records.sort((a, b) => a.number - b.number);
  }

  firstPageOfOpen(label: string): Promise<{ members: GiteaIssue[]; total: number }> {
    return this.#client.page(this.#path, giteaIssue, { type: 'issues', state: 'open', labels: label }, 1);
  }

  /** Null for one that has been deleted, and for a pull request. */
  async get(number: number): Promise<GiteaIssue | null> {
    const record = await this.#client.get(`${this.#path}/${number}`, giteaIssue).catch(nullIfMissing);
    return record?.pull_request ? null : record;
  }

  /** Oldest first. Asked for no page, Gitea sends it all. */
  timeline(number: number): Promise<TimelineEvent[]> {
    return this.#client.get(`${this.#path}/${number}/timeline`, listOfShape(timelineEvent));
  }

  async blockers(number: number): Promise<Blocker[]> {
    const found = new Map<string, Blocker>();
    for (let page = 1; ; page++) {
      const path = `${this.#path}/${number}/dependencies`;
      const some = await this.#client.get(path, listOfShape(blocker), { page, limit: DEPENDENCY_PAGE });
      const before = found.size;
      for (const { repository, number: other, state } of some) {
        const place = repository?.id === this.#repository.id ? '' : (repository?.full_name ?? 'a hidden issue');
        const id = `${repository?.id ?? 0}-${other}`;
        found.set(id, { id, ref: `${place}#${other}`, isOpen: state !== 'closed' });
      }
      if (some.length < DEPENDENCY_PAGE || found.size === before) return [...found.values()];
    }
  }

  create(fields: object): Promise<GiteaIssue> {
    return this.#client.write('POST', this.#path, fields, giteaIssue);
  }

  /** Gitea makes the changes one by one, the state last, and keeps those before one that it refuses. */
  edit(number: number, fields: object): Promise<GiteaIssue> {
    return this.#client.write('PATCH', `${this.#path}/${number}`, fields, giteaIssue);
  }

  /** Only this route takes the date as a day in the server's zone. It returns the time at which that day ends. */
  async setDueDay(number: number, day: string): Promise<string> {
    const [path, shape] = [`${this.#path}/${number}/deadline`, z.object({ due_date: z.string() })];
    return (await this.#client.write('POST', path, { due_date: `${day}T12:00:00Z` }, shape)).due_date;
  }

  /** One request, so that a priority is never seen with both its labels, or with neither. */
  async relabel(record: GiteaIssue, add: readonly number[], remove: readonly number[]): Promise<GiteaIssue> {
    const held = record.labels.map(({ id }) => id);
    const kept = held.filter((id) => add.includes(id) || !remove.includes(id));
    const added = [...new Set(add)].filter((id) => !held.includes(id));
    if (added.length === 0 && kept.length === held.length) return record;
    const [method, ids] =
      kept.length < held.length ? (['PUT', [...kept, ...added]] as const) : (['POST', added] as const);
    const path = `${this.#path}/${record.number}/labels`;
    return { ...record, labels: await this.#client.write(method, path, { labels: ids }, listOfShape(giteaLabel)) };
  }

  /** Gitea answers 500 if the link is there already, or is not there to be removed. */
  async link(method: 'POST' | 'DELETE', number: number, blockedBy: number): Promise<void> {
    const [owner, repo] = this.#repository.full_name.split('/');
    const path = `${this.#path}/${number}/dependencies`;
    await this.#client.write(method, path, { owner, repo, index: blockedBy }, z.unknown());
  }

  async comment(number: number, body: string): Promise<void> {
    await this.#client.write('POST', `${this.#path}/${number}/comments`, { body }, z.unknown());
  }
}
