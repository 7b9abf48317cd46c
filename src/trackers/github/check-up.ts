import type { Checkup } from '../../model/checkup.js';
import { PRIORITIES, STATUSES } from '../../model/item.js';
import { countOf, listOf } from '../../model/words.js';
import type { Column } from './board/columns.js';
import { named } from './board/fields.js';
import type { GitHubTrackerOptions } from './options.js';
import type { Site } from './site.js';

function checkRepository({ repository }: Site, configured: string): Checkup {
  const { name, viewer, refusal, isPublic, mayCreateIssues } = repository;
  const subject = `repository ${configured}`;
  if (refusal) return { subject, verdict: 'failed', message: refusal.message };
  if (!mayCreateIssues) {
    const message = `${viewer} may not create issues. Give the token or app read and write permission for Issues.`;
    return { subject, verdict: 'failed', message };
  }
  if (name.toLowerCase() !== configured.toLowerCase()) {
    return { subject, verdict: 'warning', message: `It is now called ${name}. Put that in tracker.repository.` };
  }
  return {
    subject,
    verdict: 'ok',
    message: `${viewer} can write its issues, which are ${isPublic ? 'public' : 'private'}.`,
  };
}

function checkLinks({ repository }: Site): Checkup[] {
  if (repository.features.has('blockedBy')) return [];
  const message = 'This server has no blocked-by links, so dependencies stay in the documents.';
  return [{ subject: `dependencies in ${repository.name}`, verdict: 'warning', message }];
}

/** Options are found by their names, so show what was found: on a board in another language it may be little. */
function checkOptions(board: string, { place, name, field, vocabulary }: Column): Checkup[] {
  const values = place.field === 'status' ? STATUSES : place.field === 'priority' ? PRIORITIES : [];
  if (values.length === 0 || !field?.options) return [];
  const subject = `${name} on ${board}`;
  const pairs = `${values.map((value) => `${value} is "${vocabulary.toBoard(value)}"`).join(', ')}.`;
  const lacking = vocabulary.options.filter((option) => !named(field.options, option));
  if (lacking.length === 0) return [{ subject, verdict: 'ok', message: pairs }];
  const option = `tracker.board.${place.field === 'status' ? 'statuses' : 'priorities'}`;
  const message = `${pairs} ${listOf(lacking)} will be added when needed. To use other options, set ${option}.`;
  return [{ subject, verdict: place.field === 'status' ? 'warning' : 'ok', message }];
}

function checkBoard({ board, boardProblems }: Site, options: GitHubTrackerOptions['board']): Checkup[] {
  if (!options) return [];
  const subject = `board ${options.owner}/${options.number}`;
  const problems = boardProblems.map(
    (message): Checkup => ({ subject, verdict: board ? 'warning' : 'failed', message }),
  );
  if (!board) return problems;
  const missing = board.columns.filter(({ field }) => !field).map(({ name }) => name);
  const toCome = missing.length > 0 ? ` ${listOf(missing)} will be added by the next write.` : '';
  const message = `"${board.title}" can be written, and is ${board.isPublic ? 'public' : 'private'}.${toCome}`;
  const mappings = board.columns.flatMap((column) => checkOptions(subject, column));
  return [{ subject, verdict: 'ok', message }, ...mappings, ...problems];
}

function checkPeople({ accounts, repository }: Site): Checkup[] {
  if (accounts.length === 0) return [];
  const subject = `people in ${repository.name}`;
  const barred = accounts.filter(({ id }) => id === null).map(({ handle, login }) => `${handle} (${login})`);
  if (barred.length === 0) {
    return [{ subject, verdict: 'ok', message: `${countOf(accounts.length, 'person', 'people')} can be assigned.` }];
  }
  const message = `${listOf(barred)} cannot be assigned. Check the login, and its access to the repository.`;
  return [{ subject, verdict: 'warning', message }];
}

export const checkUp = (site: Site, options: GitHubTrackerOptions): Checkup[] => [
  checkRepository(site, options.repository),
  ...checkLinks(site),
  ...checkBoard(site, options.board),
  ...checkPeople(site),
];
