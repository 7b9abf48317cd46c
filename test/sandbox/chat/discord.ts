import { z } from 'zod';
import { jsonReply, textReply } from '../reply.js';

const upTo = (max) => z.string().max(max);

const embed = z.object({
  title: upTo(256).optional(),
  description: upTo(4096).optional(),
  url: z.url().optional(),
  color: z.int().min(0).max(0xffffff).optional(),
  fields: z
    .array(z.object({ name: upTo(256).min(1), value: upTo(1024).min(1) }))
    .max(25)
    .default([]),
  footer: z.object({ text: upTo(2048) }).optional(),
  author: z.object({ name: upTo(256) }).optional(),
});

const textOf = ({ title, description, fields, footer, author }) =>
  [title, description, footer?.text, author?.name, ...fields.flatMap(({ name, value }) => [name, value])].join('');

const message = z.object({
  content: upTo(2000).optional(),
  embeds: z
    .array(embed)
    .max(10)
    .refine((embeds) => embeds.map(textOf).join('').length <= 6000, 'Embed size exceeds maximum size of 6000')
    .optional(),
  allowed_mentions: z
    .object({
      parse: z.array(z.enum(['roles', 'users', 'everyone'])).optional(),
      users: z.array(z.string().regex(/^\d+$/)).max(100).optional(),
      roles: z.array(z.string().regex(/^\d+$/)).max(100).optional(),
    })
    .optional(),
});

export const discord = {
  rate: [5, 2000],
  throttled: (waitMs) =>
    jsonReply({ message: 'You are being rate limited.', retry_after: waitMs / 1000, global: false }, 429, {
      'retry-after': String(Math.ceil(waitMs / 1000)),
    }),
  gone: () => jsonReply({ message: 'Unknown Webhook', code: 10015 }, 404),
  describe: ({ method }) => method === 'GET' && jsonReply({ id: '1', type: 1, name: 'debtsync', channel_id: '2' }),
  refuse({ json, url }, { discordForums }) {
    if (Buffer.byteLength(JSON.stringify(json?.embeds ?? [])) > 9500)
      return jsonReply({ message: '500: Internal Server Error', code: 0 }, 500);
    if (discordForums.has(url.pathname) && !url.searchParams.has('thread_id') && !json?.thread_name) {
      return jsonReply(
        { message: 'Webhooks posted to forum channels must have a thread_name or thread_id', code: 220001 },
        400,
      );
    }
    const { error, data } = message.safeParse(json);
    if (error) return jsonReply({ message: 'Invalid Form Body', code: 50035, errors: z.treeifyError(error) }, 400);
    if (data.content || data.embeds?.length) return null;
    return jsonReply({ message: 'Cannot send an empty message', code: 50006 }, 400);
  },
  accept: ({ url, json }, count) =>
    url.searchParams.get('wait') === 'true' ? jsonReply({ ...json, id: String(count) }) : textReply('', 204),
};
