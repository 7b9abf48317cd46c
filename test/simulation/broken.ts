import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, ROOT } from '../support/cli.js';
import { SAFEGUARDS } from './safeguards.js';

const HISTORIES = 1000;
/** Arguments choose safeguards by a part of their name. */
const parts = process.argv.slice(2);
const chosen = SAFEGUARDS.filter(({ name }) => parts.length === 0 || parts.some((part) => name.includes(part)));

const copy = makeFolder();
for (const part of ['src', 'jobs', 'test', 'package.json', 'tsconfig.json'])
  cpSync(join(ROOT, part), join(copy.path, part), { recursive: true });
symlinkSync(join(ROOT, 'node_modules'), join(copy.path, 'node_modules'));

function simulate(tracker, histories) {
  const flags = ['--tracker', tracker, '--histories', String(histories), '--no-shrink'];
  const options = { cwd: copy.path, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, ['--import', 'tsx', 'test/simulation/main.ts', ...flags], options);
}

function fail(message) {
  console.log(message);
  process.exitCode = 1;
}

/** By tracker: the most histories that it took to catch anything. */
const needed = new Map();

try {
  for (const { name, file, sound, broken, tracker = 'linear' } of chosen) {
    const source = readFileSync(join(copy.path, file), 'utf8');
    if (source.split(sound).length !== 2) {
      fail(`STALE   ${name}: ${file} must have "${sound}" exactly once`);
      continue;
    }
    copy.write(file, source.replace(sound, broken));
    const { stdout, stderr } = simulate(tracker, HISTORIES);
    copy.write(file, source);
    // A crash would show only that the edit was clumsy, so it has to be an invariant that objects.
    const [, histories, invariant] = /FAILED in history (\d+)\. Broken: ([^:]+):/.exec(stdout) ?? [];
    if (!invariant) {
      fail(`MISSED  ${name}\n${stdout}${stderr}`);
      continue;
    }
    console.log(`caught  ${name} (history ${histories}: ${invariant})`);
    needed.set(tracker, Math.max(Number(histories), needed.get(tracker) ?? 0));
  }
  for (const [tracker, histories] of needed) {
    const { status, stdout } = simulate(tracker, histories);
    if (status !== 0) fail(`The unbroken source fails too, so a catch from that history on proves nothing.\n${stdout}`);
  }
} finally {
  copy.remove();
}
