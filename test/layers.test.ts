import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { aFolder } from './support/checkout.js';
import { ROOT } from './support/cli.js';

/** A folder may import from earlier rows, and not from its own row. */
const LAYERS = [
  ['src/model'],
  ['src/documents'],
  ['src/reconcile', 'src/findings', 'src/reports'],
  ['src/services'],
  ['src/sources', 'src/trackers', 'src/channels'],
  ['src/config'],
  ['src/state'],
  ['src/sync'],
  ['jobs'],
  ['src/library'],
  ['src/cli'],
];
const FOLDERS = LAYERS.flat();
const rowOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

/** The files in which the project's lint rules find a fault of this rule. */
function refused(rule, files) {
  const { path } = aFolder({ '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')), ...files });
  const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format', 'json'], { cwd: path, maxBuffer: 1e8 });
  const faults = JSON.parse(stdout.toString()).diagnostics.filter(({ code }) => code.includes(rule));
  return new Set(faults.map(({ filename }) => filename));
}

const inEach = (folders, code) => Object.fromEntries(folders.map((folder) => [`${folder}/probe.ts`, code]));

it('every source folder has a layer', () => {
  const folders = readdirSync(join(ROOT, 'src'), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => `src/${name}`).filter((folder) => rowOf(folder) < 0)).toEqual([]);
});

it('the linter refuses each import from a later or equal layer, in any form and at any depth, and no other', () => {
  const forms = {
    value: (path) => `export { value } from '${path}';`,
    type: (path) => `import type { Value } from '${path}';\nexport type Values = Value[];`,
    lazy: (path) => `export const load = () => import('${path}');`,
  };
  const targets = [...FOLDERS.map((folder) => [folder, `${folder}/target.js`]), ['src/library', 'src/index.js']];
  const probes = FOLDERS.flatMap((from) =>
    targets.flatMap(([to, target], index) =>
      [from, `${from}/inner`].flatMap((folder) =>
        Object.entries(forms).map(([form, write]) => ({
          file: `${folder}/${form}-${index}.ts`,
          code: write(posix.relative(folder, target).replace(/^(?!\.)/, './')),
          isAllowed: from === to || rowOf(to) < rowOf(from),
        })),
      ),
    ),
  );
  probes.push({ file: 'src/index.ts', code: forms.value('./cli/target.js'), isAllowed: false });
  const files = Object.fromEntries(probes.map(({ file, code }) => [file, code]));
  const expected = probes.flatMap(({ file, isAllowed }) => (isAllowed ? [] : file));
  expect(refused('no-restricted-imports', files)).toEqual(new Set(expected));
});

it('the linter keeps I/O out of the pure layers', () => {
  const files = inEach(FOLDERS, "export { readFile } from 'node:fs/promises';");
  expect(refused('no-restricted-imports', files)).toEqual(new Set(Object.keys(inEach(LAYERS.slice(0, 3).flat(), ''))));
});

it.each([
  ['no-restricted-properties', 'export const token = process.env.TOKEN;'],
  ['no-restricted-properties', 'export const { env } = process;'],
  ['no-restricted-properties', 'process.exit(1);'],
  ['no-console', 'console.log(1);'],
])('%s keeps `%s` to the command line', (rule, code) => {
  const files = inEach([...FOLDERS, 'src'], code);
  const outside = Object.keys(files).filter((file) => !file.startsWith('src/cli/'));
  expect(refused(rule, files)).toEqual(new Set(outside));
});

it('the linter refuses a cycle, even of types', () => {
  const files = {
    'src/sync/a.ts': "import type { B } from './b.js';\nexport interface A { b: B }",
    'src/sync/b.ts': "import type { A } from './a.js';\nexport interface B { a: A }",
  };
  expect(refused('no-cycle', files)).toEqual(new Set(Object.keys(files)));
});
