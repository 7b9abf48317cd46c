import { createHash } from 'node:crypto';
import { InputError } from '../../model/errors.js';
import type { Environment } from '../../model/service.js';
import { readSecret } from '../secrets.js';
import type { LinearConnection } from './options.js';

export interface LinearSecret {
  kind: 'apiKey' | 'accessToken';
  value: string;
}

export const TOKEN_EXPIRY =
  'An OAuth token lasts 24 hours, and debtsync does not renew it. Supply a fresh one for each run, or use an API key.';

type KeyOptions = Pick<LinearConnection, 'apiUrl' | 'apiKeyEnv'>;

/** Linear wants `Bearer` before an OAuth token and refuses it before a key, so the two must be told apart. */
export function secretOf({ apiKeyEnv }: KeyOptions, env: Environment): LinearSecret {
  const given = readSecret(env, apiKeyEnv, 'a Linear API key with read and write access, or an OAuth access token');
  const value = given.replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(value)) {
    throw new InputError(`${apiKeyEnv} holds a space, a line break or another character that no Linear key has.`);
  }
  const isToken = value.startsWith('lin_oauth_') || (value !== given && !value.startsWith('lin_api_'));
  return { kind: isToken ? 'accessToken' : 'apiKey', value };
}

/** Names the rate limits and the apply queue that all users of one key share. */
export function credentialOf(connection: KeyOptions, env: Environment): string {
  const hash = createHash('sha256').update(`${connection.apiUrl}\n${secretOf(connection, env).value}`);
  return `linear-${hash.digest('hex').slice(0, 12)}`;
}
