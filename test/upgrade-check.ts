// Lets the first release fill a tracker from each document of a folder, then plans with this build. Build first.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { startSandbox } from './sandbox/index.js';
import { makeFolder, ROOT } from './support/cli.js';
import { buildRelease } from './support/release.js';
import { projectIn, secretsFor } from './support/team.js';

const corpus = resolve(process.argv[2] ?? '../shared/corpus/public');
const names = readdirSync(corpus).filter((name) => name.endsWith('.md'));
const [sandbox, site] = [await startSandbox(), makeFolder()];
for (const name of names) site.write(name, readFileSync(join(corpus, name)));
const limits = { creates: 100_000, closes: 100_000 };
const project = { ...projectIn(sandbox.url, 'github'), onRemoved: 'close', limits };
site.write('debtsync.yaml', stringify({ projects: [project] }));

async function run(build, command) {
  const args = [join(build, 'dist/src/cli/main.js'), command, '--format', 'json', '--today', '2026-12-25'];
  const options = { cwd: site.path, env: secretsFor(sandbox.url), maxBuffer: 1 << 28 };
  // A held change exits with 3, and still prints the result.
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options).catch((failure) => failure);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout).projects[0];
}

try {
  const before = await run(buildRelease(), 'sync');
  const after = await run(ROOT, 'plan');
  const placeOf = ({ path, line }) => `${path}:${line}`;
  const synced = new Map(before.items.flatMap((item) => (item.issue ? [[placeOf(item), item]] : [])));
  const items = new Map(after.items.map((item) => [item.key, item]));
  const ofType = (type) => after.changes.filter((change) => change.type === type);
  const faults = [
    ...ofType('close').map(({ item, status }) => `closes ${item} as ${status ? 'removed' : 'finished'}`),
    ...ofType('create').flatMap(({ item }) => (synced.has(placeOf(items.get(item))) ? `duplicates ${item}` : [])),
  ];
  const unread = after.findings.filter(({ rule }) => rule === 'unread-item' || rule === 'ambiguous-match').length;
  const tally = `${ofType('update').length} updated, ${ofType('create').length} new, ${unread} asked about`;
  console.log(
    `${names.length} documents, ${synced.size} issues of the release: ${tally}, ${faults.length} closed or duplicated`,
  );
  for (const fault of faults) console.error(fault);
  process.exitCode = faults.length > 0 || synced.size === 0 ? 1 : 0;
} finally {
  await sandbox.close();
  site.remove();
}
