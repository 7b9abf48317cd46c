import type { People } from '../model/people.js';
import type { Environment, ServiceContext } from '../model/service.js';
import type { Tracker } from '../model/tracker.js';
import { credentialOf as githubCredential } from '../services/github/credential.js';
import { credentialOf as linearCredential } from '../services/linear/credential.js';
import type { TrackerEntry, TrackerOptions } from './options.js';

export interface TrackerSetup {
  options: TrackerOptions;
  /** The project's permanent id. */
  project: string;
  people: People;
  env: Environment;
  context: ServiceContext;
}

/** Each adapter is imported when it is first needed, since its SDK is slow to load. */
export async function openTracker({ options, ...setup }: TrackerSetup): Promise<Tracker> {
  switch (options.type) {
    case 'github':
      return new (await import('./github/tracker.js')).GitHubTracker({ options, ...setup });
    case 'linear':
      return new (await import('./linear/tracker.js')).LinearTracker({ options, ...setup });
  }
}

/** Names the tracker's apply queue. It throws when the secret is not set. */
export const credentialOf = (options: TrackerEntry, env: Environment): string =>
  options.type === 'github' ? githubCredential(options, env) : linearCredential(options, env);

/** The same tracker, reached with the secret that `own` names: two processes may keep one token in different variables. */
export function reachedAs(options: TrackerOptions, own: TrackerEntry | undefined): TrackerOptions {
  if (options.type === 'github' && own?.type === 'github') return { ...options, tokenEnv: own.tokenEnv, app: own.app };
  if (options.type === 'linear' && own?.type === 'linear') return { ...options, apiKeyEnv: own.apiKeyEnv };
  return options;
}

/** Where the issues live. What the ledger knows of one place says nothing about another. */
export const addressOf = (options: TrackerOptions): string =>
  `${options.type}:${options.type === 'github' ? options.repository : options.team}`.toLowerCase();
