import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { channelOptions } from '../../src/channels/registry.js';
import { DEFAULT_SEVERITIES, findingOptions } from '../../src/findings/options.js';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const missingFrom = (name, options) => options.filter((option) => !page(name).includes(`\`${option}\``));

it('documents every rule with its default, and no other', () => {
  const rows = page('findings').matchAll(/^\| `([\w-]+)` +\| (error|warning|info|off) +\|/gm);
  expect(Object.fromEntries(Array.from(rows, ([, rule, severity]) => [rule, severity]))).toEqual(DEFAULT_SEVERITIES);
});

it('documents every option of findings and channels', () => {
  expect(missingFrom('findings', Object.keys(findingOptions.shape))).toEqual([]);
  expect(
    missingFrom(
      'digests',
      channelOptions.options.flatMap(({ shape }) => Object.keys(shape)),
    ),
  ).toEqual([]);
});
