import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import { InputError } from '../../model/errors.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { readSecret } from '../../services/secrets.js';
import { checkup, untested, webhookAddress } from '../address.js';
import { type ChannelDescriptor, everyChannel, urlEnv, variableName } from '../descriptor.js';
import { type ChannelReply, Endpoint, type Refusal } from '../endpoint.js';
import { slackMessage } from './message.js';

const slackOptions = z
  .strictObject({
    type: z.literal('slack').describe('Slack, by incoming webhook (urlEnv) or by bot token (tokenEnv and channel).'),
    urlEnv: urlEnv.optional(),
    tokenEnv: variableName.optional().describe('The environment variable that holds a bot token with chat:write.'),
    channel: z.string().min(1).optional().describe('With tokenEnv: the ID or name of the channel to post in.'),
    apiUrl: z
      .url({ protocol: /^https?$/ })
      .default('https://slack.com/api')
      .describe("With tokenEnv: the address of Slack's Web API."),
    ...everyChannel,
  })
  .refine(({ urlEnv, tokenEnv }) => (urlEnv === undefined) !== (tokenEnv === undefined), {
    error: 'needs either urlEnv (an incoming webhook) or tokenEnv (a bot token), and not both.',
  })
  .refine(({ tokenEnv, channel }) => (tokenEnv === undefined) === (channel === undefined), {
    path: ['channel'],
    error: 'is needed with tokenEnv, and only then: a webhook has a fixed channel.',
  });
type SlackOptions = z.infer<typeof slackOptions>;

const rate = { limit: 1, windowMs: 1000 };

const REFUSALS: Readonly<Record<string, Refusal>> = {
  channel_not_found: { kind: 'not-found', advice: 'Check that the channel exists, and that the app is in it.' },
  not_in_channel: { kind: 'auth', advice: 'Invite the app to the channel.' },
  channel_is_archived: { kind: 'not-found', advice: 'Unarchive the channel, or use another.' },
  is_archived: { kind: 'not-found', advice: 'Unarchive the channel, or use another.' },
  missing_scope: { kind: 'auth', advice: 'Give the app the chat:write scope, and install it again.' },
  action_prohibited: { kind: 'auth', advice: 'An administrator has restricted posting to this channel.' },
  invalid_auth: { kind: 'auth' },
  not_authed: { kind: 'auth' },
  token_revoked: { kind: 'auth' },
  token_expired: { kind: 'auth' },
  account_inactive: { kind: 'auth' },
  ratelimited: { kind: 'throttled' },
  internal_error: { kind: 'transient' },
  fatal_error: { kind: 'transient' },
  service_unavailable: { kind: 'transient' },
};

const refusal = (code: string): Refusal => ({ code: /^[a-z_]+$/.test(code) ? code : undefined, ...REFUSALS[code] });

const apiAnswer = z.object({ ok: z.boolean(), error: z.string().default('') });

/** The Web API answers 200 to failures too. */
function apiRefusal({ status, json }: ChannelReply): Refusal | null {
  const answer = apiAnswer.safeParse(json).data;
  if (answer) return answer.ok ? null : refusal(answer.error);
  return status < 300 ? { kind: 'transient', advice: "That was not an answer of Slack's Web API." } : {};
}

function openWebhook(options: SlackOptions, variable: string, env: Environment, context: ServiceContext): Channel {
  const address = webhookAddress(env, variable, "the URL of a Slack app's incoming webhook");
  const refusalOf = ({ status, text }: ChannelReply) => (status < 300 ? null : refusal(text.trim()));
  const endpoint = new Endpoint(options, address, { rate, refusalOf }, context);
  return {
    async send(digest) {
      await endpoint.post(JSON.stringify(slackMessage(digest)));
    },
    checkUp: async () => untested(options, address),
  };
}

function openBot(options: SlackOptions, variable: string, env: Environment, context: ServiceContext): Channel {
  const token = readSecret(env, variable, 'a Slack bot token with the chat:write scope');
  if (!/^[!-~]+$/.test(token)) {
    throw new InputError(`${variable} holds a space, a line break or another character that no Slack token has.`);
  }
  const method = (name: string) => {
    const url = new URL(`${options.apiUrl.replace(/\/$/, '')}/${name}`);
    const address = { url, headers: { authorization: `Bearer ${token}` }, variable };
    return new Endpoint(options, address, { rate, refusalOf: apiRefusal }, context);
  };
  return {
    async send(digest) {
      await method('chat.postMessage').post(JSON.stringify({ channel: options.channel, ...slackMessage(digest) }));
    },
    async checkUp() {
      const answer = await method('auth.test').probe('POST');
      if ('failure' in answer) return checkup(options, 'failed', answer.failure);
      const scopes = answer.reply.headers.get('x-oauth-scopes')?.split(/,\s*/);
      if (scopes?.includes('chat:write') === false) {
        return checkup(
          options,
          'failed',
          `The token in ${variable} lacks chat:write. Add it, and install the app again.`,
        );
      }
      return checkup(options, 'ok', `The token in ${variable} works. The app must also be in ${options.channel}.`);
    },
  };
}

function openSlack(options: SlackOptions, env: Environment, context: ServiceContext): Channel {
  if (options.urlEnv !== undefined) return openWebhook(options, options.urlEnv, env, context);
  if (options.tokenEnv !== undefined) return openBot(options, options.tokenEnv, env, context);
  throw new InputError('A Slack channel needs either urlEnv or tokenEnv.');
}

export const slack = {
  type: 'slack',
  account: 'A member ID (U…) or a user group ID (S…).',
  options: slackOptions,
  open: openSlack,
} satisfies ChannelDescriptor<SlackOptions>;
