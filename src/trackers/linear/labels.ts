import type { z } from 'zod';
import type { Logger } from '../../model/service.js';
import { listOf } from '../../model/words.js';
import type { LinearApi } from '../../services/linear/client.js';
import { asFailure, isRejection } from '../../services/linear/failures.js';
import { CREATE_LABEL } from './mutations.js';
import { NameIndex } from './name-index.js';
import type { LinearTrackerOptions } from './options.js';
import { LABELS_BY_NAME, type WORKSPACE } from './queries.js';

type LabelData = z.infer<typeof WORKSPACE.answer>;

const namesOf = ({ label, labels, overdueLabel }: LinearTrackerOptions): string[] =>
  [label, ...labels, overdueLabel].filter((name) => name !== false);

/** People make these when they first need them, so one that is missing is no problem. */
const requestNamesOf = ({ snoozeLabel, addToDebtLabel }: LinearTrackerOptions): string[] =>
  [snoozeLabel, addToDebtLabel].filter((name) => name !== false);

/** Another team may have a label of the same name, which this team cannot use. */
export const labelFilter = (options: LinearTrackerOptions) => ({
  and: [
    { or: [...namesOf(options), ...requestNamesOf(options)].map((name) => ({ name: { eqIgnoreCase: name } })) },
    { or: [{ team: { null: true } }, { team: { key: { eqIgnoreCase: options.team } } }] },
  ],
});

/** The labels that the options name. An issue goes without one that Linear refuses. */
export class TeamLabels {
  /** Whether there is a sign that this account may not create labels. */
  isRestricted: boolean;
  readonly #options: LinearTrackerOptions;
  readonly #logger: Logger;
  readonly #existing: NameIndex;
  readonly #groups: readonly string[];
  /** In lower case. */
  readonly #refused: Set<string>;

  constructor(
    api: LinearApi,
    options: LinearTrackerOptions,
    { viewer, teams, issueLabels }: LabelData,
    logger: Logger,
  ) {
    const [team] = teams.nodes;
    const usable = ({ nodes }: typeof issueLabels) => nodes.filter(({ isGroup }) => !isGroup);
    this.isRestricted = team?.securitySettings.labelManagement === 'owner' && !viewer.admin;
    this.#options = options;
    this.#logger = logger;
    const needed = new Set(namesOf(options).map((name) => name.toLowerCase()));
    this.#groups = issueLabels.nodes.flatMap(({ name, isGroup }) =>
      isGroup && needed.has(name.toLowerCase()) ? name : [],
    );
    this.#refused = new Set(this.#groups.map((name) => name.toLowerCase()));
    this.#existing = new NameIndex(usable(issueLabels), {
      list: async () => usable((await api.query(LABELS_BY_NAME, { labels: labelFilter(options) })).issueLabels),
      make: async (name) => (await api.mutateOne(CREATE_LABEL, { input: { name, teamId: team?.id } })).issueLabel.id,
    });
  }

  get missing(): string[] {
    return namesOf(this.#options).filter((name) => !this.find(name) && !this.#refused.has(name.toLowerCase()));
  }

  /** Which labels the issues will lack, and what to do. */
  get problems(): string[] {
    const remedy = 'Choose another name under tracker.label, labels or overdueLabel.';
    const groups = this.#groups.map(
      (name) => `"${name}" is a label group in Linear, which no issue can carry. ${remedy}`,
    );
    if (!this.isRestricted || this.missing.length === 0) return groups;
    const lack = `Linear team ${this.#options.team} has no label ${listOf(this.missing)}`;
    return [
      ...groups,
      `${lack}, and this account may not be allowed to create labels. Ask a team owner to create them.`,
    ];
  }

  find(name: string): { id: string } | undefined {
    return this.#existing.find(name);
  }

  /** Whether no attempt should be planned to put this label on an issue. */
  isUnavailable(name: string): boolean {
    return !this.find(name) && (this.isRestricted || this.#refused.has(name.toLowerCase()));
  }

  /** Makes those that are missing, and leaves out those that Linear refuses to make. */
  async idsOf(names: readonly string[]): Promise<string[]> {
    const ids: string[] = [];
    for (const name of names) {
      if (this.#refused.has(name.toLowerCase())) continue;
      try {
        ids.push(await this.#existing.idOf(name));
      } catch (thrown) {
        const error = asFailure(thrown);
        if (error.kind !== 'auth' && !isRejection(error)) throw error;
        this.#refused.add(name.toLowerCase());
        this.#logger.warn(
          { label: name },
          `Issues go without the label "${name}". Create it in Linear. ${error.message}`,
        );
      }
    }
    return ids;
  }
}
