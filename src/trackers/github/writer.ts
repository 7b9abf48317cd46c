import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf } from '../../model/issue.js';
import { afterWrites, type Marker, type Write } from '../../model/marker.js';
import type { Amendment, Draft, WriteResult } from '../../model/tracker.js';
import type { Mutation, MutationResult } from '../../services/github/mutations.js';
import { encodeMarker } from '../marker-format.js';
import { deliverToBoard } from './board/cards.js';
import { EMPTY_BODY, renderBody, withText } from './body.js';
import { type Addressed, Delivery, isAddressed } from './delivery.js';
import { overtaken } from './errands.js';
import { issueNode } from './issue-node.js';
import type { IssueInput } from './places/place.js';
import type { IssueReader, Sighting } from './reader.js';
import type { Site } from './site.js';
import { deliverSteps } from './steps.js';

/** A mutation that stores a marker, with the writes that travel in it. */
interface Parcel {
  delivery: Delivery;
  writes: Write[];
  mutation: Mutation;
}

const payload = z.object({ issue: issueNode });

const joined = (inputs: readonly IssueInput[]): IssueInput =>
  inputs.reduce((all, { labelIds, ...input }) => {
    return { ...all, ...input, ...(labelIds && { labelIds: [...(all.labelIds ?? []), ...labelIds] }) };
  }, {});

function stores(issue: Issue, marker: Marker): boolean {
  const stored = markerOf(issue);
  return stored !== null && encodeMarker(stored) === encodeMarker(marker);
}

const lagsBehind = ({ issue, marker }: Addressed): boolean => !stores(issue, marker);

/**
 * Writes a batch of issues. GitHub has no transactions, so the order does the work: first what the writes need, then
 * each write that is a mutation of its own, then the cards, and last the body, whose marker records what landed.
 */
export class IssueWriter {
  readonly #site: Site;
  readonly #reader: IssueReader;

  constructor(site: Site, reader: IssueReader) {
    this.#site = site;
    this.#reader = reader;
  }

  async create(drafts: readonly Draft[]): Promise<WriteResult[]> {
    const deliveries = drafts.map((draft) => new Delivery(draft, null));
    await this.#provide(deliveries);
    const parcels = deliveries.map((delivery) => this.#creation(delivery));
    this.#unpack(parcels, await this.#site.client.mutate(parcels.map(({ mutation }) => mutation)));

    const made = deliveries.filter(isAddressed);
    await deliverSteps(this.#site, this.#reader, made);
    await deliverToBoard(this.#site, this.#reader, made, { addAll: true });
    await this.#seal(made.filter(lagsBehind));
    return deliveries.map(({ result }) => result);
  }

  async update(amendments: readonly Amendment[]): Promise<WriteResult[]> {
    const deliveries = amendments.map((amendment) => new Delivery(amendment, amendment.issue)).filter(isAddressed);
    await this.#provide(deliveries);
    await deliverSteps(this.#site, this.#reader, deliveries);
    await deliverToBoard(this.#site, this.#reader, deliveries, { addAll: false });
    const sealed = await this.#seal(deliveries);
    // GitHub may have kept something other than it was given, and the baselines must hold what it kept.
    await this.#seal(sealed.filter(lagsBehind));
    return deliveries.map(({ result }) => result);
  }

  /** A milestone or label that cannot be made holds back its own write and no other. */
  async #provide(deliveries: readonly Delivery[]): Promise<void> {
    const { labels, places, board } = this.#site;
    if (deliveries.length === 0) return;
    await labels.provide(labels.set.ours);
    for (const delivery of deliveries) {
      for (const write of delivery.pending) {
        if (!places.has(write.place) && !board?.columnAt(write.place)) delivery.skip([write]);
        try {
          await places.get(write.place)?.provide?.(write.value);
        } catch (error) {
          if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
          delivery.fail([write], error);
        }
      }
    }
    await board?.provide(deliveries);
  }

  #creation(delivery: Delivery): Parcel {
    const { repository, labels, places } = this.#site;
    const carried = delivery.pending.flatMap((write) => {
      const input = places.get(write.place)?.initial(write.value);
      return input ? { write, input } : [];
    });
    const writes = carried.map(({ write }) => write);
    const ours = { title: delivery.marker.key, labelIds: labels.idsOf(labels.set.ours) };
    const { text = '', ...input } = joined([ours, ...carried.map((each) => each.input)]);
    const body = renderBody(withText(EMPTY_BODY, text), encodeMarker(afterWrites(delivery.marker, writes)));
    const mutation = this.#mutation('createIssue', { repositoryId: repository.id, ...input, body });
    return { delivery, writes, mutation };
  }

  /** Null when the issue is already as it should be. */
  #replacement(delivery: Addressed, { issue, node, body }: Sighting): Parcel | null {
    const inputs: IssueInput[] = [];
    for (const write of delivery.pending) {
      const place = this.#site.places.get(write.place);
      if (!place?.replacement) delivery.skip([write]);
      else if (issue.values[place.id] === delivery.issue.values[place.id]) {
        inputs.push(place.replacement(write.value, node));
      } else {
        delivery.fail([write], overtaken(place, issue));
      }
    }
    delivery.issue = issue;
    const writes = delivery.pending;
    const marker = afterWrites(delivery.marker, writes);
    if (writes.length === 0 && stores(issue, marker)) return null;
    const { text, ...input } = joined(inputs);
    const next = renderBody(text === undefined ? body : withText(body, text), encodeMarker(marker), node.body);
    return { delivery, writes, mutation: this.#mutation('updateIssue', { id: issue.id, ...input, body: next }) };
  }

  #mutation(name: string, input: Mutation['input']): Mutation {
    return { name, input, select: `issue { ${this.#reader.fields} }` };
  }

  /** Gives the deliveries whose parcels arrived. */
  #unpack(parcels: readonly Parcel[], results: readonly MutationResult[]): Addressed[] {
    const arrived = parcels.filter(({ delivery, writes }, index) => {
      const node = payload.safeParse(results[index]?.data).data?.issue;
      if (node) {
        delivery.issue = this.#reader.sightingOf(node).issue;
        delivery.land(writes, delivery.issue.values);
        return true;
      }
      const error =
        results[index]?.error ?? new ServiceError('transient', "GitHub's answer to a write was incomplete.");
      if (delivery.issue) delivery.fail(writes, error);
      else delivery.refuse(error);
      return false;
    });
    return arrived.map(({ delivery }) => delivery).filter(isAddressed);
  }

  /** A body can only be replaced whole, so it is read again after all waiting, and sent back at once. */
  async #seal(deliveries: readonly Addressed[]): Promise<Addressed[]> {
    if (deliveries.length === 0) return [];
    let parcels: Parcel[] = [];
    const prepare = async () => {
      const sightings = await this.#reader.byIds(deliveries.map(({ issue }) => issue.id));
      parcels = deliveries.flatMap((delivery) => {
        const { id, ref } = delivery.issue;
        const sighting = sightings.find(({ issue }) => issue.id === id);
        if (sighting) return this.#replacement(delivery, sighting) ?? [];
        delivery.fail(delivery.pending, new ServiceError('not-found', `${ref} was deleted or moved just now.`));
        return [];
      });
      return parcels.map(({ mutation }) => mutation);
    };
    try {
      const results = await this.#site.client.mutateFresh(deliveries.length, prepare, { patient: true });
      return this.#unpack(parcels, results);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      for (const delivery of deliveries) delivery.fail(delivery.pending, error);
      return [];
    }
  }
}
