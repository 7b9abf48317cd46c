import { createHash, createPrivateKey } from 'node:crypto';
import { InputError } from '../../model/errors.js';
import type { Environment } from '../../model/service.js';
import { readSecret, readToken } from '../secrets.js';
import { endpointsOf } from './endpoints.js';
import type { GitHubConnection } from './options.js';

export interface AppSecret {
  kind: 'app';
  id: string | number;
  installationId: number;
  privateKey: string;
}

export type GitHubSecret = { kind: 'token'; token: string } | AppSecret;

export function secretOf({ app, tokenEnv }: GitHubConnection, env: Environment): GitHubSecret {
  if (!app) return { kind: 'token', token: readToken(env, tokenEnv, 'a GitHub token that can reach the repository') };
  const privateKey = readPrivateKey(env, app.privateKeyEnv);
  return { kind: 'app', id: app.id, installationId: app.installationId, privateKey };
}

/** Names whatever GitHub counts rate limits against. It is safe in logs and queue names. */
export function credentialOf(connection: GitHubConnection, env: Environment): string {
  const secret = secretOf(connection, env);
  const identity = secret.kind === 'token' ? secret.token : `installation ${secret.installationId}`;
  const hash = createHash('sha256').update(`${endpointsOf(connection.apiUrl).rest} ${identity}`);
  return `github-${hash.digest('hex').slice(0, 12)}`;
}

function readPrivateKey(env: Environment, variable: string): string {
  const pem = readSecret(env, variable, "the GitHub App's private key").replaceAll('\\n', '\n');
  try {
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    throw new InputError(`${variable} does not hold a private key. Set it to the whole text of the app's .pem file.`);
  }
}
