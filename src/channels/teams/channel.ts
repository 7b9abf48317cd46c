import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { checkup, untested, webhookAddress } from '../address.js';
import { type ChannelReply, Endpoint, type Refusal } from '../endpoint.js';
import type { ChannelOptions } from '../options.js';
import { teamsMessage } from './message.js';

const failure = z.object({ error: z.object({ code: z.string().regex(/^[A-Za-z]+$/) }) });

const refusalOf = ({ status, json }: ChannelReply): Refusal | null =>
  status < 300 ? null : { code: failure.safeParse(json).data?.error.code };

export function openTeams(
  options: Extract<ChannelOptions, { type: 'teams' }>,
  env: Environment,
  context: ServiceContext,
): Channel {
  const address = webhookAddress(env, options.urlEnv, 'the URL of a Teams Workflows webhook');
  const endpoint = new Endpoint(options, address, { rate: { limit: 4, windowMs: 1000 }, refusalOf }, context);
  const retired = `${options.urlEnv} is an Office 365 connector, and those are retired. Make a Workflows webhook.`;
  return {
    async send(digest) {
      await endpoint.post(JSON.stringify(teamsMessage(digest)));
    },
    checkUp: async () =>
      address.url.hostname.endsWith('.webhook.office.com')
        ? checkup(options, 'warning', retired)
        : untested(options, address),
  };
}
