import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import { messageOf } from '../../model/errors.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { checkup, webhookAddress } from '../address.js';
import { type ChannelDescriptor, everyChannel, urlEnv } from '../descriptor.js';
import { type ChannelReply, Endpoint, type Refusal } from '../endpoint.js';
import { discordMessage } from './message.js';

const discordOptions = z.strictObject({
  type: z.literal('discord').describe('A Discord webhook.'),
  urlEnv,
  ...everyChannel,
});
type DiscordOptions = z.infer<typeof discordOptions>;

/** In the form that Discord asks for. `.invalid` is reserved, so the address is nobody's. */
const USER_AGENT = 'DiscordBot (https://debtsync.invalid, 1)';
const NEEDS_THREAD = 'code_220001';

const failure = z.object({ code: z.number().optional(), retry_after: z.number().positive().optional() });

function refusalOf({ status, json }: ChannelReply): Refusal | null {
  if (status < 300) return null;
  const { code, retry_after: seconds } = failure.safeParse(json).data ?? {};
  return { code: code ? `code_${code}` : undefined, waitMs: seconds && seconds * 1000 };
}

function openDiscord(options: DiscordOptions, env: Environment, context: ServiceContext): Channel {
  const address = webhookAddress(env, options.urlEnv, 'the URL of a Discord webhook');
  // Without it, Discord answers before it knows whether the message was saved.
  address.url.searchParams.set('wait', 'true');
  const endpoint = new Endpoint(
    options,
    { ...address, headers: { ...address.headers, 'user-agent': USER_AGENT } },
    { rate: { limit: 5, windowMs: 2000 }, refusalOf },
    context,
  );
  return {
    async send(digest) {
      const message = discordMessage(digest);
      await endpoint.post(JSON.stringify(message)).catch((error: unknown) => {
        if (!messageOf(error).includes(NEEDS_THREAD)) throw error;
        // A forum takes only posts. With no thread_id in the URL, each digest starts one.
        return endpoint.post(JSON.stringify({ ...message, thread_name: `Debt digest ${digest.today}` }));
      });
    },
    async checkUp() {
      const answer = await endpoint.probe('GET');
      if ('failure' in answer) return checkup(options, 'failed', answer.failure);
      return checkup(options, 'ok', `Discord knows the webhook in ${options.urlEnv}.`);
    },
  };
}

export const discord = {
  type: 'discord',
  account: 'A user ID, or & and a role ID. Quote it: YAML would round the number.',
  options: discordOptions,
  open: openDiscord,
} satisfies ChannelDescriptor<DiscordOptions>;
