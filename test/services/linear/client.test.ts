import { describe, expect, vi } from 'vitest';
import { z } from 'zod';
import { LinearApi } from '../../../src/services/linear/client.js';
import { linearConnection } from '../../../src/services/linear/options.js';
import { it } from '../../trackers/linear/it.js';
import { titled } from '../../trackers/linear/workbench.js';

const VIEWER = {
  document: 'query Viewer { viewer { name } }',
  answer: z.object({ viewer: z.object({ name: z.string() }) }),
};

function asker({ sandbox, context }, key = 'bot') {
  const connection = linearConnection.parse({ apiUrl: `${sandbox.url}/linear/graphql` });
  const api = new LinearApi(connection, { LINEAR_API_KEY: key }, context);
  return () => api.query(VIEWER, {});
}

const refusing = (status, extensions, message = 'No') => ({ status, body: { errors: [{ message, extensions }] } });
const THROTTLED = refusing(400, { code: 'RATELIMITED' });

describe('a failure', () => {
  it.for([
    ['auth', 1, refusing(401, { code: 'AUTHENTICATION_ERROR' })],
    ['auth', 1, refusing(200, { type: 'forbidden' })],
    ['not-found', 1, refusing(200, { code: 'INPUT_ERROR' }, 'Entity not found: Issue')],
    ['permanent', 1, refusing(400, { code: 'INPUT_ERROR', type: 'invalid input' }, 'Query too complex')],
    ['permanent', 1, { status: 404, body: '<html>Not here</html>' }],
    ['throttled', 1, THROTTLED],
    ['throttled', 1, refusing(200, { type: 'ratelimited' })],
    ['throttled', 1, { status: 429, body: 'Slow down' }],
    ['transient', 3, refusing(200, { type: 'lock timeout' })],
    ['transient', 3, refusing(200, { code: 'INTERNAL_SERVER_ERROR' })],
    ['transient', 3, { status: 503, body: '<html>Down</html>' }],
    ['transient', 3, { status: 200, body: '<html>Sign in to the proxy</html>' }],
    ['transient', 3, { status: 200, body: { data: { viewer: {} } } }],
    ['transient', 3, { status: 200, body: { errors: 'broken' } }],
    ['transient', 3, { drop: true }],
    ['transient', 3, { truncate: true }],
  ])('is %s after %i tries: %j', async ([kind, tries, fault], { bench, sandbox }) => {
    sandbox.fail('linear', { ...fault, times: 9 });
    const error = await asker(bench)().catch((thrown) => thrown);
    expect([error.name, error.kind, sandbox.requests.length]).toEqual(['ServiceError', kind, tries]);
    expect(error.message).not.toContain('<html>');
  });

  it('follows a time-out, and a read is then tried again', async ({ bench, sandbox }) => {
    const expiry = new AbortController();
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(expiry.signal);
    sandbox.fail('linear', { hang: true });
    sandbox.before('linear', () => expiry.abort(new DOMException('timed out', 'TimeoutError')));
    expect(await asker(bench)()).toEqual({ viewer: { name: 'bot' } });
    expect(timeout.mock.calls).toEqual([[60_000], [60_000]]);
    timeout.mockRestore();
  });

  it('never repeats the key, even when the answer does', async ({ bench, sandbox }) => {
    const key = 'lin_api_madeUpForThisTest';
    sandbox.fail('linear', refusing(401, {}, `${'x'.repeat(280)} ${key} is wrong`));
    await expect(asker(bench, key)()).rejects.toThrow(/LINEAR_API_KEY: x+ \*\*\* is wrong/);
  });

  it('is counted as what it was', async ({ bench, sandbox, context }) => {
    const counted = vi.spyOn(context, 'countRequest');
    sandbox.fail('linear', { status: 502 });
    await asker(bench)();
    sandbox.fail('linear', THROTTLED);
    await expect(asker(bench)()).rejects.toThrow('rate limit');
    expect(counted.mock.calls.map(([, outcome]) => outcome)).toEqual(['failed', 'ok', 'throttled']);
  });
});

describe('the key', () => {
  it.for([
    ['lin_api_1', 'lin_api_1'],
    ['Bearer lin_api_1', 'lin_api_1'],
    ['lin_oauth_1', 'Bearer lin_oauth_1'],
    ['Bearer 0a1b', 'Bearer 0a1b'],
  ])('%s is sent as %s', async ([key, header], { bench, linear }) => {
    const fetch = vi.spyOn(linear, 'fetch');
    await asker(bench, key)();
    expect(fetch.mock.calls[0][0].headers.get('authorization')).toBe(header);
  });
});

describe('rate limits', () => {
  it.for([
    [60_000, () => ({})],
    [90_000, () => ({ 'retry-after': '90' })],
    [360_000, () => ({ 'x-ratelimit-requests-limit': '10', 'x-ratelimit-requests-remaining': '0' })],
    [
      200_000,
      (now) => ({
        'x-ratelimit-endpoint-requests-remaining': '0',
        'x-ratelimit-endpoint-requests-reset': `${now + 200_000}`,
      }),
    ],
  ])(
    'hold every user of the key for the %i ms that a refusal implies',
    async ([wait, headers], { bench, sandbox, clock }) => {
      const retryAt = clock.now() + wait;
      sandbox.fail('linear', { ...THROTTLED, headers: headers(clock.now()) });
      await expect(asker(bench)()).rejects.toMatchObject({ kind: 'throttled', retryAt });
      await expect(asker(bench)()).rejects.toMatchObject({ kind: 'throttled', retryAt });
      expect(sandbox.requests).toHaveLength(1);
      await clock.sleep(wait);
      expect(await asker(bench)()).toEqual({ viewer: { name: 'bot' } });
    },
  );

  it('are waited out without a refusal once Linear says that the budget is spent', async ({
    bench,
    sandbox,
    linear,
    clock,
  }) => {
    linear.limit({ requests: 200 });
    const [ask, start] = [asker(bench), clock.now()];
    for (let count = 0; count < 210; count++) await ask();
    expect(sandbox.requests.filter(({ refused }) => refused)).toEqual([]);
    expect(clock.now() - start).toBe(10 * 18_000);
  });

  it('let a listing go on through the refill of points', async ({ shop, linear, clock }) => {
    await shop.create(titled(1));
    const { fetch } = linear;
    linear.fetch = async (request) => {
      const response = await fetch(request);
      response.headers.set('x-ratelimit-complexity-limit', '2000000');
      response.headers.set('x-ratelimit-complexity-remaining', '0');
      return response;
    };
    const start = clock.now();
    expect(await shop.open().listOurs()).toHaveLength(1);
    expect(clock.now() - start).toBe(14_400);
  });

  it('leave a create half-made at worst, and the retry finishes it', async ({ shop, sandbox, clock, titles }) => {
    sandbox.fail('attachmentCreate', THROTTLED);
    const [{ issue, error }] = await shop.create(titled(1));
    expect([issue.ref, error.kind]).toEqual(['ENG-1', 'throttled']);
    await clock.sleep(error.retryAt - clock.now());
    expect(await shop.create(titled(1))).toMatchObject([{ issue: { listed: true }, error: null }]);
    expect(titles()).toHaveLength(1);
  });

  it('include the configured ones', async ({ project, clock, titles }) => {
    const [shop, start] = [project({ writesPerMinute: 12, createsPerHour: 4 }), clock.now()];
    expect(shop.open().batchSize).toBe(4);
    await shop.create(titled(2, 'First'));
    await shop.create(titled(2, 'Second'));
    expect(clock.now() - start).toBe(5000);
    await expect(shop.create(titled(1, 'Third'))).rejects.toMatchObject({
      kind: 'throttled',
      retryAt: start + 3_600_000,
    });
    expect(titles()).toHaveLength(4);
  });
});
