import type { Checkup } from '../../model/checkup.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import { type Issue, markerOf } from '../../model/issue.js';
import type { People } from '../../model/people.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import type { Amendment, Draft, Narrowing, Tracker, TrackerProfile, WriteResult } from '../../model/tracker.js';
import { LinearApi, MUTATIONS_PER_REQUEST } from '../../services/linear/client.js';
import { secretOf } from '../../services/linear/credential.js';
import { checkupsOf } from './check-up.js';
import { createIssues } from './create.js';
import { loadDirectory, troubleWith } from './directory.js';
import { type Desk, type Entry, unlessGone } from './entry.js';
import { inTeam, numberIn, quietFilter, wholeFilter } from './filters.js';
import { issueOf, unmarkedMaker } from './issue.js';
import { ownAttachments } from './marker.js';
import { DELETE_ATTACHMENT, RELATE, UPDATE_ISSUE } from './mutations.js';
import type { LinearTrackerOptions } from './options.js';
import { carried, OVERDUE, placesOf } from './places.js';
import { listRecords, PAGE_SIZE, readRecords } from './reading.js';
import type { IssueRecord } from './records.js';
import { updateIssues } from './update.js';

export interface LinearTrackerSetup {
  options: LinearTrackerOptions;
  project: string;
  people: People;
  env: Environment;
  context: ServiceContext;
}

/** One project's issues in one Linear team. */
export class LinearTracker implements Tracker {
  readonly batchSize: number;
  readonly #setup: LinearTrackerSetup;
  /** What a write needs to know of an issue, beyond its values. */
  readonly #records = new WeakMap<Issue, IssueRecord>();
  #desk: Promise<Desk> | null = null;

  constructor(setup: LinearTrackerSetup) {
    this.#setup = setup;
    this.batchSize = Math.min(MUTATIONS_PER_REQUEST, Math.ceil(setup.options.createsPerHour ?? Infinity));
  }

  async describe(): Promise<TrackerProfile> {
    const { directory, places } = await this.#open();
    return {
      name: `team ${directory.team.key}`,
      places,
      isPublic: false,
      // A getter, because a listing can show that labels were refused.
      get limitations() {
        return [...directory.accounts.flatMap((account) => troubleWith(account) ?? []), ...directory.labels.problems];
      },
    };
  }

  async listOurs(): Promise<Issue[]> {
    const desk = await this.#open();
    const records = await listRecords(desk.api, quietFilter(desk.directory, this.#setup.context.clock.now()));
    const { labels, options } = desk.directory;
    // Our label is made before the first issue, so Linear has refused it, or someone has deleted it since.
    if (records.length > 0 && !labels.find(options.label)) labels.isRestricted = true;
    const issues = records.map((record) => this.#issueOf(desk, record));
    return issues.filter(({ listed, claim }) => listed || claim.kind === 'orphan');
  }

  async listAll(narrowing: Narrowing = {}): Promise<Issue[]> {
    const desk = await this.#open();
    const records = await listRecords(
      desk.api,
      wholeFilter(desk.directory, narrowing, this.#setup.context.clock.now()),
    );
    return records.flatMap((record) => {
      const issue = this.#issueOf(desk, record);
      if (issue.standing === 'moved' && issue.claim.kind === 'none') return [];
      // Half-made by another project, it would pass for a person's issue and hold back a namesake of ours.
      return issue.claim.kind === 'none' && unmarkedMaker(record, desk.directory) === 'another project' ? [] : issue;
    });
  }

  async read(ids: readonly string[]): Promise<Issue[]> {
    const desk = await this.#open();
    const records = await readRecords(desk.api, ids);
    return ids.flatMap((id) => records.get(id) ?? []).map((record) => this.#issueOf(desk, record));
  }

  async resolve(references: readonly string[]): Promise<Map<string, Issue>> {
    const desk = await this.#open();
    const { api, directory } = desk;
    const numbers = new Set(references.flatMap((reference) => numberIn(reference, directory) ?? []));
    const found = new Map<number | null, Issue>();
    for (const some of chunksOf([...numbers], PAGE_SIZE)) {
      for (const record of await listRecords(api, { ...inTeam(directory), number: { in: some } }, some.length)) {
        found.set(Number(record.identifier.split('-').at(-1)), this.#issueOf(desk, record));
      }
    }
    return new Map(
      references.flatMap((reference) => {
        const issue = found.get(numberIn(reference, directory));
        return issue ? [[reference, issue] as const] : [];
      }),
    );
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    if (drafts.length === 0) return [];
    const desk = await this.#begin(drafts.length);
    return this.#resultsOf(desk, await createIssues(desk, drafts));
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    if (amendments.length === 0) return [];
    const desk = await this.#begin();
    const revisions = [];
    for (const amendment of amendments) revisions.push({ ...amendment, record: await this.#recordOf(amendment.issue) });
    return this.#resultsOf(desk, await updateIssues(desk, revisions));
  }

  /** The relation is what closes it: Linear lets no issue into the duplicate state without one. */
  async closeAsDuplicate(twin: Issue, survivor: Issue): Promise<void> {
    const { api } = await this.#begin();
    await api.mutateOne(RELATE, { input: { issueId: twin.id, relatedIssueId: survivor.id, type: 'duplicate' } });
  }

  /** The marker goes last, so that a detach that was cut short finds the issue again. */
  async detach(issue: Issue): Promise<void> {
    const { api, directory } = await this.#begin();
    const record = await this.#recordOf(issue);
    const { label, overdueLabel } = directory.options;
    const names = overdueLabel && markerOf(issue)?.baselines[OVERDUE] ? [label, overdueLabel] : [label];
    const removedLabelIds = names.flatMap((name) => carried(directory, name, record));
    // An archived issue keeps its labels, since it would have to be revived to lose them.
    if (removedLabelIds.length > 0 && record.archivedAt === null) {
      await api.mutateOne(UPDATE_ISSUE, { id: record.id, input: { removedLabelIds } });
    }
    const outcomes = await api.mutateEach(
      DELETE_ATTACHMENT,
      ownAttachments(record).map(({ id }) => ({ id })),
    );
    const [error] = outcomes.flatMap((outcome) => unlessGone(outcome.error) ?? []);
    if (error) throw error;
  }

  async checkUp(): Promise<Checkup[]> {
    try {
      return checkupsOf((await this.#open()).directory, secretOf(this.#setup.options, this.#setup.env));
    } catch (error) {
      return [{ subject: `team ${this.#setup.options.team}`, verdict: 'failed', message: messageOf(error) }];
    }
  }

  #open(): Promise<Desk> {
    this.#desk ??= this.#load().catch((error: unknown) => {
      this.#desk = null;
      throw error;
    });
    return this.#desk;
  }

  async #load(): Promise<Desk> {
    const { options, env, context } = this.#setup;
    const api = new LinearApi(options, env, context);
    const directory = await loadDirectory(api, this.#setup);
    return { api, directory, places: placesOf(directory), logger: context.logger };
  }

  async #begin(creates = 0): Promise<Desk> {
    const desk = await this.#open();
    await desk.api.beginBatch(creates);
    return desk;
  }

  #issueOf({ directory, places }: Desk, record: IssueRecord): Issue {
    const issue = issueOf(record, directory, places);
    this.#records.set(issue, record);
    return issue;
  }

  async #recordOf(issue: Issue): Promise<IssueRecord> {
    const { api } = await this.#open();
    const record = this.#records.get(issue) ?? (await readRecords(api, [issue.id])).get(issue.id);
    if (!record) throw new ServiceError('not-found', `${issue.ref} can no longer be seen in Linear.`);
    return record;
  }

  #resultsOf(desk: Desk, entries: readonly Entry[]): WriteResult[] {
    return entries.map(({ record, error }) => ({ issue: record && this.#issueOf(desk, record), error }));
  }
}
