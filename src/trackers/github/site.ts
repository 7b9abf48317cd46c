import type { People } from '../../model/people.js';
import type { GitHubClient } from '../../services/github/client.js';
import { type Board, openBoard } from './board/board.js';
import type { GitHubTrackerOptions } from './options.js';
import { type Account, assigneesPlace, readAccounts } from './places/assignees.js';
import { blockedByPlace } from './places/blocked-by.js';
import { Labels, labelPlaces, labelSetOf } from './places/labels.js';
import { milestonePlace } from './places/milestone.js';
import type { IssuePlace } from './places/place.js';
import { statePlace } from './places/state.js';
import { bodyPlace, titlePlace } from './places/text.js';
import { type Repository, readRepository } from './repository.js';

/** The repository and board as one run finds them. */
export interface Site {
  client: GitHubClient;
  repository: Repository;
  labels: Labels;
  accounts: readonly Account[];
  /** By id. The board has its own. */
  places: ReadonlyMap<string, IssuePlace>;
  /** Null when none is configured, or it cannot be reached. */
  board: Board | null;
  boardProblems: readonly string[];
}

export async function surveySite(client: GitHubClient, options: GitHubTrackerOptions, people: People): Promise<Site> {
  const set = labelSetOf(options);
  const names = [set.ours, set.overdue, ...set.priorities].flatMap((label) => label?.name ?? []);
  const repository = await readRepository(client, options.repository, names);
  const labels = new Labels(client, repository, set);
  const accounts = await readAccounts(client, repository, people);
  const { board, problems } = options.board
    ? await openBoard(client, options.board, repository, options.label)
    : { board: null, problems: [] };
  const { host } = new URL(repository.url);
  const places = [
    titlePlace(host),
    bodyPlace(host),
    statePlace,
    ...labelPlaces(labels),
    assigneesPlace(accounts),
    milestonePlace(client, repository),
    ...(repository.features.has('blockedBy') ? [blockedByPlace] : []),
  ];
  const byId = new Map(places.map((place) => [place.id, place]));
  return { client, repository, labels, accounts, places: byId, board, boardProblems: problems };
}
