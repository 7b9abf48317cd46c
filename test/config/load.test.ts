import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../src/cli/version.js';
import { selectEntries } from '../../src/config/config.js';
import { jsonSchema } from '../../src/config/json-schema.js';
import { loadConfig, parseConfig } from '../../src/config/load.js';
import { InputError } from '../../src/model/errors.js';
import { aFolder } from '../support/checkout.js';
import { ROOT } from '../support/cli.js';

const SHOP = 'projects:\n  - name: shop\n    documents: [DEBT.md]\n';
const TRACKER = '    tracker: { type: github, repository: acme/shop }\n';
const parse = (text) => parseConfig(text, 'debtsync.yaml');

describe('a bad configuration is refused with its line, its option and a remedy', () => {
  test.each([
    ['', ':1: projects is missing.'],
    [`\`\`\`yaml\n${SHOP}\`\`\`\n`, ':1: this is not valid YAML. Take out the ``` lines'],
    ['- a list', ':1: the file must be a mapping of options.'],
    ['projects:\n\t- name: shop', ':2: this is not valid YAML. Tabs are not allowed'],
    ['projects:\n  - name: shop\n    documents: [*.md]', 'A value that starts with * needs quotes.'],
    ['projects:\n  - name: shop\n    documents: DEBT.md', ':3: projects[0].documents must be a list'],
    [`${SHOP}    traker: {}`, ':4: projects[0].traker is not an option. Did you mean tracker?'],
    [
      `${SHOP}    tracker:\n      type: githb`,
      ':5: projects[0].tracker.type must be github, linear or gitea. Did you mean github?',
    ],
    [`${SHOP}    tracker: { type: github }`, 'projects[0].tracker.repository is missing.'],
    [`${SHOP}    tracker: { type: github, repository: shop }`, 'Write it as owner/name'],
    [`${SHOP}    tracker: { type: linear }`, 'projects[0].tracker.team is missing.'],
    [`${SHOP}    tracker: { type: linear, team: ENG, writeBack: true }`, 'It belongs directly under a project.'],
    [`${SHOP}    limits: { creates: -1 }`, 'projects[0].limits.creates must be at least 0.'],
    [`${SHOP}    require: [owners]`, 'Did you mean owner?'],
    [`${SHOP}    rules: { brake: off }`, 'A held change is always reported'],
    [`${SHOP}    writeBack: true`, 'For local files, run "debtsync pull".'],
    [`${SHOP}  - name: shop\n    documents: [b.md]`, ':4: projects[1].name is also the name of an earlier project.'],
    [`${SHOP}${TRACKER}  - name: two\n    documents: [DEBT.md]\n${TRACKER}`, 'Each item would get two issues.'],
    [`${SHOP}timezone: Mars/Olympus`, ':4: timezone is not a time zone.'],
    [`${SHOP}schedule: nightly`, ':4: schedule is not a cron expression.'],
    [`${SHOP}people:\n  @maria: { github: maria }`, 'Put the value in quotes.'],
    [`${SHOP}channels:\n  - { type: slack, urlEnv: X, rules: [overdu] }`, 'is not a rule. Did you mean overdue?'],
    [`${SHOP}channels:\n  - { type: slack, urlEnv: X, projects: [shp] }`, 'names no project. Did you mean shop?'],
    [`defaults:\n  onRemoved: shut\n${SHOP}`, ':2: defaults.onRemoved must be flag or close.'],
  ])('%j', (text, message) => {
    expect(() => parse(text)).toThrow(InputError);
    expect(() => parse(text)).toThrow(message);
  });

  test.each([
    `${SHOP}    tracker: { type: github, repository: acme/shop, token: s3cret }`,
    `${SHOP}channels:\n  - { type: slack, urlEnv: "https://example.com/s3cret" }`,
  ])('a secret in the file is not repeated: %j', (text) => {
    expect(() => parse(text)).toThrow(/environment/);
    expect(() => parse(text)).not.toThrow(/s3cret/);
  });
});

test('defaults merge into each project key by key, and a tracker of another type starts afresh', () => {
  const { entries } = parse(`
timezone: Asia/Tokyo
defaults:
  documents: [DEBT.md]
  tracker: { type: github, label: debt, apiUrl: "https://git.example.com/api/v3" }
  limits: { creates: 5 }
projects:
  - { name: a, repository: acme/a, tracker: { label: owed }, limits: { closes: 1 } }
  - { name: b, tracker: { type: linear, team: ENG }, timezone: UTC }
  - { name: c, tracker: null }
`);
  expect(entries).toMatchObject([
    {
      tracker: { type: 'github', label: 'owed' },
      host: { type: 'github', connection: { apiUrl: 'https://git.example.com/api/v3' } },
      limits: { creates: 5, closes: 1 },
      timezone: 'Asia/Tokyo',
    },
    { tracker: { type: 'linear', label: 'tech-debt' }, timezone: 'UTC' },
    { tracker: null, documents: ['DEBT.md'] },
  ]);
});

test('a mistyped --project gets a suggestion', () => {
  expect(() => selectEntries(parse(SHOP), 'shp')).toThrow('debtsync.yaml has no project "shp". Did you mean shop?');
});

test.each([
  ['CRLF and a byte order mark', Buffer.from(`\ufeff${SHOP.replaceAll('\n', '\r\n')}`)],
  ['CR line endings', Buffer.from(SHOP.replaceAll('\n', '\r'))],
  ['no-break spaces', Buffer.from(SHOP.replaceAll(' ', '\u00a0'))],
  ['UTF-16BE', Buffer.from(`\ufeff${SHOP}`, 'utf16le').swap16()],
  ['UTF-16', Buffer.from(`\ufeff${SHOP}`, 'utf16le')],
])('a file saved with %s is read', async (_name, bytes) => {
  const { path } = aFolder({ 'debtsync.yaml': bytes });
  expect((await loadConfig(join(path, 'debtsync.yaml'))).entries).toMatchObject([{ name: 'shop' }]);
});

test('a missing file points to init', async () => {
  await expect(loadConfig(join(aFolder().path, 'debtsync.yaml'))).rejects.toThrow('Run "debtsync init"');
});

describe('what is committed keeps up with the source', () => {
  const committed = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

  test('the JSON Schema, which "npm run schema" writes', () => {
    expect(committed('config/debtsync.schema.json')).toEqual(JSON.parse(JSON.stringify(jsonSchema())));
  });

  test('the version that --version prints', () => {
    expect(version).toBe(committed('package.json').version);
  });
});

describe('YAML anchors', () => {
  test('one anchor may serve many projects', () => {
    const others = Array.from(
      { length: 120 },
      (_, at) => `  - { name: p${at}, repository: acme/p${at}, documents: *documents }\n`,
    );
    const { entries } = parse(`projects:\n  - { name: shop, documents: &documents [DEBT.md] }\n${others.join('')}`);
    expect(entries).toHaveLength(121);
    expect(entries[120]?.documents).toEqual(entries[0]?.documents);
  });

  const levels = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at}, `.repeat(9)}]\n`);

  test.each([
    ['anchors that multiply', `a0: &a0 [x]\n${levels.join('')}`],
    ['an anchor within itself', 'projects: &all [*all]'],
  ])('%s cannot fill the memory', (_, text) => {
    expect(() => parse(text)).toThrow('debtsync.yaml:1: its aliases (*name) expand to more than 1,000,000 values.');
  });
});
