import { z } from 'zod';
import { jsonReply, textReply } from '../reply.js';

/** The cap is 28 KB after Teams has expanded the card, which a request of this size has been seen to exceed. */
const MAX_REQUEST_BYTES = 24_000;

const card = z.object({
  type: z.literal('AdaptiveCard'),
  version: z.string().regex(/^1\.[0-4]$/),
  body: z.array(z.object({ type: z.string() })).min(1),
});

const envelope = z.object({
  type: z.literal('message'),
  attachments: z
    .array(z.object({ contentType: z.literal('application/vnd.microsoft.card.adaptive'), content: card }))
    .min(1),
});

const failure = (status, code, message) => jsonReply({ error: { code, message } }, status);

export const teams = {
  rate: [4, 1000],
  throttled: () => failure(429, 'TooManyRequests', 'The workflow is being throttled.'),
  gone: () => failure(404, 'WorkflowNotFound', 'The workflow could not be found.'),
  refuse({ json, text }) {
    const { error } = envelope.safeParse(json);
    if (error) return failure(400, 'InvalidRequestContent', z.prettifyError(error));
    // A real flow answers 202 and then drops the card. A refusal is easier to notice.
    if (Buffer.byteLength(text) > MAX_REQUEST_BYTES) return failure(413, 'RequestEntityTooLarge', 'Card too large.');
    return null;
  },
  accept: () => textReply('', 202),
};
