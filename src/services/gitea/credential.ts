import { createHash } from 'node:crypto';
import type { Environment } from '../../model/service.js';
import { readToken } from '../secrets.js';
import { type GiteaConnection, webUrlOf } from './options.js';

type TokenOptions = Pick<GiteaConnection, 'apiUrl' | 'tokenEnv'>;

export const tokenOf = ({ tokenEnv }: TokenOptions, env: Environment): string =>
  readToken(env, tokenEnv, 'a Gitea access token that can write issues and read the repository and its user');

/** Names the pacing and the apply queue that all users of one token share. It is safe in logs. */
export function credentialOf(connection: TokenOptions, env: Environment): string {
  const hash = createHash('sha256').update(`${webUrlOf(connection)} ${tokenOf(connection, env)}`);
  return `gitea-${hash.digest('hex').slice(0, 12)}`;
}
