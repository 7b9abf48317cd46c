import { InputError } from '../model/errors.js';
import type { Environment } from '../model/service.js';

/** `purpose` finishes the sentence "Set it to …". */
export function readSecret(env: Environment, variable: string, purpose: string): string {
  const secret = env[variable]?.trim();
  if (!secret) throw new InputError(`The environment variable ${variable} is not set. Set it to ${purpose}.`);
  return secret;
}

export function readToken(env: Environment, variable: string, purpose: string): string {
  const token = readSecret(env, variable, purpose);
  // fetch would refuse such a header, and quote the token in its error.
  if (/[^!-~]/.test(token)) {
    throw new InputError(`${variable} holds spaces or other characters that no token has. Set it to the token alone.`);
  }
  return token;
}
