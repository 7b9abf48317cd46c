import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, runCli } from '../support/cli.js';

const debtsync = (...args) => runCli(args, { cwd: ROOT });

it('the overview names every command, and reads the same however it is asked for', async () => {
  const [flag, command, nothing] = await Promise.all([debtsync('--help'), debtsync('help'), debtsync()]);
  for (const file of readdirSync(join(ROOT, 'src/cli/commands'))) {
    expect(flag.stdout).toContain(`\n  ${file.replace('.ts', '')} `);
  }
  expect(flag).toMatchObject({ code: 0, stderr: '' });
  expect(command).toEqual(flag);
  expect(nothing).toEqual({ code: 2, stdout: '', stderr: flag.stdout });
});

it("a command's help gives its options", async () => {
  const { code, stdout } = await debtsync('scan', '--help');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Usage: debtsync scan \[options\] \[paths\.\.\.\][^]*--explain/);
});

it.each([
  [['sync', '--dry-run'], '"debtsync plan --digest" shows what sync would do'],
  [['scan', '--base=main'], 'It is an option of check.'],
  [['plan', '--digets'], 'Did you mean --digest?'],
  [['plan', '--verbose'], '"debtsync plan --help" lists the options'],
])('%j is refused with a way forward', async (args, hint) => {
  expect(await debtsync(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(hint) });
});
