import { textReply } from '../reply.js';
import { SlidingWindow } from '../sliding-window.js';
import { discord } from './discord.js';
import { slackApi, slackWebhook } from './slack.js';
import { teams } from './teams.js';

const webhook = {
  gone: () => textReply('Gone', 410),
  refuse: ({ json }) => (json === undefined ? textReply('The body is not JSON.', 400) : null),
  accept: () => textReply('', 204),
};

const ENDPOINTS = { slack: slackWebhook, discord, teams, webhook };

export function createChat({ clock, rateLimits = false }) {
  const windows = new Map();

  function throttle(endpoint, address) {
    if (!chat.rateLimits || !endpoint.rate) return null;
    if (!windows.has(address)) windows.set(address, new SlidingWindow(...endpoint.rate));
    const wait = windows.get(address).wait(clock.now());
    if (wait > 0) return endpoint.throttled(wait);
    windows.get(address).spend(clock.now());
    return null;
  }

  function handle(call) {
    const path = call.url.pathname;
    const endpoint = path.startsWith('/slack/api/') ? slackApi : ENDPOINTS[call.service];
    const token = call.headers.get('authorization')?.replace(/^Bearer /i, '');
    if (chat.revoked.has(path) || chat.revoked.has(token)) return endpoint.gone();
    const description = endpoint.describe?.(call);
    if (description) return description;
    if (call.method !== 'POST') return textReply('Method Not Allowed', 405);
    const refusal = endpoint.refuse(call, chat) ?? throttle(endpoint, `${path} ${call.json?.channel}`);
    if (refusal) return refusal;
    const headers = Object.fromEntries(call.headers);
    chat.messages.push({ channel: call.service, body: call.json, path, text: call.text, headers });
    return endpoint.accept(call, chat.messages.length);
  }

  const chat = {
    handle,
    rateLimits,
    messages: [],
    /** Webhook paths and bot tokens that no longer work. */
    revoked: new Set(),
    /** The channels that Slack's bot may post to; null for any. */
    slackChannels: null,
    /** The paths of Discord webhooks that belong to a forum. */
    discordForums: new Set(),
    state: () => chat.messages.map(({ channel, body }) => ({ channel, body })),
  };
  return chat;
}
