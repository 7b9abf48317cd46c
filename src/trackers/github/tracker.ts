import { z } from 'zod';
import type { Cache } from '../../model/cache.js';
import type { Checkup } from '../../model/checkup.js';
import type { DashboardDraft, DashboardIssue } from '../../model/dashboard.js';
import { messageOf, type ServiceError } from '../../model/errors.js';
import type { Issue } from '../../model/issue.js';
import type { People } from '../../model/people.js';
import type {
  Activity,
  Amendment,
  Draft,
  Narrowing,
  NewComment,
  Tracker,
  TrackerProfile,
  WriteResult,
} from '../../model/tracker.js';
import { MUTATIONS_PER_REQUEST } from '../../services/github/charges.js';
import { GitHubClient } from '../../services/github/client.js';
import type { TrackerSetup } from '../descriptor.js';
import { numberIn } from '../forge/references.js';
import { checkUp } from './check-up.js';
import { postComments, readActivity } from './comments.js';
import { type GitHubContext, loadContext } from './context.js';
import { outsideEditors, saveDashboard } from './dashboard.js';
import { detach } from './detach.js';
import type { GitHubTrackerOptions } from './options.js';
import { IssueReader } from './reader.js';
import { IssueWriter } from './writer.js';

interface LoadedTracker {
  context: GitHubContext;
  reader: IssueReader;
  writer: IssueWriter;
}

/** GitHub Issues, with or without a Projects board. */
export class GitHubTracker implements Tracker {
  readonly batchSize = MUTATIONS_PER_REQUEST;
  readonly #options: GitHubTrackerOptions;
  readonly #people: People;
  readonly #client: GitHubClient;
  readonly #cache: Cache;
  #session: Promise<LoadedTracker> | null = null;

  constructor({ options, people, env, context }: TrackerSetup<GitHubTrackerOptions>) {
    this.#options = options;
    this.#people = people;
    this.#client = new GitHubClient(options, env, context);
    this.#cache = context.cache;
  }

  async describe(): Promise<TrackerProfile> {
    const { repository, trackerFields, board, boardProblems } = (await this.#open()).context;
    return {
      name: repository.name,
      trackerFields: [...trackerFields.values(), ...(board?.trackerFields ?? [])],
      isPublic: repository.isPublic || board?.isPublic === true,
      limitations: [...(repository.refusal ? [repository.refusal.message] : []), ...boardProblems],
    };
  }

  async listOurs(): Promise<Issue[]> {
    const { context, reader } = await this.#open();
    const { ours, addToDebt } = context.labels.set;
    const offered = addToDebt && context.labels.idsOf(addToDebt).length > 0 ? [addToDebt.name] : [];
    const issues = await reader.labelled([ours.name, ...offered]);
    return issues.filter(({ listed, closure }) => listed || closure === null);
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
    const { context, reader } = await this.#open();
    const here = {
      names: [context.repository.name, this.#options.repository],
      hosts: [context.repository.url, this.#client.webUrl].map((url) => new URL(url).host),
    };
    const numbers = new Map(references.map((reference) => [reference, numberIn(reference, here)]));
    const fetchedIssues = await reader.byNumbers([...numbers.values()].filter((number) => number !== null));
    const found = new Map<number | null, Issue>(fetchedIssues.map(({ node, issue }) => [node.number, issue]));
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

  async activity(issues: readonly Issue[]): Promise<Map<string, Activity>> {
    return readActivity((await this.#open()).context, issues);
  }

  async comment(comments: readonly NewComment[]): Promise<(ServiceError | null)[]> {
    return postComments((await this.#openToWrite()).context, comments);
  }

  async closeAsDuplicate(duplicate: Issue, survivor: Issue): Promise<void> {
    const { repository } = (await this.#openToWrite()).context;
    const reason = repository.features.has('duplicateOf')
      ? { stateReason: 'DUPLICATE', duplicateIssueId: survivor.id }
      : { stateReason: 'NOT_PLANNED' };
    await this.#client.mutateOne({ name: 'closeIssue', input: { issueId: duplicate.id, ...reason } }, z.unknown());
  }

  async saveDashboard(draft: DashboardDraft, existing: DashboardIssue | null): Promise<Issue | null> {
    const { context, reader } = await this.#openToWrite();
    return saveDashboard(context, reader, draft, existing);
  }

  async outsideEditors(dashboard: DashboardIssue): Promise<string[]> {
    return outsideEditors((await this.#open()).context, dashboard);
  }

  async detach(issue: Issue): Promise<void> {
    const { context, reader } = await this.#openToWrite();
    await detach(context, reader, issue);
  }

  async checkUp(): Promise<Checkup[]> {
    try {
      return await checkUp((await this.#open()).context, this.#options);
    } catch (error) {
      return [{ subject: `repository ${this.#options.repository}`, verdict: 'failed', message: messageOf(error) }];
    }
  }

  /** A failure is not cached, so that a retry asks again. */
  #open(): Promise<LoadedTracker> {
    this.#session ??= loadContext(this.#client, this.#options, this.#people, this.#cache).then(
      (context) => {
        const reader = new IssueReader(context);
        return { context, reader, writer: new IssueWriter(context, reader) };
      },
      (error: unknown) => {
        this.#session = null;
        throw error;
      },
    );
    return this.#session;
  }

  async #openToWrite(): Promise<LoadedTracker> {
    const session = await this.#open();
    if (session.context.repository.refusal) throw session.context.repository.refusal;
    return session;
  }
}
