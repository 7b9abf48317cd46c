import type { Channel } from '../model/digest.js';
import type { Environment, ServiceContext } from '../model/service.js';
import { openDiscord } from './discord/channel.js';
import type { ChannelOptions } from './options.js';
import { openSlack } from './slack/channel.js';
import { openTeams } from './teams/channel.js';
import { openWebhook } from './webhook/channel.js';

/** Sends nothing. Throws an `InputError` when a secret is missing or malformed. */
export function openChannel(options: ChannelOptions, env: Environment, context: ServiceContext): Channel {
  switch (options.type) {
    case 'slack':
      return openSlack(options, env, context);
    case 'discord':
      return openDiscord(options, env, context);
    case 'teams':
      return openTeams(options, env, context);
    case 'webhook':
      return openWebhook(options, env, context);
  }
}
