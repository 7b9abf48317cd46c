import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import type { Field, Value } from '../../../model/issue.js';
import type { GitHubClient } from '../../../services/github/client.js';
import {
  carries,
  isNamed,
  type LabelSet,
  type LabelSpec,
  OVERDUE_LABEL,
  PRIORITY_LABEL,
  SNOOZE_LABEL,
} from '../../forge/label-set.js';
import type { IssueNode } from '../issue-node.js';
import { askEach, type TrackerRepository } from '../repository.js';
import type { FieldMutation, GitHubField } from './field.js';

const withId = z.object({ id: z.string() });

/** The repository's labels, made when first needed. One that exists keeps its colour and description. */
export class Labels {
  readonly set: LabelSet;
  readonly #client: GitHubClient;
  readonly #repository: TrackerRepository;

  constructor(client: GitHubClient, repository: TrackerRepository, set: LabelSet) {
    this.set = set;
    this.#client = client;
    this.#repository = repository;
  }

  async createMissing(label: LabelSpec): Promise<void> {
    const { id: repositoryId, labels } = this.#repository;
    const { name, color, description } = label;
    if (labels.has(name.toLowerCase())) return;
    const mutation = { name: 'createLabel', input: { repositoryId, name, color, description }, select: 'label { id }' };
    const made = await this.#client.mutateOne(mutation, z.object({ label: withId })).catch(async (error: unknown) => {
      if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
      // Another project may have made it since we looked, or only the reply was lost.
      const field = (variable: string) => `label(name: ${variable}) { id }`;
      const [found] = await askEach(this.#client, this.#repository, [name], field, withId.nullable());
      if (!found) throw error;
      return { label: found };
    });
    labels.set(name.toLowerCase(), made.label.id);
  }

  /** Its id, or nothing while there is no such label. */
  idsOf(label: LabelSpec | undefined): string[] {
    const id = label && this.#repository.labels.get(label.name.toLowerCase());
    return id ? [id] : [];
  }

  mutationFor(change: 'add' | 'remove', label: LabelSpec, labelableId: string): FieldMutation {
    const name = change === 'add' ? 'addLabelsToLabelable' : 'removeLabelsFromLabelable';
    return { name, input: { labelableId, labelIds: this.idsOf(label) } };
  }
}

/** A label that is either there or not. While it is, the field holds `present`. */
function flagField(labels: Labels, label: LabelSpec, id: string, field: Field, present: string): GitHubField {
  return {
    id,
    field,
    name: `the label "${label.name}"`,
    shape: (value) => value,
    read: (node) => (carries(node, label) ? present : null),
    createMissing: async (value) => (value === null ? undefined : labels.createMissing(label)),
    initial: () => ({ labelIds: labels.idsOf(label) }),
    mutations: ({ value }, { id }) => [labels.mutationFor(value === null ? 'remove' : 'add', label, id)],
  };
}

function priorityField(labels: Labels): GitHubField {
  const { priorities } = labels.set;
  const labelFor = (value: Value) => priorities.find(({ priority }) => priority === value);
  // Of several on one issue, the most urgent counts.
  const heldBy = (node: IssueNode) => priorities.find((label) => carries(node, label));
  return {
    id: PRIORITY_LABEL,
    field: 'priority',
    name: 'the priority label',
    shape(value) {
      const label = labelFor(value);
      return (label && priorities.find((each) => isNamed(each, label))?.priority) ?? null;
    },
    read: (node) => heldBy(node)?.priority ?? null,
    async createMissing(value) {
      const label = labelFor(value);
      if (label) await labels.createMissing(label);
    },
    initial: (value) => ({ labelIds: labels.idsOf(labelFor(value)) }),
    // In two steps, a failure between them would leave both labels or neither, which looks like a person's edit.
    replacement(value, node) {
      const old = heldBy(node);
      const kept = node.labels.filter((label) => !old || !isNamed(label, old)).map(({ id }) => id);
      return { labelIds: [...new Set([...kept, ...labels.idsOf(labelFor(value))])] };
    },
  };
}

export function labelFields(labels: Labels): GitHubField[] {
  const { priorities, overdue, snooze } = labels.set;
  return [
    ...(priorities.length > 0 ? [priorityField(labels)] : []),
    ...(overdue ? [flagField(labels, overdue, OVERDUE_LABEL, 'overdue', 'overdue')] : []),
    ...(snooze ? [flagField(labels, snooze, SNOOZE_LABEL, 'snooze', 'snoozed')] : []),
  ];
}
