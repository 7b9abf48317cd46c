import { z } from 'zod';
import { jsonReply, textReply } from '../reply.js';

const MAX_BLOCK_TEXT = 13_200;

const plainText = (max) =>
  z.strictObject({ type: z.literal('plain_text'), text: z.string().min(1).max(max), emoji: z.boolean().optional() });
const mrkdwn = (max) =>
  z.strictObject({ type: z.literal('mrkdwn'), text: z.string().min(1).max(max), verbatim: z.boolean().optional() });
const text = (max) => z.union([plainText(max), mrkdwn(max)]);

const block = z.union([
  z.object({ type: z.literal('header'), text: plainText(150) }),
  z
    .object({ type: z.literal('section'), text: text(3000).optional(), fields: z.array(text(2000)).max(10).optional() })
    .refine((section) => section.text ?? section.fields?.length),
  z.object({ type: z.literal('context'), elements: z.array(text(3000)).min(1).max(10) }),
  z.object({ type: z.literal('markdown'), text: z.string().min(1).max(12_000) }),
  z.object({ type: z.enum(['actions', 'rich_text']), elements: z.array(z.object({})).min(1) }),
  z.object({ type: z.literal('divider') }),
]);

function textLength(node) {
  if (typeof node !== 'object' || node === null) return 0;
  const own = typeof node.text === 'string' ? node.text.length : 0;
  return Object.values(node).reduce((sum, child) => sum + textLength(child), own);
}

function messageError(message) {
  if (typeof message !== 'object' || message === null) return 'invalid_payload';
  if (!message.text && !message.blocks?.length) return 'no_text';
  // Slack cuts such a text instead. Either way its end is lost, and a refusal is easier to notice.
  if (message.text?.length > 40_000) return 'msg_too_long';
  if (!z.array(block).max(50).optional().safeParse(message.blocks).success) return 'invalid_blocks';
  return textLength(message.blocks) > MAX_BLOCK_TEXT ? 'msg_blocks_too_long' : null;
}

const retryAfter = (waitMs) => ({ 'retry-after': String(Math.ceil(waitMs / 1000)) });

export const slackWebhook = {
  rate: [1, 1000],
  throttled: (waitMs) => textReply('rate_limited', 429, retryAfter(waitMs)),
  gone: () => textReply('no_service', 404),
  refuse({ json }) {
    const error = messageError(json);
    return error && textReply(error, 400);
  },
  accept: () => textReply('ok'),
};

const failure = (error) => jsonReply({ ok: false, error });

/** The Web API answers 200 to failures too. */
export const slackApi = {
  rate: [1, 1000],
  throttled: (waitMs) => jsonReply({ ok: false, error: 'ratelimited' }, 429, retryAfter(waitMs)),
  gone: () => failure('invalid_auth'),
  describe({ path, headers }) {
    if (!/^Bearer \S/i.test(headers.get('authorization') ?? '')) return failure('not_authed');
    if (path === '/api/chat.postMessage') return null;
    if (path !== '/api/auth.test') return failure('unknown_method');
    const identity = { ok: true, team: 'Acme', user: 'debtsync', team_id: 'T0001', user_id: 'U0001', bot_id: 'B0001' };
    return jsonReply(identity, 200, { 'x-oauth-scopes': 'chat:write' });
  },
  refuse({ json }, { slackChannels }) {
    if (!json?.channel || slackChannels?.includes(json.channel) === false) return failure('channel_not_found');
    const error = messageError(json);
    return error && failure(error);
  },
  accept: ({ json }, count) => jsonReply({ ok: true, channel: json.channel, ts: `${count}.000100` }),
};
