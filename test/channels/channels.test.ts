import { createHmac } from 'node:crypto';
import { inspect } from 'node:util';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { channelOptions, openChannel } from '../../src/channels/registry.js';
import { runFinding } from '../../src/model/finding.js';
import { withReportLink } from '../../src/reports/digest/compose.js';
import { issue, late, nights, task } from '../reports/digest/nights.js';
import { startSandbox } from '../sandbox/index.js';
import { serve } from '../sandbox/server.js';
import { fakeClock, serviceContext } from '../support/context.js';

const SECRET = 'hush-0123456789';
const KINDS = ['slack', 'slack bot', 'discord', 'teams', 'webhook'];
const CHATS = KINDS.filter((kind) => kind !== 'webhook');
const webUrl = 'https://github.example/acme/shop/blob/main/';

let sandbox;
let clock;
let logs;
beforeEach(async () => {
  clock = fakeClock();
  logs = [];
  sandbox = await startSandbox({ clock });
});
afterEach(() => sandbox.close());

function open(kind, { base = sandbox.url, env = {}, ...options } = {}) {
  const [type, bot] = kind.split(' ');
  const where = bot ? { tokenEnv: 'TOKEN', channel: 'C1', apiUrl: `${base}/slack/api` } : { urlEnv: 'HOOK' };
  const log = (...line) => logs.push(line);
  const context = { ...serviceContext(clock), logger: { debug: log, info: log, warn: log, error: log } };
  const secrets = { HOOK: `${base}/${type}/${SECRET}`, TOKEN: SECRET, ...env };
  return openChannel(channelOptions.parse({ type, ...where, ...options }), secrets, context);
}

const digestOf = (projects, people = {}) => nights({}, people)(projects);
const small = await digestOf({ items: [late('A', { issue: issue(7), priority: 'P1' })], webUrl });
const everything = () => true;

async function sent(kind, digest, options = {}) {
  await open(kind, options).send(digest, 'digest-1');
  expect(sandbox.chat.messages).toHaveLength(1);
  return sandbox.chat.messages[0];
}

/** The error of a send that must fail, once it is known that no secret is in it or in the log. */
async function failure(kind, options = {}) {
  const error = await open(kind, options)
    .send(small, 'digest-1')
    .catch((thrown) => thrown);
  expect(error?.name).toBe('ServiceError');
  expect(inspect([error, logs], { depth: null })).not.toContain(SECRET);
  return error;
}

function kill() {
  for (const type of KINDS) sandbox.chat.revoked.add(`/${type}/${SECRET}`).add(SECRET);
}

const count = (length, make) => Array.from({ length }, (_, n) => make(n));
const thousand = await digestOf({ items: count(1000, (n) => late(`TD-${n}`, { issue: issue(n) })), webUrl });

/** Every section full, of the lines that grow most when they are escaped or encoded. */
async function worstDigest(filler) {
  const long = filler.repeat(600);
  const people = Object.fromEntries(
    count(400, (n) => [`@p${n}`, { slack: `U${n}0000000`, discord: `${n}`.padEnd(19, '1') }]),
  );
  const stated = (n) => ({
    title: `${n} ${long}`,
    path: `${filler.repeat(30)}.md`,
    revisitWhen: long,
    owners: count(6, (m) => `@p${(n + m * 50) % 400}`),
  });
  const items = (prefix, more) => count(200, (n) => task(`${prefix}${n}`, { ...stated(n), ...more }));
  const old = [
    ...items('L', { target: '2026-01-01' }),
    ...items('U', {}),
    ...items('K', { unknownDependencies: [long] }),
  ];
  const failing = (tag) => count(30, (n) => ({ name: `${tag}${n}${long}`, error: `${tag}${n} ${long}` }));
  const night = nights({}, people);
  await night([{ name: long, items: [...old, ...items('P', {}), ...items('D', {})] }, ...failing('a')]);
  const fresh = [...items('N', { target: '2026-01-01' }), ...items('S', { target: '2027-01-03' })];
  const findings = fresh.flatMap((item) => ['drift', 'same-title'].map((rule) => runFinding(rule, item, long)));
  const project = {
    name: long,
    items: [...old, ...fresh, ...items('P', { status: 'done' }), ...items('D', { status: 'dropped' })],
    findings,
    webUrl,
  };
  const mended = failing('a').map(({ name }) => ({ name, items: [task('A')] }));
  return night([{ ...project, pullRequestUrl: `${webUrl}pull/1` }, ...mended, ...failing('b')], { after: 7 });
}
const worst = await Promise.all(['&', '*', '負', '😀'].map(worstDigest));

describe.each(KINDS)('%s', (kind) => {
  it('says what is late and by how much, with links to the issue and the line', async () => {
    const { text } = await sent(kind, small);
    for (const part of ['A Task A', '24 days late', issue(7).url, `${webUrl}DEBT.md?plain=1#L3`]) {
      expect(text).toContain(part);
    }
  });

  it('links to the report', async () => {
    const { body } = await sent(kind, withReportLink(small, 'https://debt.example/report'));
    expect(JSON.stringify(body)).toContain('https://debt.example/report#project=shop');
  });

  it('fits 1,000 findings in one message, and counts the rest', async () => {
    const { text, body } = await sent(kind, thousand);
    const shown = text.match(/24 days late/g).length;
    const rest = kind === 'webhook' ? body.sections[0].omitted : Number(/…and (\d+) more/.exec(text)[1]);
    expect(shown).toBeGreaterThanOrEqual(20);
    expect(shown + rest).toBe(1000);
  });

  it('fits every section at its longest, and leaves none out', async () => {
    for (const digest of worst) {
      expect(digest.sections).toHaveLength(14);
      await open(kind).send(digest, 'digest-1');
      const { text } = sandbox.chat.messages.at(-1);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(100_000);
      for (const { heading } of digest.sections) expect(text).toContain(heading);
    }
  });

  it('waits as long as a 429 asks, and posts once', async () => {
    const start = clock.now();
    sandbox.fail(everything, { status: 429, headers: { 'retry-after': '30' } });
    await sent(kind, small);
    expect(clock.now() - start).toBe(30_000);
  });

  it('does not wait an hour', async () => {
    sandbox.fail(everything, { status: 429, headers: { 'retry-after': '3600' } });
    expect(await failure(kind)).toMatchObject({ kind: 'throttled', retryAt: clock.now() + 3_600_000 });
    expect(sandbox.requests).toHaveLength(1);
  });

  it('gives up on throttling that never ends', async () => {
    sandbox.fail(everything, { status: 429, times: 99 });
    expect(await failure(kind)).toMatchObject({ kind: 'throttled', mayHaveLanded: false });
    expect(sandbox.requests).toHaveLength(5);
  });

  it("keeps within the service's rate", async () => {
    sandbox.chat.rateLimits = true;
    const channel = open(kind);
    for (let n = 0; n < 12; n++) await channel.send(small, `digest-${n}`);
    expect(sandbox.chat.messages).toHaveLength(12);
    expect(sandbox.requests).toHaveLength(12);
  });

  it('tries again after a server error', async () => {
    sandbox.fail(everything, { status: 503, times: 2 });
    await sent(kind, small);
    expect(sandbox.requests).toHaveLength(3);
  });

  it('quotes nothing from an error page that repeats the secret', async () => {
    sandbox.fail(everything, { status: 500, body: `Cannot POST /${SECRET}`, times: 99 });
    expect((await failure(kind)).message).toContain('HTTP 500');
    expect(logs).toHaveLength(2);
  });

  it('names the variable of a dead channel, and asks only once', async () => {
    kill();
    expect(await failure(kind)).toMatchObject({
      message: expect.stringMatching(/Check that (HOOK|TOKEN) is right/),
      mayHaveLanded: false,
    });
    expect(sandbox.requests).toHaveLength(1);
  });

  it('knows that nothing was posted when nobody listens', async () => {
    const closed = await serve(() => new Response(), 0);
    await closed.close();
    const error = await failure(kind, { base: closed.url });
    expect(error).toMatchObject({ message: expect.stringContaining('ECONNREFUSED'), mayHaveLanded: false });
  });

  it('does not take a redirect for a delivery', async () => {
    sandbox.fail(everything, { status: 302, headers: { location: `${sandbox.url}/state` } });
    expect((await failure(kind)).message).toContain('HTTP 302');
  });

  it('times out', async () => {
    sandbox.fail(everything, { hang: true, times: 99 });
    expect((await failure(kind, { timeoutSeconds: 0.05 })).message).toContain('gave no answer in 0.05 s');
  });

  it.each([
    ['missing', '', /(HOOK|TOKEN) is not set/],
    ['malformed', `${SECRET} x`, /(HOOK|TOKEN) (does not hold|holds a space)/],
  ])('names a %s variable and not its value', (_, value, message) => {
    const opening = () => open(kind, { env: { HOOK: value, TOKEN: value } });
    expect(opening).toThrow(message);
    expect(opening).not.toThrow(SECRET);
  });

  it('is checked without posting', async () => {
    expect(await open(kind).checkUp()).toMatchObject([{ verdict: 'ok' }]);
    expect(sandbox.chat.messages).toEqual([]);
  });
});

describe.each(CHATS)('%s, which cannot tell a repeat', (kind) => {
  it.each([
    ['a lost reply', { drop: true }],
    ["a gateway's time-out", { status: 504 }],
  ])('is not posted to again after %s', async (_, fault) => {
    sandbox.fail(everything, { when: 'after', ...fault });
    expect((await failure(kind)).mayHaveLanded).toBe(true);
    expect(sandbox.chat.messages).toHaveLength(1);
  });
});

it.each(['slack bot', 'discord'])('the check of a dead %s fails', async (kind) => {
  kill();
  const checkups = await open(kind).checkUp();
  expect(checkups).toMatchObject([{ verdict: 'failed' }]);
  expect(JSON.stringify(checkups)).not.toContain(SECRET);
});

const people = {
  '@maria': { slack: 'U024BE7LH', discord: '1001' },
  '@platform': { slack: 'S0614TZR7', discord: '&2002' },
  '@li': { github: 'li' },
  '@odd': { slack: '!channel', discord: 'everyone' },
};
const owned = await digestOf({ items: [late('A', { owners: ['Maria', '@platform', '@li', '@odd'] })] }, people);
const titled = (title) => digestOf({ items: [late(null, { title })] });

describe('Slack', () => {
  const lineOf = async (digest) => (await sent('slack', digest)).body.blocks[1].text;

  it('mentions only owners with a Slack ID', async () => {
    expect((await lineOf(owned)).text).toContain('<@U024BE7LH>, <!subteam^S0614TZR7>, @li, @odd');
  });

  it.each([
    ['<!channel> and <@U024BE7LH>', '&lt;!channel&gt; and &lt;@U024BE7LH&gt;'],
    ['@everyone @here', '@everyone @here'],
    ['<https://example.com|Q&A>', '&lt;https://example.com|Q&amp;A&gt;'],
    ['*a* _b_ ~c~ `d`', '∗a∗ ˍbˍ ∼c∼ ˋdˋ'],
    ['user_id_map is 2 * n', 'user_id_map is 2 * n'],
    ['one\n> two', 'one &gt; two'],
  ])('keeps %j as text', async (title, shown) => {
    expect(await lineOf(await titled(title))).toMatchObject({
      text: expect.stringContaining(`• ${shown} —`),
      verbatim: true,
    });
  });

  it("posts to the bot's channel", async () => {
    const { body, headers } = await sent('slack bot', small);
    expect([body.channel, headers.authorization]).toEqual(['C1', `Bearer ${SECRET}`]);
  });

  it('sees the failure in a 200', async () => {
    sandbox.chat.slackChannels = ['C2'];
    expect((await failure('slack bot')).message).toContain('(channel_not_found). Check that the channel exists');
  });

  it('finds that a token cannot post', async () => {
    sandbox.fail(everything, { status: 200, body: { ok: true }, headers: { 'x-oauth-scopes': 'users:read' } });
    expect(await open('slack bot').checkUp()).toMatchObject([
      { verdict: 'failed', message: expect.stringContaining('chat:write') },
    ]);
  });
});

describe('Discord', () => {
  it('lets only owners with a Discord ID be pinged', async () => {
    const { body } = await sent('discord', owned);
    expect(body.allowed_mentions).toEqual({ parse: [], users: ['1001'], roles: ['2002'] });
    expect(body.content).toMatch(/\n<@1001> <@&2002>$/);
  });

  it.each([
    ['@everyone @here', '@\u2060everyone @\u2060here'],
    ['<@1001>', '\\<@1001\\>'],
    ['**a** ||b|| `c`', '\\*\\*a\\*\\* \\|\\|b\\|\\| \\`c\\`'],
    ['[a](https://example.com)', '\\[a\\](https\\://example.com)'],
  ])('keeps %j as text', async (title, shown) => {
    const { body } = await sent('discord', await titled(title));
    expect(body.embeds[0].description).toContain(`• ${shown} —`);
    expect(body.allowed_mentions).toEqual({ parse: [], users: [], roles: [] });
  });

  it('starts a post in a forum', async () => {
    await sent('discord', small);
    sandbox.chat.discordForums.add(sandbox.chat.messages[0].path);
    await open('discord').send(small, 'second');
    expect(sandbox.chat.messages[0].headers['user-agent']).toMatch(/^DiscordBot \(\S+, \S+\)$/);
    expect(sandbox.chat.messages.map(({ body }) => body.thread_name)).toEqual([
      undefined,
      `Debt digest ${small.today}`,
    ]);
  });

  it('takes the exact wait from the body of a 429', async () => {
    const start = clock.now();
    sandbox.fail(everything, { status: 429, body: { retry_after: 0.25 }, headers: { 'retry-after': '1' } });
    await sent('discord', small);
    expect(clock.now() - start).toBe(250);
  });
});

describe('Teams', () => {
  it('puts text only where Markdown and mentions are not read', async () => {
    const { body } = await sent('teams', await titled('**a** <at>Maria</at> {{DATE(2026-01-01T00:00:00Z)}}'));
    const card = body.attachments[0].content;
    expect(new Set(card.body.map(({ type }) => type))).toEqual(new Set(['RichTextBlock']));
    expect(card.msteams.entities).toBeUndefined();
    expect(card.body[3].inlines[0].text).toContain('• **a** <at>Maria</at> {\u2060{DATE');
  });
});

describe('the generic webhook', () => {
  const signed = { secretEnv: 'KEY', env: { KEY: 'signing-key' } };
  const signatureOf = ({ headers, text }) =>
    `sha256=${createHmac('sha256', 'signing-key').update(`${headers['x-debtsync-timestamp']}.${text}`).digest('hex')}`;

  it('gives each entry as data', async () => {
    const { body, headers } = await sent('webhook', small);
    expect(headers['x-debtsync-signature']).toBeUndefined();
    expect(body).toMatchObject({ version: 1, id: 'digest-1', today: '2026-12-25', headline: '1 overdue' });
    expect(body.sections).toMatchObject([{ kind: 'overdue', total: 1, omitted: 0 }]);
    expect(body.sections[0].entries).toEqual([
      {
        text: 'P1 A Task A — 24 days late · #7 · DEBT.md:3',
        projects: ['shop'],
        rule: 'overdue',
        item: {
          key: 'DEBT.md#A',
          title: 'Task A',
          priority: 'P1',
          owners: [],
          target: '2026-12-01',
          daysLate: 24,
          issueUrl: issue(7).url,
          documentUrl: `${webUrl}DEBT.md?plain=1#L3`,
        },
      },
    ]);
  });

  it('signs the time and the bytes that it sends', async () => {
    const message = await sent('webhook', await titled('負債 😀'), signed);
    expect(message.headers['x-debtsync-timestamp']).toBe(String(clock.now() / 1000));
    expect(message.headers['x-debtsync-signature']).toBe(signatureOf(message));
    expect(JSON.stringify(message)).not.toContain('signing-key');
  });

  it('repeats a request whose reply was lost, with the same id and a fresh signature', async () => {
    sandbox.fail(everything, { when: 'after', drop: true });
    await open('webhook', signed).send(small, 'digest-1');
    const [first, second] = sandbox.chat.messages;
    expect([first, second].map(({ headers }) => headers['x-debtsync-id'])).toEqual(['digest-1', 'digest-1']);
    expect(second.headers['x-debtsync-signature']).toBe(signatureOf(second));
    expect(signatureOf(second)).not.toBe(signatureOf(first));
  });

  it('never sends unsigned when the key is missing', () => {
    expect(() => open('webhook', { secretEnv: 'KEY' })).toThrow('KEY is not set');
  });

  it('sends a login in the URL as basic authentication', async () => {
    const { headers } = await sent('webhook', small, { base: sandbox.url.replace('//', '//me:p%40ss@') });
    expect(headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  });
});
