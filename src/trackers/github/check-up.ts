import type { Checkup } from '../../model/checkup.js';
import { countOf, listOf } from '../../model/words.js';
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

function checkBoard({ board, boardProblems }: Site, options: GitHubTrackerOptions['board']): Checkup[] {
  if (!options) return [];
  const subject = `board ${options.owner}/${options.number}`;
  const problems = boardProblems.map(
    (message): Checkup => ({ subject, verdict: board ? 'warning' : 'failed', message }),
  );
  if (!board) return problems;
  const missing = board.columns.filter(({ field }) => !field).map(({ name }) => name);
  const toCome = missing.length > 0 ? ` ${listOf(missing)} will be added when first needed.` : '';
  const message = `"${board.title}" can be written, and is ${board.isPublic ? 'public' : 'private'}.${toCome}`;
  return [{ subject, verdict: 'ok', message }, ...problems];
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
