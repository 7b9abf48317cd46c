import type { Checkup } from '../../model/checkup.js';
import { PRIORITIES, STATUSES } from '../../model/item.js';
import { figure, listOf } from '../../model/words.js';
import { CREATES_PER_MINUTE } from '../../services/github/charges.js';
import { checkPeople } from '../forge/accounts.js';
import { ownsRepository } from './board/board.js';
import type { BoardColumn } from './board/columns.js';
import { named, optionsOf } from './board/fields.js';
import type { GitHubContext } from './context.js';
import type { GitHubTrackerOptions } from './options.js';
import { hasWriteAccess } from './trust.js';

function checkRepository({ repository }: GitHubContext, configured: string): Checkup {
  const { name, viewer, refusal, isPublic, mayCreateIssues } = repository;
  const subject = `repository ${configured}`;
  if (refusal) return { subject, verdict: 'failed', message: refusal.message };
  if (mayCreateIssues === false) {
    const message = `${viewer} may not create issues. Give the token or app read and write permission for Issues.`;
    return { subject, verdict: 'failed', message };
  }
  if (name.toLowerCase() !== configured.toLowerCase()) {
    return { subject, verdict: 'warning', message: `It is now called ${name}. Put that in tracker.repository.` };
  }
  const found = `${viewer} can write its issues, which are ${isPublic ? 'public' : 'private'}.`;
  const doubt = mayCreateIssues ? '' : ' This server cannot say whether the token may too: only a write can test that.';
  return { subject, verdict: 'ok', message: found + doubt };
}

/** An app is not shown private memberships, so it must be able to ask who wrote a marker under another account. */
async function checkMarkerTrust({ client, repository }: GitHubContext): Promise<Checkup[]> {
  const [someone] = repository.firstUsers.nodes;
  if (!repository.isApp || !someone || (await hasWriteAccess(client, repository, someone.login)) !== null) return [];
  const message =
    `${repository.viewer} may not ask who has write access, so it cannot trust issues that were synced under the ` +
    'account of a member whose membership is private. Give it read permission for Metadata, or make that membership public.';
  return [{ subject: `markers in ${repository.name}`, verdict: 'warning', message }];
}

function checkPace({ writesPerMinute, createsPerHour }: GitHubTrackerOptions): Checkup[] {
  if (writesPerMinute !== undefined) return [];
  const rate = `${CREATES_PER_MINUTE} a minute and ${figure(createsPerHour)} an hour`;
  const message = `Issues are created at ${rate}, since GitHub may block a faster import. writesPerMinute overrides it.`;
  return [{ subject: 'pace', verdict: 'ok', message }];
}

function checkLinks({ repository }: GitHubContext): Checkup[] {
  if (repository.features.has('blockedBy')) return [];
  const message = 'This server has no blocked-by links, so dependencies stay in the documents.';
  return [{ subject: `dependencies in ${repository.name}`, verdict: 'warning', message }];
}

/** Options are found by their names, so show what was found: on a board in another language it may be little. */
function checkOptions(board: string, { trackerField, name, field, mapping }: BoardColumn): Checkup[] {
  const values = trackerField.field === 'status' ? STATUSES : trackerField.field === 'priority' ? PRIORITIES : [];
  const subject = `${name} on ${board}`;
  const meanings = values.map((value) => {
    const option = mapping.toBoard(value);
    return `${value} is ${option === null ? 'left empty' : `"${option}"`}`;
  });
  const pairs = meanings.length > 0 && optionsOf(field) ? `${meanings.join(', ')}.` : '';
  if (field?.isIssueField) {
    const isPartial = values.some((value) => mapping.toBoard(value) === null);
    const message = `It is an issue field of the organisation, so it is set on the issue and gains no options. ${pairs}`;
    return [{ subject, verdict: isPartial ? 'warning' : 'ok', message: message.trim() }];
  }
  if (pairs === '') return [];
  const lacking = mapping.options.filter((option) => !named(field?.options, option));
  if (lacking.length === 0) return [{ subject, verdict: 'ok', message: pairs }];
  const option = `tracker.board.${trackerField.field === 'status' ? 'statuses' : 'priorities'}`;
  const message = `${pairs} ${listOf(lacking)} will be added when needed. To use other options, set ${option}.`;
  return [{ subject, verdict: trackerField.field === 'status' ? 'warning' : 'ok', message }];
}

function checkBoard(
  { board, boardProblems, repository }: GitHubContext,
  options: GitHubTrackerOptions['board'],
): Checkup[] {
  if (!options) return [];
  const subject = `board ${options.owner}/${options.number}`;
  const problems = boardProblems.map(
    (message): Checkup => ({ subject, verdict: board ? 'warning' : 'failed', message }),
  );
  if (!board) return problems;
  const missing = board.columns.filter(({ field }) => !field).map(({ name }) => name);
  const message = [
    `"${board.title}" can be ${repository.isApp ? 'read' : 'written'}, and is ${board.isPublic ? 'public' : 'private'}.`,
    repository.isApp && 'Only a write can show that an app may change it.',
    missing.length > 0 && `${listOf(missing)} will be added by the next write.`,
    !ownsRepository(options, repository) && "Its owner is not the repository's, so each run lists all of its cards.",
  ]
    .filter(Boolean)
    .join(' ');
  const mappings = board.columns.flatMap((column) => checkOptions(subject, column));
  return [{ subject, verdict: 'ok', message }, ...mappings, ...problems];
}

export const checkUp = async (context: GitHubContext, options: GitHubTrackerOptions): Promise<Checkup[]> => [
  checkRepository(context, options.repository),
  ...checkLinks(context),
  ...checkBoard(context, options.board),
  ...checkPeople(
    context.repository.name,
    context.accounts.map((account) => ({ ...account, isAssignable: account.id !== null })),
  ),
  ...(await checkMarkerTrust(context)),
  ...checkPace(options),
];
