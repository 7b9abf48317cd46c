import { ServiceError } from '../../model/errors.js';
import { type Issue, membersOf } from '../../model/issue.js';
import { afterWrites, type Write } from '../../model/marker.js';
import type { Amendment, Draft, WriteResult } from '../../model/tracker.js';
import { EMPTY_BODY, renderBody, signed, withText } from '../forge/body.js';
import { carries } from '../forge/label-set.js';
import { changedMeanwhile, storesMarker, WriteProgress } from '../forge/progress.js';
import { encodeMarker } from '../marker-format.js';
import type { GiteaContext } from './context.js';
import { releaseLinks, writeLinks } from './dependencies.js';
import { BLOCKED_BY, type IssueEdit } from './fields.js';
import type { GiteaIssueView, GiteaReader } from './reader.js';
import { type GiteaIssue, numberOf } from './records.js';

/** An error that says nothing good of the next issue either. */
const stopsBatch = ({ kind }: ServiceError): boolean => kind === 'throttled' || kind === 'auth';

const merged = (edits: readonly IssueEdit[]): IssueEdit => ({
  ...edits.reduce((all, edit) => ({ ...all, ...edit }), {}),
  addLabels: edits.flatMap(({ addLabels = [] }) => addLabels),
  removeLabels: edits.flatMap(({ removeLabels = [] }) => removeLabels),
});

/**
 * Writes one issue at a time. Gitea has no transactions, not even within a request, so the order matters: first the
 * labels, then the other fields, and last the body, whose marker records what landed.
 */
export class GiteaWriter {
  readonly #context: GiteaContext;
  readonly #reader: GiteaReader;

  constructor(context: GiteaContext, reader: GiteaReader) {
    this.#context = context;
    this.#reader = reader;
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    if (drafts.length === 0) return [];
    const label = await this.#context.labels.idOf(this.#context.labelSet.ours);
    const batch = drafts.map((draft) => new WriteProgress(draft, null));
    let stop: ServiceError | null = null;
    for (const progress of batch) {
      if (stop) progress.refuse(stop);
      else await this.#attempt(progress, () => this.#create(progress, label));
      const { error } = progress.result;
      if (error && stopsBatch(error)) stop = error;
    }
    return batch.map(({ result }) => result);
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    const batch = amendments.map((amendment) => ({
      amendment,
      progress: new WriteProgress(amendment, amendment.issue),
    }));
    // Gitea closes no issue before those that block it.
    const blockersOf = ({ issue }: Amendment) => membersOf(issue.values[BLOCKED_BY.id]).length;
    let stop: ServiceError | null = null;
    for (const { amendment, progress } of batch.toSorted((a, b) => blockersOf(a.amendment) - blockersOf(b.amendment))) {
      if (stop) progress.fail(progress.pending, stop);
      else await this.#attempt(progress, () => this.#update(progress, amendment));
      const { error } = progress.result;
      if (error && stopsBatch(error)) stop = error;
    }
    return batch.map(({ progress }) => progress.result);
  }

  /** A service's failure becomes that of `writes`: by default all that have not landed. */
  async #attempt(progress: WriteProgress, act: () => Promise<void>, writes?: readonly Write[]): Promise<void> {
    try {
      await act();
    } catch (error) {
      if (!(error instanceof ServiceError) || (writes && stopsBatch(error))) throw error;
      if (progress.issue || writes) progress.fail(writes ?? progress.pending, error);
      else progress.refuse(error);
    }
  }

  /** A label or milestone that cannot be made holds back its own write and no other. */
  async #editsFor(progress: WriteProgress, record: GiteaIssue | null): Promise<Map<Write, IssueEdit>> {
    const edits = new Map<Write, IssueEdit>();
    for (const write of progress.pending) {
      const field = this.#reader.fields.get(write.trackerField);
      if (field)
        await this.#attempt(progress, async () => void edits.set(write, await field.edit(write, record)), [write]);
      else if (write.trackerField !== BLOCKED_BY.id || !this.#reader.hasDependencies) progress.skip([write]);
    }
    return edits;
  }

  async #create(progress: WriteProgress, label: number): Promise<void> {
    const { issues, repository } = this.#context;
    const edits = await this.#editsFor(progress, null);
    const writes = [...edits.keys()];
    const {
      title = progress.marker.key,
      text = '',
      state,
      dueDay,
      addLabels = [],
      ...rest
    } = merged([...edits.values()]);
    // A new issue's due date is an instant. This one is on the right day in the server's zone, in summer time too.
    const offset = /[+-]\d\d:\d\d$/.exec(repository.created_at)?.[0] ?? 'Z';
    const record = await issues.create({
      title,
      body: renderBody(withText(EMPTY_BODY, text), encodeMarker(afterWrites(progress.marker, writes))),
      labels: [label, ...addLabels],
      closed: state === 'closed',
      due_date: dueDay ? `${dueDay}T22:59:59${offset}` : null,
      assignees: rest.assignees,
      milestone: rest.milestone,
    });
    const view = await this.#reader.view(record, this.#reader.hasDependencies ? [] : undefined);
    progress.issue = view.issue;
    // The server's zone may have changed its rules since the repository was made.
    const landed = writes.filter(({ field, value }) => field !== 'target' || view.issue.values['due-date'] === value);
    progress.land(landed, view.issue.values);
    if (progress.pending.length > 0 || !storesMarker(view.issue, progress.marker)) {
      await this.#update(progress, { issue: view.issue });
    }
  }

  async #update(progress: WriteProgress, { issue: known, isRetraction }: Pick<Amendment, 'issue' | 'isRetraction'>) {
    const { issues, labels, labelSet } = this.#context;
    const ours = known.listed ? [] : [await labels.idOf(labelSet.ours)];
    // This makes what the writes need, so that nothing slow comes between the fresh read and the writes.
    await this.#editsFor(progress, null);
    let view = await this.#readAgain(progress, known);
    let { record } = view;
    const edits = await this.#editsFor(progress, record);
    const send = async (parts: readonly (keyof IssueEdit)[], request: (edit: IssueEdit) => Promise<GiteaIssue>) => {
      const has = (edit: IssueEdit) => parts.some((part) => edit[part] !== undefined);
      const writes = progress.pending.filter((write) => has(edits.get(write) ?? {}));
      if (writes.length === 0) return;
      const act = async () => {
        record = await request(merged(writes.map((write) => edits.get(write) ?? {})));
        // A state is a label and then a close, and has landed only after both.
        const done = writes.filter(({ field }) => field !== 'status' || parts.includes('state'));
        progress.land(done, this.#reader.valuesOf(record));
      };
      await this.#attempt(progress, act, writes);
    };

    await send(['addLabels', 'removeLabels'], ({ addLabels = [], removeLabels = [] }) =>
      issues.relabel(record, addLabels, removeLabels),
    );
    if (!carries(record, labelSet.ours)) record = await issues.relabel(record, ours, []);
    await send(['title', 'assignees', 'milestone'], ({ title, assignees, milestone }) =>
      issues.edit(record.number, { title, assignees, milestone }),
    );
    await send(['dueDay'], async ({ dueDay }) =>
      dueDay
        ? { ...record, due_date: await issues.setDueDay(record.number, dueDay) }
        : issues.edit(record.number, { unset_due_date: true }),
    );
    const links = progress.pending.filter(({ trackerField }) => trackerField === BLOCKED_BY.id);
    for (const write of links)
      await this.#attempt(progress, () => writeLinks(this.#context, progress, record, write), [write]);
    if (!isRetraction) await send(['state'], ({ state }) => this.#setState(progress, record, { state }));

    // A body can only be replaced whole, so it is read again and sent back at once.
    if (record !== view.record || links.length > 0 || progress.result.error)
      view = await this.#readAgain(progress, view.issue);
    view = await this.#storeMarker(progress, view, merged(progress.pending.map((write) => edits.get(write) ?? {})));
    // Gitea may have kept something other than it was given, and the baselines must hold what it kept.
    await this.#storeMarker(progress, view, {});
  }

  async #setState(progress: WriteProgress, record: GiteaIssue, fields: Pick<IssueEdit, 'state'> & { body?: string }) {
    if (this.#reader.hasDependencies && fields.state === 'closed' && record.state === 'open') {
      await releaseLinks(this.#context, progress, record);
    }
    return this.#context.issues.edit(record.number, fields);
  }

  /** A write to a field that someone has changed since `known` was read is given up. */
  async #readAgain(progress: WriteProgress, known: Issue): Promise<GiteaIssueView> {
    const record = await this.#context.issues.get(numberOf(known.id, this.#context.repository) ?? 0);
    if (!record) throw new ServiceError('not-found', `${known.ref} was deleted just now.`);
    const view = await this.#reader.view(record, progress.issue?.values[BLOCKED_BY.id]);
    for (const write of progress.pending) {
      const field = this.#reader.fields.get(write.trackerField);
      // A set's members are added and removed one by one, whatever else it holds by now.
      if (!field || field.field === 'owners' || view.issue.values[field.id] === known.values[field.id]) continue;
      progress.fail([write], changedMeanwhile(field, known));
    }
    progress.issue = view.issue;
    return view;
  }

  /** The text goes in the same request. So does a retraction's close, or it could look like a person's drop. */
  async #storeMarker(progress: WriteProgress, view: GiteaIssueView, { text, state }: IssueEdit) {
    const { issue, record, body } = view;
    const writes = progress.pending;
    const marker = afterWrites(progress.marker, writes);
    if (writes.length === 0 && storesMarker(issue, marker)) return view;
    const encoded = encodeMarker(marker);
    const stored = signed(encoded, this.#reader.signatureFor(record, [encoded]));
    const rendered = renderBody(text === undefined ? body : withText(body, text), stored);
    const saved = await this.#setState(progress, record, { body: rendered, ...(state && { state }) });
    const next = await this.#reader.view(saved, issue.values[BLOCKED_BY.id]);
    progress.issue = next.issue;
    progress.land(writes, next.issue.values);
    return next;
  }
}
