import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { slug } from 'github-slugger';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.js';
import { jsonSchema } from '../src/config/json-schema.js';
import { parseConfig } from '../src/config/load.js';
import { PRIORITIES } from '../src/model/item.js';
import { ROOT } from './support/cli.js';

const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGES = ['README.md', ...filesIn('docs', '.md')];
const prose = (path) => read(path).replace(/^```[\s\S]*?^```/gm, '');

/** The words that stand in code spans: a name in running text, or only in an example, explains nothing. */
const namedIn = (...pages) =>
  new Set(pages.flatMap((page) => prose(page).match(/`[^`\n]+`/g)).flatMap((span) => span?.match(/[\w-]+/g) ?? []));

function optionsIn(schema) {
  if (typeof schema !== 'object' || schema === null) return [];
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(optionsIn)];
}

test('every option is documented', () => {
  const named = namedIn(...PAGES);
  const options = new Set(optionsIn(jsonSchema()));
  expect(options).toContain('writesPerMinute');
  expect([...options].filter((option) => !named.has(option) && !PRIORITIES.includes(option))).toEqual([]);
});

test('every command and flag is documented', () => {
  const named = namedIn('docs/commands.md');
  const names = buildProgram(() => {}).commands.flatMap((each) => [
    each.name(),
    ...each.options.map(({ long }) => long),
  ]);
  expect(names.filter((name) => !named.has(name))).toEqual([]);
});

test.each(PAGES)('every link in %s leads somewhere', (page) => {
  const targets = Array.from(
    prose(page)
      .replace(/`[^`\n]+`/g, '')
      .matchAll(/\]\(([^)\s:]+)\)/g),
    ([, target]) => target,
  );
  const isBroken = (target) => {
    const [file, anchor] = target.split('#');
    const path = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, path))) return true;
    return anchor && !Array.from(prose(path).matchAll(/^#+ (.*)/gm), ([, heading]) => slug(heading)).includes(anchor);
  };
  expect(targets.filter(isBroken)).toEqual([]);
});

test.each(filesIn('config', '.yaml'))('the example %s is a valid configuration of the newest version', (path) => {
  expect(parseConfig(read(path), path).version).toBe(2);
});
