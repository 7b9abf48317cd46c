import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { checkup, webhookAddress } from '../address.js';
import { Endpoint, type Refusal, type Reply } from '../endpoint.js';
import type { ChannelOptions } from '../options.js';
import { discordMessage } from './message.js';

const failure = z.object({ code: z.number().optional(), retry_after: z.number().positive().optional() });

function refusalOf({ status, json }: Reply): Refusal | null {
  if (status < 300) return null;
  const { code, retry_after: seconds } = failure.safeParse(json).data ?? {};
  return { code: code ? `code_${code}` : undefined, waitMs: seconds && seconds * 1000 };
}

export function openDiscord(
  options: Extract<ChannelOptions, { type: 'discord' }>,
  env: Environment,
  context: ServiceContext,
): Channel {
  const address = webhookAddress(env, options.urlEnv, 'the URL of a Discord webhook');
  // Without it, Discord answers before it knows whether the message was saved.
  address.url.searchParams.set('wait', 'true');
  const endpoint = new Endpoint(options, address, { rate: { limit: 5, windowMs: 2000 }, refusalOf }, context);
  return {
    async send(digest) {
      await endpoint.post(JSON.stringify(discordMessage(digest)));
    },
    async checkUp() {
      const answer = await endpoint.probe('GET');
      if ('failure' in answer) return checkup(options, 'failed', answer.failure);
      return checkup(options, 'ok', `Discord knows the webhook in ${options.urlEnv}.`);
    },
  };
}
