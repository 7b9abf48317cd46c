import type { Cache } from '../../model/cache.js';
import type { People } from '../../model/people.js';
import type { GitHubClient } from '../../services/github/client.js';
import { labelSetOf } from '../forge/label-set.js';
import { type Board, openBoard } from './board/board.js';
import { assigneesField, type GitHubAccount, readAccounts } from './fields/assignees.js';
import { blockedByField } from './fields/blocked-by.js';
import type { GitHubField } from './fields/field.js';
import { Labels, labelFields } from './fields/labels.js';
import { milestoneField } from './fields/milestone.js';
import { stateField } from './fields/state.js';
import { bodyField, titleField } from './fields/text.js';
import type { GitHubTrackerOptions } from './options.js';
import { readRepository, type TrackerRepository } from './repository.js';

/** The repository and board as one run finds them. */
export interface GitHubContext {
  client: GitHubClient;
  cache: Cache;
  repository: TrackerRepository;
  labels: Labels;
  accounts: readonly GitHubAccount[];
  /** By id. The board has its own. */
  trackerFields: ReadonlyMap<string, GitHubField>;
  /** Null when none is configured, or it cannot be reached. */
  board: Board | null;
  boardProblems: readonly string[];
}

export async function loadContext(
  client: GitHubClient,
  options: GitHubTrackerOptions,
  people: People,
  cache: Cache,
): Promise<GitHubContext> {
  const set = labelSetOf(options);
  const names = [set.ours, set.overdue, set.snooze, set.addToDebt, ...set.priorities].flatMap(
    (label) => label?.name ?? [],
  );
  const repository = await readRepository(client, options.repository, names);
  const labels = new Labels(client, repository, set);
  const accounts = await readAccounts(client, repository, people);
  const { board, problems } = options.board
    ? await openBoard(client, options.board, repository, options.label)
    : { board: null, problems: [] };
  const { host } = new URL(repository.url);
  const trackerFields = [
    titleField(host),
    bodyField(host),
    stateField,
    ...labelFields(labels),
    assigneesField(accounts),
    milestoneField(client, repository),
    ...(repository.features.has('blockedBy') ? [blockedByField] : []),
  ];
  const byId = new Map(trackerFields.map((trackerField) => [trackerField.id, trackerField]));
  return { client, cache, repository, labels, accounts, trackerFields: byId, board, boardProblems: problems };
}
