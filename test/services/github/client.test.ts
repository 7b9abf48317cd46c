import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { GitHubClient } from '../../../src/services/github/client.js';
import { credentialOf } from '../../../src/services/github/credential.js';
import { endpointsOf } from '../../../src/services/github/endpoints.js';
import { githubConnection } from '../../../src/services/github/options.js';
import { startSandbox } from '../../sandbox/index.js';
import { fakeClock, serviceContext } from '../../support/context.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

async function connect({ options = {}, env = { GITHUB_TOKEN: 'bot' }, github = {} } = {}) {
  const clock = fakeClock();
  const sandbox = await startSandbox({ clock, github });
  onTestFinished(sandbox.close);
  const outcomes = [];
  const context = { ...serviceContext(clock), countRequest: (_service, outcome) => outcomes.push(outcome) };
  const connection = githubConnection.parse({ apiUrl: `${sandbox.url}/github`, ...options });
  const another = () => new GitHubClient(connection, env, context);
  const client = another();
  const { repositoryId } = sandbox.github.state();
  const creation = (title) => ({ name: 'createIssue', input: { repositoryId, title }, select: 'issue { number }' });
  return {
    sandbox,
    clock,
    client,
    another,
    outcomes,
    ask: (who = client) => who.query('{ viewer { login } }', {}, z.object({ viewer: z.object({ login: z.string() }) })),
    create: (count = 1, who = client) => who.mutate(Array.from({ length: count }, (_, n) => creation(`Issue ${n}`))),
    issues: () => sandbox.github.state().issues.length,
  };
}

describe('a throttle', () => {
  it.each([
    ['RATE_LIMITED', { pointsPerHour: 1, primaryForm: 'RATE_LIMITED' }, HOUR],
    ['RATE_LIMIT', { pointsPerHour: 1, primaryForm: 'RATE_LIMIT' }, HOUR],
    ['a secondary 403', { pointsPerMinute: 5, secondaryForm: 'secondary-403' }, MINUTE],
    ['a secondary 429', { pointsPerMinute: 5, secondaryForm: 'secondary-429' }, MINUTE],
    ['a secondary 200', { pointsPerMinute: 5, secondaryForm: 'secondary-200' }, MINUTE],
    ['"submitted too quickly"', { createsPerMinute: 1, creationForm: 'too-quickly' }, MINUTE],
  ])('in the form of %s holds every client of the credential until it lifts', async (_, rateLimits, waitMs) => {
    const { sandbox, clock, create, ask, another, outcomes, issues } = await connect({ github: { rateLimits } });
    // Another program spends the budget, so that the client has no warning.
    const query = `mutation { createIssue(input: { repositoryId: "${sandbox.github.state().repositoryId}", title: "x" }) { clientMutationId } }`;
    const headers = { authorization: 'Bearer bot' };
    await fetch(`${sandbox.url}/github/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) });

    const [{ error }] = await create();
    expect(error).toMatchObject({ kind: 'throttled', retryAt: clock.now() + waitMs, mayHaveLanded: false });
    await expect(ask(another())).rejects.toMatchObject({ kind: 'throttled', retryAt: error.retryAt });
    await clock.sleep(waitMs);
    await create();
    expect(outcomes).toEqual(['throttled', 'ok']);
    expect(issues()).toBe(2);
  });

  it('of REST is known by its headers', async () => {
    const { sandbox, clock, client } = await connect();
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String((clock.now() + HOUR) / 1000) };
    sandbox.fail('github', { status: 403, body: { message: 'Forbidden' }, headers });
    const listing = client.rest('GET /repos/acme/shop/milestones', {}, z.unknown());
    await expect(listing).rejects.toMatchObject({ kind: 'throttled', retryAt: clock.now() + HOUR });
  });

  it('is not provoked once an answer says that the budget is spent', async () => {
    const { ask, outcomes } = await connect({ github: { rateLimits: { pointsPerHour: 1 } } });
    await ask();
    await expect(ask()).rejects.toMatchObject({ kind: 'throttled' });
    expect(outcomes).toEqual(['ok']);
  });

  it('with no time to it doubles the wait, until a write goes through', async () => {
    const { sandbox, clock, create, ask } = await connect();
    const waits = [];
    for (const refused of [true, true, true, false, true]) {
      if (refused) sandbox.github.failField('createIssue', { message: 'was submitted too quickly' });
      await ask();
      const [{ error }] = await create();
      waits.push(error ? error.retryAt - clock.now() : 0);
      await clock.sleep(waits.at(-1));
    }
    expect(waits).toEqual([MINUTE, 2 * MINUTE, 4 * MINUTE, 0, MINUTE]);
  });

  it("never comes at the default pace, under GitHub's published limits", async () => {
    const { clock, create, outcomes, issues } = await connect({ github: { rateLimits: true } });
    while (issues() < 520) {
      const { error } = (await create(20)).at(-1);
      if (error) await clock.sleep(error.retryAt - clock.now());
    }
    expect(new Set(outcomes)).toEqual(new Set(['ok']));
  });
});

const SERVER_ERROR = { errors: [{ message: 'Something went wrong while executing your query.' }] };
const LOST = [
  ['a 502', { status: 502, body: '<html>Bad Gateway</html>' }],
  ['a dropped connection', { drop: true }],
  ['half a body', { truncate: true }],
  ['"Something went wrong"', { status: 200, body: SERVER_ERROR }],
  ['an empty answer', { status: 200, body: { data: null } }],
  ["a proxy's login page", { status: 200, body: '<html>Sign in</html>' }],
];

describe('a read', () => {
  it.each(LOST)('is tried again after %s', async (_, fault) => {
    const { sandbox, ask } = await connect();
    sandbox.fail('viewer', { ...fault, times: 2 });
    expect(await ask()).toEqual({ viewer: { login: 'bot' } });
  });

  it('is given up after three attempts', async () => {
    const { sandbox, ask, outcomes } = await connect();
    sandbox.fail('viewer', { status: 503, body: '<html>Down</html>', times: Infinity });
    await expect(ask()).rejects.toMatchObject({ kind: 'transient', message: 'GitHub answered: HTTP 503.' });
    expect(outcomes).toEqual(['failed', 'failed', 'failed']);
  });

  it('is not tried again with a bad token, which the error names and does not quote', async () => {
    const { ask, outcomes } = await connect({ options: { tokenEnv: 'PAT' }, env: { PAT: 'ghs_secret' } });
    const error = await ask().catch((thrown) => thrown);
    expect(error).toMatchObject({ kind: 'auth', message: expect.stringContaining('the token in PAT') });
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain('ghs_secret');
    expect(outcomes).toHaveLength(1);
  });
});

describe('a write', () => {
  it.each(LOST)('is sent once, and may have landed, after %s', async (_, fault) => {
    const { sandbox, create, issues } = await connect();
    sandbox.fail('createIssue', { ...fault, when: 'after' });
    expect(await create()).toMatchObject([{ data: null, error: { mayHaveLanded: true } }]);
    expect(issues()).toBe(1);
  });

  it('that is never answered times out after 30 seconds', async () => {
    const { sandbox, create } = await connect();
    const timer = new AbortController();
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(timer.signal);
    onTestFinished(() => timeout.mockRestore());
    sandbox.before('createIssue', () => void setImmediate(() => timer.abort(new DOMException('Late', 'TimeoutError'))));
    sandbox.fail('createIssue', { hang: true });
    expect(await create()).toMatchObject([{ error: { kind: 'transient', mayHaveLanded: true } }]);
    expect(timeout.mock.calls).toEqual([[30_000]]);
  });

  it('is answered alias by alias', async () => {
    const { sandbox, create } = await connect();
    sandbox.github.failField('createIssue', { skip: 1 });
    const results = await create(3);
    expect(results.map(({ data, error }) => data?.issue.number ?? error.kind)).toEqual([1, 'permanent', 2]);
  });

  it('that runs out of resources may have landed', async () => {
    const { create } = await connect({ github: { maxAliases: 1 } });
    expect((await create(2)).map(({ error }) => error?.mayHaveLanded)).toEqual([undefined, true]);
  });

  it('stops at the first request that fails as a whole', async () => {
    const { sandbox, create, issues } = await connect();
    sandbox.fail('createIssue', { skip: 1 });
    expect((await create(12)).filter(({ error }) => error)).toHaveLength(7);
    expect([sandbox.requests.length, issues()]).toEqual([2, 5]);
  });

  it('waits for the one before it, across clients', async () => {
    const { sandbox, create, another } = await connect({ options: { writesPerMinute: 1e6 } });
    const events = [];
    const slowly = async () => {
      events.push('start');
      await new Promise((resolve) => setTimeout(resolve, 20));
    };
    sandbox.before('createIssue', slowly, { times: 2 });
    sandbox.after('createIssue', () => events.push('end'), { times: 2 });
    await Promise.all([create(), create(1, another())]);
    expect(events).toEqual(['start', 'end', 'start', 'end']);
  });

  it('that replaces what it read does its waiting before the read', async () => {
    const { clock, client, create } = await connect();
    await create(5);
    const start = clock.now();
    let readAt;
    await client.mutateFresh(1, async () => {
      readAt = clock.now();
      return [];
    });
    expect([readAt - start, clock.now() - start]).toEqual([5000, 5000]);
  });
});

describe('an app', () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });

  async function install(app = {}, key = pem) {
    const options = { app: { id: 7, installationId: 70, ...app } };
    const connected = await connect({ options, env: { GITHUB_APP_PRIVATE_KEY: key } });
    const { sandbox } = connected;
    sandbox.github.installApp({ appId: 7, installationId: 70, key: privateKey });
    const exchanges = () => sandbox.requests.filter(({ operation }) => operation.endsWith('/access_tokens')).length;
    return { ...connected, exchanges };
  }

  it('shares one token among its clients, and renews it before it expires', async () => {
    const { clock, ask, another, exchanges, outcomes } = await install();
    await Promise.all([ask(), ask(another())]);
    expect(exchanges()).toBe(1);
    for (let step = 0; step < 18; step++) {
      await clock.sleep(10 * MINUTE);
      await ask();
    }
    expect(exchanges()).toBe(4);
    expect(outcomes).not.toContain('failed');
  });

  it('replaces a token that was revoked early, and writes once', async () => {
    const { sandbox, ask, create, issues } = await install();
    await ask();
    for (const token of sandbox.github.world.tokens.keys()) sandbox.github.revokeToken(token);
    expect(await create()).toMatchObject([{ error: null }]);
    expect(issues()).toBe(1);
  });

  it('recovers from a failed exchange, and takes a key with escaped line ends', async () => {
    const { sandbox, ask } = await install({}, pem.replaceAll('\n', '\\n'));
    sandbox.fail('POST /app/installations/70/access_tokens');
    expect(await ask()).toEqual({ viewer: { login: 'debtsync[bot]' } });
  });

  it.each([
    [{ installationId: 71 }, 'GitHub App 7 has no installation 71. Check app.installationId.'],
    [{ id: 8 }, 'GitHub refused GitHub App 8'],
  ])('with %j is refused in plain words', async (app, message) => {
    const { ask } = await install(app);
    await expect(ask()).rejects.toMatchObject({ kind: 'auth', message: expect.stringContaining(message) });
  });
});

it.each([
  [{}, {}, /GITHUB_TOKEN is not set/],
  [{}, { GITHUB_TOKEN: 'Bearer abc' }, /^GITHUB_TOKEN holds spaces/],
  [{ app: { id: 1, installationId: 1 } }, { GITHUB_APP_PRIVATE_KEY: 'key.pem' }, /does not hold a private key/],
])('takes the options %j with the environment %j for bad input', (options, env, message) => {
  const attempt = () => credentialOf(githubConnection.parse(options), env);
  expect(attempt).toThrow(expect.objectContaining({ name: 'InputError', message: expect.stringMatching(message) }));
});

it.each([
  ['https://api.github.com', 'https://api.github.com', 'https://api.github.com', 'https://github.com'],
  ['https://github.com/', 'https://api.github.com', 'https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com/graphql', 'https://api.acme.ghe.com', 'https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://git.corp', 'https://git.corp/api', 'https://git.corp/api/v3', 'https://git.corp'],
  ['https://git.corp/api/v3/', 'https://git.corp/api', 'https://git.corp/api/v3', 'https://git.corp'],
  ['https://git.corp/api/graphql', 'https://git.corp/api', 'https://git.corp/api/v3', 'https://git.corp'],
])('works out the endpoints from %s', (apiUrl, graphql, rest, web) => {
  expect(endpointsOf(apiUrl)).toEqual({ graphql, rest, web });
});
