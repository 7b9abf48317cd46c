import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { checkup, untested, webhookAddress } from '../address.js';
import { type ChannelDescriptor, everyChannel, urlEnv } from '../descriptor.js';
import { type ChannelReply, Endpoint, type Refusal } from '../endpoint.js';
import { teamsMessage } from './message.js';

const teamsOptions = z.strictObject({
  type: z.literal('teams').describe('A Microsoft Teams Workflows webhook.'),
  urlEnv,
  ...everyChannel,
});
type TeamsOptions = z.infer<typeof teamsOptions>;

const failure = z.object({ error: z.object({ code: z.string().regex(/^[A-Za-z]+$/) }) });

const refusalOf = ({ status, json }: ChannelReply): Refusal | null =>
  status < 300 ? null : { code: failure.safeParse(json).data?.error.code };

function openTeams(options: TeamsOptions, env: Environment, context: ServiceContext): Channel {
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

export const teams = {
  type: 'teams',
  options: teamsOptions,
  open: openTeams,
} satisfies ChannelDescriptor<TeamsOptions>;
