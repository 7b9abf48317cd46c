import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, ROOT } from '../support/cli.js';
import { SAFEGUARDS } from './safeguards.js';

const HISTORIES = '1000';
/** Arguments choose safeguards by a part of their name. */
const parts = process.argv.slice(2);
const chosen = SAFEGUARDS.filter(({ name }) => parts.length === 0 || parts.some((part) => name.includes(part)));

const copy = makeFolder();
for (const part of ['src', 'jobs', 'test', 'package.json'])
  cpSync(join(ROOT, part), join(copy.path, part), { recursive: true });
symlinkSync(join(ROOT, 'node_modules'), join(copy.path, 'node_modules'));

try {
  for (const { name, file, sound, broken, tracker = 'linear' } of chosen) {
    const source = readFileSync(join(copy.path, file), 'utf8');
    copy.write(file, source.replace(sound, broken));
    const flags = ['--tracker', tracker, '--histories', HISTORIES, '--no-shrink'];
    const { stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'test/simulation/main.ts', ...flags], {
      cwd: copy.path,
      encoding: 'utf8',
    });
    copy.write(file, source);
    // A crash would show only that the edit was clumsy, so it has to be an invariant that objects.
    const [, histories, invariant] = /FAILED in history (\d+)\. Broken: ([^:]+):/.exec(stdout) ?? [];
    console.log(
      invariant ? `caught  ${name} (history ${histories}: ${invariant})` : `MISSED  ${name}\n${stdout}${stderr}`,
    );
    if (!invariant) process.exitCode = 1;
  }
} finally {
  copy.remove();
}
