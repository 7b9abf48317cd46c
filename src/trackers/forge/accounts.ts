import type { Checkup } from '../../model/checkup.js';
import { countOf, listOf } from '../../model/words.js';

/** A stale bot that runs under an ordinary account can be recognised only by its name. */
export const MACHINE_USER = /[-_](?:ro)?bot$|^stale[-_]?bot/i;

/** Someone under `people` who has an account on the server. */
export interface ListedAccount {
  handle: string;
  /** In lower case. */
  login: string;
  isAssignable: boolean;
}

export function checkPeople(repository: string, accounts: readonly ListedAccount[]): Checkup[] {
  if (accounts.length === 0) return [];
  const subject = `people in ${repository}`;
  const barred = accounts
    .filter(({ isAssignable }) => !isAssignable)
    .map(({ handle, login }) => `${handle} (${login})`);
  if (barred.length === 0) {
    return [{ subject, verdict: 'ok', message: `${countOf(accounts.length, 'person', 'people')} can be assigned.` }];
  }
  const message = `${listOf(barred)} cannot be assigned. Check the login, and its access to the repository.`;
  return [{ subject, verdict: 'warning', message }];
}
