import { openChannel } from '../channels/registry.js';
import type { Config, Entry } from '../config/config.js';
import { InputError } from '../model/errors.js';
import type { Environment } from '../model/service.js';
import { hostCredentialOf } from '../sources/registry.js';
import type { TrackerEntry } from '../trackers/registry.js';
import { credentialOf } from '../trackers/registry.js';
import type { Services } from './project.js';

/** Throws for the first secret that reading and syncing these entries would need and the environment lacks. */
export function requireSecrets(entries: readonly Entry[], env: Environment): void {
  for (const { tracker, repository, organization, host } of entries) {
    if (tracker) credentialOf(tracker, env);
    if (repository || organization) hostCredentialOf(host, env);
  }
}

export function requireChannels({ channels }: Config, { env, context }: Services): void {
  for (const channel of channels) openChannel(channel, env, context);
}

/** The trackers that this process has the secret for, by credential. */
export function trackersByCredential({ entries }: Config, env: Environment): Map<string, TrackerEntry> {
  const trackers = new Map<string, TrackerEntry>();
  for (const tracker of entries.flatMap((entry) => entry.tracker ?? [])) {
    try {
      trackers.set(credentialOf(tracker, env), tracker);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return trackers;
}
