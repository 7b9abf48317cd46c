import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { afterWrites, type Write } from '../../model/marker.js';
import type { Amendment, Draft, WriteResult } from '../../model/tracker.js';
import type { GitHubMutation, MutationResult } from '../../services/github/mutations.js';
import { EMPTY_BODY, renderBody, withText } from '../forge/body.js';
import { changedMeanwhile, hasIssue, type IssueProgress, storesMarker, WriteProgress } from '../forge/progress.js';
import { encodeMarker } from '../marker-format.js';
import { removeCards, writeCards } from './board/cards.js';
import type { GitHubContext } from './context.js';
import { sendFieldMutations } from './field-mutations.js';
import type { GitHubIssueInput } from './fields/field.js';
import { issueNode } from './issue-node.js';
import type { FetchedIssue, IssueReader } from './reader.js';

/** A mutation that stores a marker, and the writes that are sent in it. */
interface PendingWrite {
  progress: WriteProgress;
  writes: Write[];
  mutation: GitHubMutation;
}

const payload = z.object({ issue: issueNode });

const mergeInputs = (inputs: readonly GitHubIssueInput[]): GitHubIssueInput =>
  inputs.reduce((all, { labelIds, ...input }) => {
    return { ...all, ...input, ...(labelIds && { labelIds: [...(all.labelIds ?? []), ...labelIds] }) };
  }, {});

const hasOutdatedMarker = ({ issue, marker }: IssueProgress): boolean => !storesMarker(issue, marker);

/**
 * Writes a batch of issues. GitHub has no transactions, so the order matters: first what the writes need, then
 * each write that is a mutation of its own, then the cards, and last the body, whose marker records what landed.
 */
export class IssueWriter {
  readonly #context: GitHubContext;
  readonly #reader: IssueReader;
  /** An older Enterprise Server may not, and only a refusal shows it. */
  #takesStateInput = true;

  constructor(context: GitHubContext, reader: IssueReader) {
    this.#context = context;
    this.#reader = reader;
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    const batch = drafts.map((draft) => new WriteProgress(draft, null));
    await this.#createMissing(batch);
    const pendingWrites = batch.map((progress) => this.#createMutation(progress));
    this.#recordResults(
      pendingWrites,
      await this.#context.client.mutate(pendingWrites.map(({ mutation }) => mutation)),
    );

    const created = batch.filter(hasIssue);
    await sendFieldMutations(this.#context, this.#reader, created);
    await writeCards(this.#context, this.#reader, created, { addAll: true });
    await this.#storeMarkers(created.filter(hasOutdatedMarker));
    return batch.map(({ result }) => result);
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    const batch = amendments.map((amendment) => new WriteProgress(amendment, amendment.issue)).filter(hasIssue);
    const retracted = batch.filter((_, at) => amendments[at]?.isRetraction);
    await this.#createMissing(batch);
    await removeCards(this.#context, this.#reader, retracted);
    // A retraction closes its issue in the mutation that stores the marker, or it could look like a person's drop.
    const stepwise = this.#takesStateInput ? batch.filter((progress) => !retracted.includes(progress)) : batch;
    await sendFieldMutations(this.#context, this.#reader, stepwise);
    await writeCards(this.#context, this.#reader, batch, { addAll: false });
    const stored = await this.#storeMarkers(batch);
    if (this.#takesStateInput && retracted.some(({ result }) => /stateInput/.test(result.error?.message ?? ''))) {
      this.#takesStateInput = false;
      const reason = 'This server cannot close an issue and edit it at once, so that is done in two steps.';
      return batch.map(({ result }) => ({ ...result, error: result.error && new ServiceError('transient', reason) }));
    }
    // GitHub may have kept something other than it was given, and the baselines must hold what it kept.
    await this.#storeMarkers(stored.filter(hasOutdatedMarker));
    return batch.map(({ result }) => result);
  }

  /** A milestone or label that cannot be made holds back its own write and no other. */
  async #createMissing(batch: readonly WriteProgress[]): Promise<void> {
    const { labels, trackerFields, board } = this.#context;
    if (batch.length === 0) return;
    await labels.createMissing(labels.set.ours);
    for (const progress of batch) {
      for (const write of progress.pending) {
        if (!trackerFields.has(write.trackerField) && !board?.columnAt(write.trackerField)) progress.skip([write]);
        try {
          await trackerFields.get(write.trackerField)?.createMissing?.(write.value);
        } catch (error) {
          if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
          progress.fail([write], error);
        }
      }
    }
    await board?.createMissing(batch);
  }

  #createMutation(progress: WriteProgress): PendingWrite {
    const { repository, labels, trackerFields } = this.#context;
    const carried = progress.pending.flatMap((write) => {
      const input = trackerFields.get(write.trackerField)?.initial(write.value);
      return input ? { write, input } : [];
    });
    const writes = carried.map(({ write }) => write);
    const ours = { title: progress.marker.key, labelIds: labels.idsOf(labels.set.ours) };
    const { text = '', ...input } = mergeInputs([ours, ...carried.map((each) => each.input)]);
    const body = renderBody(withText(EMPTY_BODY, text), encodeMarker(afterWrites(progress.marker, writes)));
    const mutation = this.#mutation('createIssue', { repositoryId: repository.id, ...input, body });
    return { progress, writes, mutation };
  }

  /** Null when the issue is already as it should be. */
  #updateMutation(progress: IssueProgress, { issue, node, body }: FetchedIssue): PendingWrite | null {
    const inputs: GitHubIssueInput[] = [];
    for (const write of progress.pending) {
      const trackerField = this.#context.trackerFields.get(write.trackerField);
      if (!trackerField?.replacement) progress.skip([write]);
      else if (issue.values[trackerField.id] === progress.issue.values[trackerField.id]) {
        inputs.push(trackerField.replacement(write.value, node));
      } else {
        progress.fail([write], changedMeanwhile(trackerField, issue));
      }
    }
    progress.issue = issue;
    const writes = progress.pending;
    const marker = afterWrites(progress.marker, writes);
    if (writes.length === 0 && storesMarker(issue, marker)) return null;
    const { text, ...input } = mergeInputs(inputs);
    const next = renderBody(text === undefined ? body : withText(body, text), encodeMarker(marker), node.body);
    return { progress, writes, mutation: this.#mutation('updateIssue', { id: issue.id, ...input, body: next }) };
  }

  #mutation(name: string, input: GitHubMutation['input']): GitHubMutation {
    return { name, input, select: `issue { ${this.#reader.fields} }` };
  }

  /** Returns the issues whose mutation succeeded. */
  #recordResults(pendingWrites: readonly PendingWrite[], results: readonly MutationResult[]): IssueProgress[] {
    const landed = pendingWrites.filter(({ progress, writes }, index) => {
      const node = payload.safeParse(results[index]?.data).data?.issue;
      if (node) {
        progress.issue = this.#reader.parse(node).issue;
        progress.land(writes, progress.issue.values);
        return true;
      }
      const error =
        results[index]?.error ?? new ServiceError('transient', "GitHub's answer to a write was incomplete.");
      if (progress.issue) progress.fail(writes, error);
      else progress.refuse(error);
      return false;
    });
    return landed.map(({ progress }) => progress).filter(hasIssue);
  }

  /** A body can only be replaced whole, so it is read again after all waiting, and sent back at once. */
  async #storeMarkers(batch: readonly IssueProgress[]): Promise<IssueProgress[]> {
    if (batch.length === 0) return [];
    let pendingWrites: PendingWrite[] = [];
    const prepare = async () => {
      const fetchedIssues = await this.#reader.byIds(batch.map(({ issue }) => issue.id));
      pendingWrites = batch.flatMap((progress) => {
        const { id, ref } = progress.issue;
        const fetched = fetchedIssues.find(({ issue }) => issue.id === id);
        if (fetched) return this.#updateMutation(progress, fetched) ?? [];
        progress.fail(progress.pending, new ServiceError('not-found', `${ref} was deleted or moved just now.`));
        return [];
      });
      return pendingWrites.map(({ mutation }) => mutation);
    };
    try {
      const results = await this.#context.client.mutateFresh(batch.length, prepare, { waitForPace: true });
      return this.#recordResults(pendingWrites, results);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      for (const progress of batch) progress.fail(progress.pending, error);
      return [];
    }
  }
}
