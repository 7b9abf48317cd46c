import { InputError } from '../model/errors.js';
import type { Environment } from '../model/service.js';

/** `purpose` finishes the sentence "Set it to …". */
export function readSecret(env: Environment, variable: string, purpose: string): string {
  const secret = env[variable]?.trim();
  if (!secret) throw new InputError(`The environment variable ${variable} is not set. Set it to ${purpose}.`);
  return secret;
}
