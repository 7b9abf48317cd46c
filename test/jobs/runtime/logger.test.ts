import { describe, expect, it } from 'vitest';
import { createLogger } from '../../../jobs/ops/logger.js';

describe('the log', () => {
  it("leaves out every secret that the configuration names, whole or in part, even from a library's error", () => {
    const config = { channels: [{ urlEnv: 'HOOK' }], entries: [{ github: { app: { privateKeyEnv: 'KEY' } } }] };
    const env = {
      HOOK: 'https://hooks.example/services/T1/hunter2',
      KEY: '-----BEGIN KEY-----\nhunter2"hunter2\n-----END KEY-----',
      REDIS_URL: 'redis://:hunter2%40home@127.0.0.1',
    };
    const lines = [];
    const logger = createLogger(config, env, { write: (line) => lines.push(line) });
    const err = Object.assign(new Error(`POST ${env.HOOK} failed`), { headers: { authorization: 'hunter2' } });
    logger.error({ err, key: env.KEY, line: 'hunter2"hunter2' }, 'Cannot POST /services/T1/hunter2 as hunter2@home');
    logger.debug({}, 'Not at this level.');

    expect(lines.join()).not.toContain('hunter2');
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { level: 'error', msg: 'Cannot POST [secret] as [secret]', err: expect.stringContaining('POST [secret] failed') },
    ]);
  });

  it('refuses a level that it does not know', () => {
    expect(() => createLogger({}, { LOG_LEVEL: 'loud' })).toThrow('LOG_LEVEL must be one of debug, info, warn, error.');
  });
});
