import { access, constants } from 'node:fs/promises';
import { checkRedis } from '../../../jobs/runtime.js';
import { channelName } from '../../channels/descriptor.js';
import { openChannel } from '../../channels/registry.js';
import type { Config } from '../../config/config.js';
import type { Checkup } from '../../model/checkup.js';
import { readSecret } from '../../services/secrets.js';
import type { Services } from '../../sync/project.js';
import { examine } from './examine.js';

export async function checkChannels({ channels }: Config, { env, context }: Services): Promise<Checkup[]> {
  if (channels.length === 0) {
    const message = 'None is named, so no digest is sent. Add one, as in { type: slack, urlEnv: SLACK_WEBHOOK_URL }.';
    return [{ subject: 'channels', verdict: 'warning', message }];
  }
  const checks = channels.map((options) =>
    examine(`channel ${channelName(options)}`, () => openChannel(options, env, context).checkUp()),
  );
  return (await Promise.all(checks)).flat();
}

async function checkStateFolder({ stateDir, root }: Config): Promise<Checkup[]> {
  const subject = 'ledger';
  try {
    await access(stateDir, constants.W_OK).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? access(root, constants.W_OK) : Promise.reject(error),
    );
    return [{ subject, verdict: 'ok', message: `REDIS_URL is not set, so it is kept in ${stateDir}.` }];
  } catch {
    return [
      { subject, verdict: 'failed', message: `${stateDir} cannot be written. Make it writable, or set REDIS_URL.` },
    ];
  }
}

/** A request would tell the monitor that a run has finished, so none is made. */
function checkHeartbeat({ runtime: { heartbeatUrlEnv: variable } }: Config, { env }: Services): Checkup[] {
  if (variable === undefined) return [];
  const isUrl = URL.canParse(readSecret(env, variable, 'the URL that the worker requests after each run'));
  const message = isUrl ? `${variable} holds a URL.` : `${variable} does not hold a URL. Set it to the whole address.`;
  return [{ subject: 'heartbeat', verdict: isUrl ? 'ok' : 'failed', message }];
}

export async function checkRuntime(config: Config, services: Services): Promise<Checkup[]> {
  const redis = await examine('Redis', () => checkRedis(services.env));
  return [
    ...(redis.length > 0 ? redis : await checkStateFolder(config)),
    ...(await examine('heartbeat', () => checkHeartbeat(config, services))),
  ];
}
