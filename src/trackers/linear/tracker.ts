import type { Checkup } from '../../model/checkup.js';
import type { DashboardDraft, DashboardIssue } from '../../model/dashboard.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import { type Issue, markerOf } from '../../model/issue.js';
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
import { LinearApi, MUTATIONS_PER_REQUEST } from '../../services/linear/client.js';
import { secretOf } from '../../services/linear/credential.js';
import type { TrackerSetup } from '../descriptor.js';
import { checkupsOf } from './check-up.js';
import { postComments, readActivity } from './comments.js';
import { createIssues } from './create.js';
import { createDashboard, outsideEditors, updateDashboard } from './dashboard.js';
import { carried, fieldsFor, OVERDUE } from './fields.js';
import { allFilter, inTeam, numberIn, oursFilter } from './filters.js';
import { creatorOfUnmarked, issueOf } from './issue.js';
import { ownAttachments } from './marker.js';
import { DELETE_ATTACHMENT, RELATE, UPDATE_ISSUE } from './mutations.js';
import type { LinearTrackerOptions } from './options.js';
import { type LinearContext, type LinearProgress, unlessNotFound } from './progress.js';
import { listRecords, PAGE_SIZE, readRecords } from './reading.js';
import type { IssueRecord } from './records.js';
import { updateIssues } from './update.js';
import { assignmentProblem, loadWorkspace } from './workspace.js';

/** One project's issues in one Linear team. */
export class LinearTracker implements Tracker {
  readonly batchSize: number;
  readonly #setup: TrackerSetup<LinearTrackerOptions>;
  /** What a write needs to know of an issue, beyond its values. */
  readonly #records = new WeakMap<Issue, IssueRecord>();
  #linear: Promise<LinearContext> | null = null;

  constructor(setup: TrackerSetup<LinearTrackerOptions>) {
    this.#setup = setup;
    this.batchSize = Math.min(MUTATIONS_PER_REQUEST, Math.ceil(setup.options.createsPerHour ?? Infinity));
  }

  async describe(): Promise<TrackerProfile> {
    const { workspace, trackerFields } = await this.#open();
    return {
      name: `team ${workspace.team.key}`,
      trackerFields,
      isPublic: false,
      listsByProject: true,
      // A getter, because a listing can show that labels were refused.
      get limitations() {
        return [
          ...workspace.accounts.flatMap((account) => assignmentProblem(account) ?? []),
          ...workspace.labels.problems,
        ];
      },
    };
  }

  async listOurs(): Promise<Issue[]> {
    const linear = await this.#open();
    const records = await listRecords(linear.api, oursFilter(linear.workspace, this.#setup.context.clock.now()));
    const { labels, options } = linear.workspace;
    const issues = records.map((record) => this.#issueOf(linear, record));
    // Our label is made before the first issue, so Linear has refused it, or someone has deleted it since.
    if (issues.some(({ claim }) => claim.kind !== 'none') && !labels.find(options.label)) labels.isRestricted = true;
    return issues.filter(
      ({ listed, claim, offer }) => listed || offer || claim.kind === 'orphan' || claim.kind === 'dashboard',
    );
  }

  async listAll(narrowing: Narrowing = {}): Promise<Issue[]> {
    const linear = await this.#open();
    const records = await listRecords(
      linear.api,
      allFilter(linear.workspace, narrowing, this.#setup.context.clock.now()),
    );
    return records.flatMap((record): Issue | [] => {
      const issue = this.#issueOf(linear, record);
      if (issue.lifecycle === 'moved' && issue.claim.kind === 'none') return [];
      const isAnothers =
        issue.claim.kind === 'none' && creatorOfUnmarked(record, linear.workspace) === 'another project';
      return isAnothers ? { ...issue, claim: { kind: 'none', isAnothers } } : issue;
    });
  }

  async read(ids: readonly string[]): Promise<Issue[]> {
    const linear = await this.#open();
    const records = await readRecords(linear.api, ids);
    return ids.flatMap((id) => records.get(id) ?? []).map((record) => this.#issueOf(linear, record));
  }

  async resolve(references: readonly string[]): Promise<Map<string, Issue>> {
    const linear = await this.#open();
    const { api, workspace } = linear;
    const numbers = new Set(references.flatMap((reference) => numberIn(reference, workspace) ?? []));
    const found = new Map<number | null, Issue>();
    for (const some of chunksOf([...numbers], PAGE_SIZE)) {
      for (const record of await listRecords(api, { ...inTeam(workspace), number: { in: some } }, some.length)) {
        found.set(Number(record.identifier.split('-').at(-1)), this.#issueOf(linear, record));
      }
    }
    return new Map(
      references.flatMap((reference) => {
        const issue = found.get(numberIn(reference, workspace));
        return issue ? [[reference, issue] as const] : [];
      }),
    );
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    if (drafts.length === 0) return [];
    const linear = await this.#begin(drafts.length);
    return this.#resultsOf(linear, await createIssues(linear, drafts));
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    if (amendments.length === 0) return [];
    const linear = await this.#begin();
    const updates = [];
    for (const amendment of amendments) updates.push({ ...amendment, record: await this.#recordOf(amendment.issue) });
    return this.#resultsOf(linear, await updateIssues(linear, updates));
  }

  async activity(issues: readonly Issue[]): Promise<Map<string, Activity>> {
    return readActivity(await this.#open(), issues);
  }

  async comment(comments: readonly NewComment[]): Promise<(ServiceError | null)[]> {
    return postComments(await this.#begin(), comments);
  }

  /** The relation is what closes it: Linear lets no issue into the duplicate state without one. */
  async closeAsDuplicate(duplicate: Issue, survivor: Issue): Promise<void> {
    const { api } = await this.#begin();
    await api.mutateOne(RELATE, { input: { issueId: duplicate.id, relatedIssueId: survivor.id, type: 'duplicate' } });
  }

  async saveDashboard(draft: DashboardDraft, existing: DashboardIssue | null): Promise<Issue | null> {
    const linear = await this.#begin(existing ? 0 : 1);
    const record = await (existing ? updateDashboard(linear, draft, existing) : createDashboard(linear, draft));
    return record && this.#issueOf(linear, record);
  }

  async outsideEditors(dashboard: DashboardIssue): Promise<string[]> {
    return outsideEditors(await this.#open(), dashboard);
  }

  /** The marker goes last, so that a detach that was cut short finds the issue again. */
  async detach(issue: Issue): Promise<void> {
    const { api, workspace } = await this.#begin();
    const record = await this.#recordOf(issue);
    const { label, overdueLabel } = workspace.options;
    const names = overdueLabel && markerOf(issue)?.baselines[OVERDUE] ? [label, overdueLabel] : [label];
    const removedLabelIds = names.flatMap((name) => carried(workspace, name, record));
    // An archived issue keeps its labels, since it would have to be revived to lose them.
    if (removedLabelIds.length > 0 && record.archivedAt === null) {
      await api.mutateOne(UPDATE_ISSUE, { id: record.id, input: { removedLabelIds } });
    }
    const outcomes = await api.mutateEach(
      DELETE_ATTACHMENT,
      ownAttachments(record).map(({ id }) => ({ id })),
    );
    const [error] = outcomes.flatMap((outcome) => unlessNotFound(outcome.error) ?? []);
    if (error) throw error;
  }

  async checkUp(): Promise<Checkup[]> {
    try {
      return checkupsOf((await this.#open()).workspace, secretOf(this.#setup.options, this.#setup.env));
    } catch (error) {
      return [{ subject: `team ${this.#setup.options.team}`, verdict: 'failed', message: messageOf(error) }];
    }
  }

  #open(): Promise<LinearContext> {
    this.#linear ??= this.#load().catch((error: unknown) => {
      this.#linear = null;
      throw error;
    });
    return this.#linear;
  }

  async #load(): Promise<LinearContext> {
    const { options, env, context } = this.#setup;
    const api = new LinearApi(options, env, context);
    const workspace = await loadWorkspace(api, this.#setup);
    return { api, workspace, trackerFields: fieldsFor(workspace), logger: context.logger };
  }

  async #begin(creates = 0): Promise<LinearContext> {
    const linear = await this.#open();
    await linear.api.beginBatch(creates);
    return linear;
  }

  #issueOf({ workspace, trackerFields }: LinearContext, record: IssueRecord): Issue {
    const issue = issueOf(record, workspace, trackerFields);
    this.#records.set(issue, record);
    return issue;
  }

  async #recordOf(issue: Issue): Promise<IssueRecord> {
    const { api } = await this.#open();
    const record = this.#records.get(issue) ?? (await readRecords(api, [issue.id])).get(issue.id);
    if (!record) throw new ServiceError('not-found', `${issue.ref} can no longer be seen in Linear.`);
    return record;
  }

  #resultsOf(linear: LinearContext, batch: readonly LinearProgress[]): WriteResult[] {
    return batch.map(({ record, error }) => ({ issue: record && this.#issueOf(linear, record), error }));
  }
}
