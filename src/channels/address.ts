import { unescape } from 'node:querystring';
import type { Checkup } from '../model/checkup.js';
import { InputError } from '../model/errors.js';
import type { Environment } from '../model/service.js';
import { readSecret } from '../services/secrets.js';
import { type CommonChannelOptions, channelName } from './descriptor.js';
import type { Address } from './endpoint.js';

/** `purpose` finishes the sentence "Set it to …". */
export function webhookAddress(env: Environment, variable: string, purpose: string): Address {
  const text = readSecret(env, variable, purpose);
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) {
    throw new InputError(`The environment variable ${variable} does not hold an http(s) URL. Set it to ${purpose}.`);
  }
  const url = new URL(text);
  if (url.username === '' && url.password === '') return { url, headers: {}, variable };
  // fetch refuses a URL with a login in it, in an error that quotes the whole URL.
  const login = Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  url.username = '';
  url.password = '';
  return { url, headers: { authorization: `Basic ${login}` }, variable };
}

export const checkup = (options: CommonChannelOptions, verdict: Checkup['verdict'], message: string): Checkup[] => [
  { subject: `channel ${channelName(options)}`, verdict, message },
];

/** For a service that can be tested only by posting to it. */
export const untested = (options: CommonChannelOptions, { variable }: Address): Checkup[] =>
  checkup(options, 'ok', `${variable} holds a URL. Only a post can test it, so the first digest will.`);
