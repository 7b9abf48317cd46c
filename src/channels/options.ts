import { z } from 'zod';
import { PRIORITIES } from '../model/item.js';

const variable = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    'must be the name of an environment variable, such as CHAT_WEBHOOK_URL, not the secret itself.',
  );

const urlEnv = variable.describe('The environment variable that holds the webhook URL.');

const everyChannel = {
  name: z
    .string()
    .min(1)
    .optional()
    .describe('What logs call the channel, and the name under which what it was told is remembered.'),
  projects: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe('Tell only of these projects, by name or as owner/repository. A * stands for any text. Default: all.'),
  minPriority: z
    .enum(PRIORITIES)
    .optional()
    .describe('Tell only of items this urgent or more. Items with no priority are then left out.'),
  rules: z.array(z.string()).min(1).optional().describe('Tell only of findings under these rules. Default: all.'),
  remindEveryDays: z
    .int()
    .min(0)
    .default(7)
    .describe('Days between reminders of what remains, sent even with no news. 0 sends none.'),
  timeoutSeconds: z.number().positive().max(120).default(15).describe('How long to wait for the service to answer.'),
};

const slack = z
  .strictObject({
    type: z.literal('slack').describe('Slack, by incoming webhook (urlEnv) or by bot token (tokenEnv and channel).'),
    urlEnv: urlEnv.optional(),
    tokenEnv: variable.optional().describe('The environment variable that holds a bot token with chat:write.'),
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

const discord = z.strictObject({ type: z.literal('discord').describe('A Discord webhook.'), urlEnv, ...everyChannel });

const teams = z.strictObject({
  type: z.literal('teams').describe('A Microsoft Teams Workflows webhook.'),
  urlEnv,
  ...everyChannel,
});

const webhook = z.strictObject({
  type: z.literal('webhook').describe('Any HTTP endpoint, which is sent the digest as JSON.'),
  urlEnv,
  secretEnv: variable
    .optional()
    .describe('The environment variable that holds the key with which requests are signed.'),
  ...everyChannel,
});

export const channelOptions = z.discriminatedUnion('type', [slack, discord, teams, webhook]);
export type ChannelOptions = z.infer<typeof channelOptions>;

/** What messages call the channel, and what its memory is kept under. It holds no secret. */
export function channelName(options: ChannelOptions): string {
  return options.name ?? `${options.type} (${options.urlEnv ?? ('channel' in options ? options.channel : '')})`;
}
