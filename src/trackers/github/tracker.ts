import { z } from 'zod';
import type { Checkup } from '../../model/checkup.js';
import { messageOf } from '../../model/errors.js';
import type { Issue } from '../../model/issue.js';
import type { People } from '../../model/people.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import type { Amendment, Draft, Narrowing, Tracker, TrackerProfile, WriteResult } from '../../model/tracker.js';
import { MUTATIONS_PER_REQUEST } from '../../services/github/charges.js';
import { GitHubClient } from '../../services/github/client.js';
import { checkUp } from './check-up.js';
import { detach } from './detach.js';
import type { GitHubTrackerOptions } from './options.js';
import { IssueReader } from './reader.js';
import { numberIn } from './references.js';
import { type Site, surveySite } from './site.js';
import { IssueWriter } from './writer.js';

export interface GitHubTrackerSetup {
  options: GitHubTrackerOptions;
  /** Markers name their own project, so one label serves every project in a repository. */
  project: string;
  people: People;
  env: Environment;
  context: ServiceContext;
}

interface Session {
  site: Site;
  reader: IssueReader;
  writer: IssueWriter;
}

/** GitHub Issues, with or without a Projects board. */
export class GitHubTracker implements Tracker {
  readonly batchSize = MUTATIONS_PER_REQUEST;
  readonly #options: GitHubTrackerOptions;
  readonly #people: People;
  readonly #client: GitHubClient;
  #session: Promise<Session> | null = null;

  constructor({ options, people, env, context }: GitHubTrackerSetup) {
    this.#options = options;
    this.#people = people;
    this.#client = new GitHubClient(options, env, context);
  }

  async describe(): Promise<TrackerProfile> {
    const { repository, places, board, boardProblems } = (await this.#open()).site;
    return {
      name: repository.name,
      places: [...places.values(), ...(board?.places ?? [])],
      isPublic: repository.isPublic || board?.isPublic === true,
      limitations: [...(repository.refusal ? [repository.refusal.message] : []), ...boardProblems],
    };
  }

  async listOurs(): Promise<Issue[]> {
    const { reader } = await this.#open();
    return reader.list({ labels: [this.#options.label] });
  }

  async listAll(options?: Narrowing): Promise<Issue[]> {
    const { reader } = await this.#open();
    if (!options?.createdSince) return reader.list({});
    // GitHub's times have whole seconds, and it filters only by the last update.
    const since = Math.floor(Date.parse(options.createdSince) / 1000) * 1000;
    const updated = await reader.list({ since: new Date(since).toISOString() });
    return updated.filter(({ createdAt }) => Date.parse(createdAt) >= since);
  }

  async read(ids: readonly string[]): Promise<Issue[]> {
    const { reader } = await this.#open();
    return (await reader.byIds(ids)).map(({ issue }) => issue);
  }

  async resolve(references: readonly string[]): Promise<Map<string, Issue>> {
    const { site, reader } = await this.#open();
    const home = {
      names: [site.repository.name, this.#options.repository],
      hosts: [site.repository.url, this.#client.webUrl].map((url) => new URL(url).host),
    };
    const numbers = new Map(references.map((reference) => [reference, numberIn(reference, home)]));
    const sightings = await reader.byNumbers([...numbers.values()].filter((number) => number !== null));
    const found = new Map<number | null, Issue>(sightings.map(({ node, issue }) => [node.number, issue]));
    return new Map(
      [...numbers].flatMap(([reference, number]) => {
        const issue = found.get(number);
        return issue ? [[reference, issue] as const] : [];
      }),
    );
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    return (await this.#openToWrite()).writer.create(drafts);
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    return (await this.#openToWrite()).writer.update(amendments);
  }

  async closeAsDuplicate(twin: Issue, survivor: Issue): Promise<void> {
    const { repository } = (await this.#openToWrite()).site;
    const reason = repository.features.has('duplicateOf')
      ? { stateReason: 'DUPLICATE', duplicateIssueId: survivor.id }
      : { stateReason: 'NOT_PLANNED' };
    await this.#client.mutateOne({ name: 'closeIssue', input: { issueId: twin.id, ...reason } }, z.unknown());
  }

  async detach(issue: Issue): Promise<void> {
    const { site, reader } = await this.#openToWrite();
    await detach(site, reader, issue);
  }

  async checkUp(): Promise<Checkup[]> {
    try {
      return await checkUp((await this.#open()).site, this.#options);
    } catch (error) {
      return [{ subject: `repository ${this.#options.repository}`, verdict: 'failed', message: messageOf(error) }];
    }
  }

  /** A failure is not remembered: the job that comes back may find GitHub well again. */
  #open(): Promise<Session> {
    this.#session ??= surveySite(this.#client, this.#options, this.#people).then(
      (site) => {
        const reader = new IssueReader(site);
        return { site, reader, writer: new IssueWriter(site, reader) };
      },
      (error: unknown) => {
        this.#session = null;
        throw error;
      },
    );
    return this.#session;
  }

  async #openToWrite(): Promise<Session> {
    const session = await this.#open();
    if (session.site.repository.refusal) throw session.site.repository.refusal;
    return session;
  }
}
