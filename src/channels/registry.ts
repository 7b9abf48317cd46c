import { z } from 'zod';
import type { Channel } from '../model/digest.js';
import type { Environment, ServiceContext } from '../model/service.js';
import type { ChannelDescriptor } from './descriptor.js';
import { discord } from './discord/channel.js';
import { slack } from './slack/channel.js';
import { teams } from './teams/channel.js';
import { webhook } from './webhook/channel.js';

export const CHANNELS = [slack, discord, teams, webhook] as const;

const [first, ...others] = CHANNELS;

export const channelOptions = z.discriminatedUnion('type', [first.options, ...others.map(({ options }) => options)]);
export type ChannelOptions = z.infer<typeof channelOptions>;

/** Sends nothing. Throws an `InputError` when a secret is missing or malformed. */
export function openChannel(options: ChannelOptions, env: Environment, context: ServiceContext): Channel {
  const descriptor: ChannelDescriptor<ChannelOptions> = CHANNELS.find(({ type }) => type === options.type) ?? first;
  return descriptor.open(options, env, context);
}
