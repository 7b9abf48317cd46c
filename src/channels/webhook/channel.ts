import { createHmac } from 'node:crypto';
import { z } from 'zod';
import type { Channel } from '../../model/digest.js';
import type { Environment, ServiceContext } from '../../model/service.js';
import { readSecret } from '../../services/secrets.js';
import { untested, webhookAddress } from '../address.js';
import { type ChannelDescriptor, everyChannel, urlEnv, variableName } from '../descriptor.js';
import { Endpoint } from '../endpoint.js';
import { webhookBody } from './message.js';

const webhookOptions = z.strictObject({
  type: z.literal('webhook').describe('Any HTTP endpoint, which is sent the digest as JSON.'),
  urlEnv,
  secretEnv: variableName
    .optional()
    .describe('The environment variable that holds the key with which requests are signed.'),
  ...everyChannel,
});
type WebhookOptions = z.infer<typeof webhookOptions>;

/** The time is signed with the body, so that a receiver can refuse a request that is replayed later. */
function signature(key: string, body: string, now: number): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const digest = createHmac('sha256', key).update(`${timestamp}.${body}`).digest('hex');
  return { 'x-debtsync-timestamp': timestamp, 'x-debtsync-signature': `sha256=${digest}` };
}

function openWebhook(options: WebhookOptions, env: Environment, context: ServiceContext): Channel {
  const address = webhookAddress(env, options.urlEnv, 'the URL that digests are posted to');
  const key = options.secretEnv && readSecret(env, options.secretEnv, 'the key with which requests are signed');
  const endpoint = new Endpoint(options, address, { rate: { limit: 5, windowMs: 1000 }, dropsRepeats: true }, context);
  return {
    async send(digest, id) {
      const body = webhookBody(digest, id);
      await endpoint.post(body, () => ({ 'x-debtsync-id': id, ...(key && signature(key, body, context.clock.now())) }));
    },
    checkUp: async () => untested(options, address),
  };
}

export const webhook = {
  type: 'webhook',
  options: webhookOptions,
  open: openWebhook,
} satisfies ChannelDescriptor<WebhookOptions>;
