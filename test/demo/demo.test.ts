import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT } from '../support/cli.js';

it("the demo shows the first sync, a person's edit kept as drift, and the digest", async () => {
  const options = { cwd: ROOT, env: { PATH: process.env.PATH } };
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--import=tsx', 'test/demo/main.ts'],
    options,
  );
  const [, , firstNight, nextNight, digest] = stdout.split(/^\d\. /m);

  expect(stderr).toBe('');
  expect(firstNight).toContain('4 created');
  expect(nextNight).toMatch(/closed +#4 +Remove the legacy mailer/);
  expect(nextNight).toMatch(/drift +"Retry failed payment webhooks" is open in the document, but #2 is closed/);
  expect(nextNight).toMatch(/#2 +closed +Retry failed payment webhooks/);
  expect(digest).toMatch(/Index orders by customer — 1 day late · @sam/);
  expect(digest).toMatch(/Drift.*\n.*Retry failed payment webhooks/);
});
