import { z } from 'zod';
import type { Channel } from '../model/digest.js';
import { PRIORITIES } from '../model/item.js';
import type { Environment, ServiceContext } from '../model/service.js';

export const variableName = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    'must be the name of an environment variable, such as CHAT_WEBHOOK_URL, not the secret itself.',
  );

export const urlEnv = variableName.describe('The environment variable that holds the webhook URL.');

export const everyChannel = {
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

/** What the options of every channel have in common. */
export interface CommonChannelOptions extends z.infer<z.ZodObject<typeof everyChannel>> {
  type: string;
  urlEnv?: string | undefined;
  channel?: string | undefined;
}

/** All that the rest of the program knows of one kind of channel. */
export interface ChannelDescriptor<Options> {
  /** The value of `type`, and the key under which `people` gives an account. */
  type: string;
  /** Describes that key, for a channel that can mention people. */
  account?: string;
  options: z.ZodType<Options>;
  /** Sends nothing. Throws an `InputError` when a secret is missing or malformed. */
  open(options: Options, env: Environment, context: ServiceContext): Channel;
}

/** What messages call the channel, and the key of what it has been told. It holds no secret. */
export const channelName = ({ name, type, urlEnv, channel }: CommonChannelOptions): string =>
  name ?? `${type} (${urlEnv ?? channel ?? ''})`;
