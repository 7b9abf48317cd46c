import type { Checkup } from '../../model/checkup.js';
import type { DashboardDraft, DashboardIssue } from '../../model/dashboard.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import { type Issue, markerOf } from '../../model/issue.js';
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
import { GiteaClient } from '../../services/gitea/client.js';
import type { TrackerSetup } from '../descriptor.js';
import { hasOthersText, renderPlain } from '../forge/body.js';
import { hasOthersLabel, isNamed, labelsSetByUs } from '../forge/label-set.js';
import { WriteProgress } from '../forge/progress.js';
import { numberIn } from '../forge/references.js';
import { checkUp } from './check-up.js';
import { duplicateComment, isMachine } from './closure.js';
import { type GiteaContext, loadContext } from './context.js';
import { outsideEditors, saveDashboard } from './dashboard.js';
import { releaseLinks } from './dependencies.js';
import { BLOCKED_BY } from './fields.js';
import type { GiteaTrackerOptions } from './options.js';
import { type GiteaIssueView, GiteaReader } from './reader.js';
import { numberOf } from './records.js';
import { GiteaWriter } from './writer.js';

interface OpenGitea {
  context: GiteaContext;
  reader: GiteaReader;
  writer: GiteaWriter;
}

/** The issues of a repository on Gitea or Forgejo. */
export class GiteaTracker implements Tracker {
  /** Gitea takes one issue a request. This only sets how many share a job. */
  readonly batchSize = 10;
  readonly #options: GiteaTrackerOptions;
  readonly #people: People;
  readonly #client: GiteaClient;
  #session: Promise<OpenGitea> | null = null;

  constructor({ options, people, env, context }: TrackerSetup<GiteaTrackerOptions>) {
    this.#options = options;
    this.#people = people;
    this.#client = new GiteaClient(options, env, context);
  }

  async describe(): Promise<TrackerProfile> {
    const { context, reader } = await this.#open();
    return {
      name: context.repository.full_name,
      trackerFields: [...reader.fields.values(), ...(reader.hasDependencies ? [BLOCKED_BY] : [])],
      isPublic: context.repository.isPublic,
      limitations: context.refusal ? [context.refusal.message] : [],
    };
  }

  async listOurs(): Promise<Issue[]> {
    return (await this.#open()).reader.listOurs();
  }

  async listAll(options?: Narrowing): Promise<Issue[]> {
    return (await this.#open()).reader.listAll(options?.createdSince);
  }

  async read(ids: readonly string[]): Promise<Issue[]> {
    return (await this.#views(ids)).map(({ issue }) => issue);
  }

  async resolve(references: readonly string[]): Promise<Map<string, Issue>> {
    const { context, reader } = await this.#open();
    const here = {
      names: [context.repository.full_name, this.#options.repository],
      // A server may live in a folder of its host.
      hosts: [context.repository.html_url.replace(/(?:\/[^/]+){2}$/, ''), this.#client.webUrl].map((url) =>
        url.replace(/^https?:\/\//, ''),
      ),
    };
    const numbers = references.map((reference) => numberIn(reference, here));
    const views = await reader.byNumbers(numbers.filter((number) => number !== null));
    return new Map(
      references.flatMap((reference, at) => {
        const issue = views.find(({ record }) => record.number === numbers[at])?.issue;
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
    const { context } = await this.#open();
    const activity = new Map<string, Activity>();
    for (const { id } of issues) {
      const record = await context.issues.get(numberOf(id, context.repository) ?? 0);
      if (!record) continue;
      const timeline = await context.issues.timeline(record.number);
      const comments = timeline.filter(({ type }) => type === 'comment');
      const labels = record.labels.filter((label) => !isNamed(label, context.labelSet.dropped));
      activity.set(id, {
        comments: comments.map(({ body, user }) => ({ text: body, isAutomated: isMachine(user) })),
        hasOtherWork:
          hasOthersText(record.body) ||
          hasOthersLabel({ labels }, context.labelSet) ||
          timeline.some(({ type, ref_action: action }) => action === 'closes' || /tracking$|time_manual$/.test(type)),
      });
    }
    return activity;
  }

  async comment(comments: readonly NewComment[]): Promise<(ServiceError | null)[]> {
    const { issues, repository } = (await this.#openToWrite()).context;
    const errors: (ServiceError | null)[] = [];
    for (const { issue, text } of comments) {
      try {
        await issues.comment(numberOf(issue.id, repository) ?? 0, text);
        errors.push(null);
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        errors.push(error);
      }
    }
    return errors;
  }

  /** Gitea has no such close, so it is done as people do it: a comment and a label. */
  async closeAsDuplicate(twin: Issue, survivor: Issue): Promise<void> {
    const { context } = await this.#openToWrite();
    const { issues, labels, labelSet } = context;
    const label = await labels.idOf(labelSet.duplicate);
    const [view] = await this.#views([twin.id]);
    if (!view) return;
    const { issue, record } = view;
    const text = duplicateComment(survivor.ref);
    const marker = markerOf(issue);
    if (marker) await releaseLinks(context, new WriteProgress({ marker, writes: [] }, issue), record);
    if (!(await issues.timeline(record.number)).some(({ body }) => body === text))
      await issues.comment(record.number, text);
    await issues.relabel(record, [label], []);
    await issues.edit(record.number, { state: 'closed' });
  }

  async saveDashboard(draft: DashboardDraft, existing: DashboardIssue | null): Promise<Issue | null> {
    const { context, reader } = await this.#openToWrite();
    return saveDashboard(context, reader, draft, existing);
  }

  async outsideEditors(dashboard: DashboardIssue): Promise<string[]> {
    return outsideEditors((await this.#open()).context, dashboard);
  }

  /** The labels go first. Should the rest fail, the marker still says whose the issue is, and it can be done again. */
  async detach({ id }: Issue): Promise<void> {
    const { issues, labelSet } = (await this.#openToWrite()).context;
    const [view] = await this.#views([id]);
    if (!view) return;
    const { issue, record, body } = view;
    const ours = labelsSetByUs(issue, labelSet);
    const held = record.labels.flatMap((label) => (ours.some((each) => isNamed(each, label)) ? label.id : []));
    await issues.relabel(record, [], held);
    if (renderPlain(body) !== record.body) await issues.edit(record.number, { body: renderPlain(body) });
  }

  async checkUp(): Promise<Checkup[]> {
    try {
      return await checkUp((await this.#open()).context, this.#options.repository);
    } catch (error) {
      return [{ subject: `repository ${this.#options.repository}`, verdict: 'failed', message: messageOf(error) }];
    }
  }

  async #views(ids: readonly string[]): Promise<GiteaIssueView[]> {
    const { context, reader } = await this.#open();
    return reader.byNumbers(ids.flatMap((id) => numberOf(id, context.repository) ?? []));
  }

  /** A failure is not cached, so that a retry asks again. */
  #open(): Promise<OpenGitea> {
    this.#session ??= loadContext(this.#client, this.#options, this.#people).then(
      (context) => {
        const reader = new GiteaReader(context);
        return { context, reader, writer: new GiteaWriter(context, reader) };
      },
      (error: unknown) => {
        this.#session = null;
        throw error;
      },
    );
    return this.#session;
  }

  async #openToWrite(): Promise<OpenGitea> {
    const session = await this.#open();
    if (session.context.refusal) throw session.context.refusal;
    return session;
  }
}
