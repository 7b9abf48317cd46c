import { describe, expect, test } from 'vitest';
import { withRepositoryAnswers } from '../../src/config/answers.js';
import { parseConfig } from '../../src/config/load.js';
import { parseRepositoryConfig } from '../../src/config/repository-config.js';

const CENTRAL = `version: 2
projects:
  - name: all
    organization: { name: acme }
    documents: [DEBT.md]
    reading: { dateOrder: dmy }
    rules: { overdue: error }
    tracker: { type: linear, team: ENG }
`;
const [central] = parseConfig(CENTRAL, 'central.yaml').entries;
const parse = (text) => parseRepositoryConfig(text, central);

test.each(['', '# Nothing yet\n', 'version: 2\ndocuments:\n', CENTRAL])('%j changes nothing', (text) => {
  expect(parse(text)).toEqual({ entry: central, namesDocuments: false, overruled: [] });
});

test('mappings merge, and lists replace', () => {
  const { entry } = parse('documents: [TODO.md]\nreading: { shape: table }\nrules: { due-soon: off }\nunsure: create');
  expect(entry).toEqual({
    ...central,
    documents: ['TODO.md'],
    reading: { dateOrder: 'dmy', shape: 'table' },
    findings: {
      ...central.findings,
      unsure: 'create',
      rules: { ...central.findings.rules, overdue: 'error', 'due-soon': 'off' },
    },
  });
});

test('from a whole configuration only the permitted options are taken', () => {
  const { entry } = parse(`timezone: Asia/Tokyo
schedule: "* * * * *"
defaults: { onRemoved: close, allowPublic: true, github: { tokenEnv: OTHER } }
people: { "@all": { slack: U1 } }
channels: [{ type: webhook, urlEnv: OTHER }]
projects:
  - { name: web, repository: acme/private, branch: old, documents: [TODO.md], tracker: { type: linear, team: OPS } }`);
  expect(entry).toEqual({ ...central, timezone: 'Asia/Tokyo', onRemoved: 'close', documents: ['TODO.md'] });
});

test('a limit can be lowered, and neither raised nor turned off', () => {
  const { entry, overruled } = parse('limits:\n  creates: 500\n  closes: 1\n  updates: null');
  expect(entry.limits).toEqual({ ...central.limits, closes: 1 });
  expect(overruled).toEqual([
    { line: 2, message: 'limits.creates stays 50: a repository can lower a limit, not raise it.' },
    { line: 4, message: 'limits.updates stays 50: a repository can lower a limit, not raise it.' },
  ]);
});

test.each([
  'tracker: { type: linear, team: OPS }',
  'repository: acme/private',
  'organization: { name: other }',
  'github: { tokenEnv: OTHER }',
  'channels: []',
  'people: {}',
  'allowPublic: true',
  'branch: old',
  'schedule: "* * * * *"',
  'repositoryConfig: false',
  'name: other',
])('%s is refused at its line', (line) => {
  expect(() => parse(`minPriority: P1\n${line}`)).toThrow(/^debtsync.yaml:2: \w+ cannot be set by a repository/);
});

const laughs = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`);

test.each([
  ['a typo', '\nonRemove: close', ':2: onRemove is not an option. Did you mean'],
  ['a typo in a project', 'projects:\n  - name: x\n    onRemove: close', ':3: projects[0].onRemove is not an option'],
  ['an option beside projects', 'projects: [{ name: x }]\nminPriority: P1', ':2: minPriority is not an option'],
  ['two projects', 'projects: [{ name: x }, { name: y }]', ':1: projects must be a list of one project'],
  ['a list', '- DEBT.md', ':1: the file must be a mapping'],
  ['bad YAML', 'documents:\n  - a\n - b', ':3: this is not valid YAML'],
  ['silenced brakes', 'rules: { brake: off }', ':1: rules.brake must be error'],
  ['a prototype', '__proto__: { allowPublic: true }', ':1: __proto__ is not an option'],
  ['aliases of aliases', ['a0: &a0 x', ...laughs].join('\n'), 'expand to more than 20,000 values'],
  ['many aliases of long text', `a: &a ${'x'.repeat(20_000)}\nb: [${'*a,'.repeat(2000)}]`, 'expand to more than'],
  ['deep nesting', '['.repeat(20_000) + ']'.repeat(20_000), 'debtsync.yaml:1: '],
  ['great length', '#'.repeat(50_001), 'longer than 50,000 characters'],
  ['a costly place to add to', 'addTo:\n  path: +(a|aa)b', ':2: addTo.path is too complex a glob'],
  ['many globs', `documents: [${'a/*.md,'.repeat(51)}]`, 'of which 50 globs'],
])('%s is a mistake with a place', (_name, text, message) => {
  expect(() => parse(text)).toThrow(message);
});

describe('patterns', () => {
  const withPattern = (pattern) => () => parse(JSON.stringify({ documents: [pattern] }));

  test.each(['**/*debt*.md', '**/plans/**/*.{md,mdx}', '!docs/old', 'c++/TODO.md', 'docs/[draft] debt (old).md', '.'])(
    '%s is allowed',
    (pattern) => expect(withPattern(pattern)).not.toThrow(),
  );

  test.each(['../api/DEBT.md', '/etc/notes.md', '!a/../../b', '{..,a}/x.md', 'https://example.com/DEBT.md'])(
    '%s leaves the repository',
    (pattern) => expect(withPattern(pattern)).toThrow('documents[0] must be a path within this repository'),
  );

  test.each(['*a*a*a*b', '+(a|aa)b', '(a+)+b', '!(!(a))', '{1..9999999}', '{a,b}{a,b}', '{a,aa}+b', '**/a/**/a/**/b'])(
    '%s could run for too long',
    (pattern) => expect(withPattern(pattern)).toThrow('documents[0] is too complex a glob'),
  );
});

test.each([
  ['its options', '# Ours\ndocuments:\n  - DEBT.md\nminPriority: P1 # for now\n'],
  ['a whole configuration', '# Ours\nprojects:\n  - name: web\n    documents: [DEBT.md]\n'],
  ['a whole configuration without documents', '# Ours\nprojects:\n  - name: web\n'],
  ['no documents', '# Ours\nminPriority: P1'],
  ['only a comment', '# Ours'],
])('an answer is stored in a file with %s', (_name, text) => {
  const answers = { Ideas: 'none' } as const;
  const edited = withRepositoryAnswers(text, central, [{ project: 'all', path: 'DEBT.md', answers }]);
  expect(edited).toMatch(/^# Ours\n/);
  expect(parse(edited).entry).toEqual({ ...parse(text).entry, documents: [{ path: 'DEBT.md', answers }] });
});
