import { describe, expect, it } from 'vitest';
import { withAnswers } from '../../src/config/answers.js';
import { parseConfig } from '../../src/config/load.js';
import { documentOptions } from '../../src/sync/project.js';

const location = { file: 'debtsync.yaml', root: '/work' };
const lines = (...all) => `${all.join('\n')}\n`;
const inShop = (...documents) => lines('projects:', '  - name: shop', ...documents.map((line) => `    ${line}`));
const answer = (text, answers = { Speed: 'bullets' }, path = 'DEBT.md') =>
  withAnswers(text, location, [{ project: 'shop', path, answers }]);

function answersIn(text, path = 'DEBT.md') {
  const { entries } = parseConfig(text, location.file);
  return Object.fromEntries(
    entries.map((entry) => [entry.name, documentOptions({ entry, ...location })(path).answers]),
  );
}

describe('an answer goes under its document, and all else stays as it was written', () => {
  it.each([
    [
      'a plain path with a comment',
      ['documents:', '  - "DEBT.md"   # ours', '', '  # the old one', '  - OLD.md'],
      [
        'documents:',
        '  - path: "DEBT.md"   # ours',
        '    answers:',
        '      Speed: bullets',
        '',
        '  # the old one',
        '  - OLD.md',
      ],
    ],
    [
      'a path in a list on one line',
      ['documents: [./DEBT.md,OLD.md] # both'],
      ['documents: [{ path: ./DEBT.md, answers: { Speed: bullets } },OLD.md] # both'],
    ],
    [
      'an entry with other options',
      ['documents:', '- path: DEBT.md', '  skipSections:', '  - Ideas # later', '# next', 'writeBack: false'],
      [
        'documents:',
        '- path: DEBT.md',
        '  skipSections:',
        '  - Ideas # later',
        '  answers:',
        '    Speed: bullets',
        '# next',
        'writeBack: false',
      ],
    ],
    [
      'an entry on one line',
      ['documents:', '  - { path: DEBT.md, onRemoved: close } # ships'],
      ['documents:', '  - { path: DEBT.md, onRemoved: close, answers: { Speed: bullets } } # ships'],
    ],
    [
      'an entry with other answers',
      ['documents:', '  - path: DEBT.md', '    answers:', '       Risks: none # prose'],
      ['documents:', '  - path: DEBT.md', '    answers:', '       Risks: none # prose', '       Speed: bullets'],
    ],
    [
      'an earlier answer to the same heading',
      ['documents: [{ path: DEBT.md, answers: { Speed: [rows, headings], Risks: none } }]'],
      ['documents: [{ path: DEBT.md, answers: { Speed: bullets, Risks: none } }]'],
    ],
    [
      'empty answers',
      ['documents: [{ path: DEBT.md, answers: {} }]'],
      ['documents: [{ path: DEBT.md, answers: { Speed: bullets } }]'],
    ],
    [
      'a glob',
      ['documents:', '  - "*.md" # all', '  - "!OLD.md"'],
      ['documents:', '  - "*.md" # all', '  - "!OLD.md"', '  - path: DEBT.md', '    answers:', '      Speed: bullets'],
    ],
    [
      'a folder, in brackets over several lines',
      ['documents: [', '  . # all', ']'],
      ['documents: [', '  ., # all', '  { path: DEBT.md, answers: { Speed: bullets } }', ']'],
    ],
  ])('with %s', (_, before, after) => {
    expect(answer(inShop(...before))).toBe(inShop(...after));
    expect(answer(inShop(...before).replaceAll('\n', '\r\n'))).toBe(inShop(...after).replaceAll('\n', '\r\n'));
    expect(answer(inShop(...before).trimEnd())).toBe(inShop(...after).trimEnd());
    expect(answer(inShop(...after))).toBe(inShop(...after));
  });

  it('with JSON, which stays JSON', () => {
    const text = JSON.stringify({ projects: [{ name: 'shop', documents: ['docs', 'DEBT.md'] }] }, null, 2);
    const answered = answer(answer(text), { Risks: 'none' }, 'docs/a.md');
    expect(JSON.parse(answered).projects[0].documents).toEqual([
      'docs',
      { path: 'DEBT.md', answers: { Speed: 'bullets' } },
      { path: 'docs/a.md', answers: { Risks: 'none' } },
    ]);
  });

  it('with a list in brackets that would grow too long for its line', () => {
    const answered = ['a', 'b', 'c'].map((name) => ({
      project: 'shop',
      path: `${name}.md`,
      answers: { Speed: 'rows' },
    }));
    expect(withAnswers(inShop('documents: [.] # all'), location, answered)).toBe(
      inShop(
        'documents: [.,',
        '            { path: a.md, answers: { Speed: rows } },',
        '            { path: b.md, answers: { Speed: rows } },',
        '            { path: c.md, answers: { Speed: rows } }] # all',
      ),
    );
  });

  it('in defaults, when no other project uses them', () => {
    const text = (documents) => lines(`defaults: { documents: [${documents}] }`, 'projects: [{ name: shop }]');
    expect(answer(text('DEBT.md'))).toBe(text('{ path: DEBT.md, answers: { Speed: bullets } }'));
  });
});

it.each([
  ['defaults', ['defaults:', '  documents: [DEBT.md] # kept', 'projects:', '  - name: shop', '  - { name: api }']],
  [
    'an alias',
    ['projects:', '  - { name: api, documents: &all [DEBT.md] } # kept', '  - { name: shop, documents: *all }'],
  ],
  [
    'an anchor',
    [
      'projects:',
      '  - name: shop',
      '    documents: &all',
      '      - DEBT.md # kept',
      '  - { name: api, documents: *all }',
    ],
  ],
  [
    'a merge from another',
    ['projects:', '  - &api { name: api, documents: [DEBT.md] } # kept', '  - <<: *api', '    name: shop'],
  ],
  [
    'a merge into another',
    ['projects:', '  - &shop', '    name: shop', '    documents: [DEBT.md] # kept', '  - { <<: [*shop], name: api }'],
  ],
  [
    'one anchored path',
    ['projects:', '  - { name: shop, documents: [&one DEBT.md] } # kept', '  - { name: api, documents: [*one] }'],
  ],
])('a project that shares its documents through %s gets its answer alone', (_, text) => {
  const answered = answer(lines(...text));
  expect(answersIn(answered)).toEqual({ shop: { Speed: 'bullets' }, api: undefined });
  expect(answered).toContain('# kept');
});

it.each([
  ['the project', ['documents: [DEBT.md]', 'reading: { answers: { Risks: none } }']],
  ['an earlier glob', ['documents: [{ path: "*.md", answers: { Risks: none } }, DEBT.md]']],
  ['a later glob', ['documents: [DEBT.md, { path: "*.md", answers: { Risks: none } }]']],
  ['an alias', ['documents: [{ path: A.md, answers: &a { Risks: none } }, { path: DEBT.md, answers: *a }]']],
  [
    'a list over several lines',
    ['documents:', '- path: DEBT.md', '  answers:', '    Risks: none', '    Speed:', '    - rows'],
  ],
])('the answers that a document had from %s still hold', (_, text) => {
  expect(answersIn(answer(inShop(...text))).shop).toEqual({ Risks: 'none', Speed: 'bullets' });
});

it.each([['documents: [.]'], ['documents:', '  - .']])('any heading and file name stay text, after %j', (...list) => {
  const headings = [
    '2026',
    'null',
    '<<',
    '*a',
    'a: b # c',
    '- [x] {y}, "z"',
    'two\nlines',
    '債務 🔥',
    'long '.repeat(300).trim(),
  ];
  const answers = Object.fromEntries(headings.map((heading) => [heading, ['rows', 'bullets']]));
  for (const path of ['!a.md', '[draft], #1.md']) {
    const again = answer(answer(inShop(...list), answers, path), { 2026: 'none' }, path);
    expect(answersIn(again, path).shop).toEqual({ ...answers, 2026: 'none' });
  }
});

it('stores many answers for several documents and projects at once', () => {
  const text = lines(
    'defaults:',
    '  documents:',
    '    - docs',
    '    - DEBT.md',
    'projects:',
    '  - name: shop',
    '  - name: api',
  );
  const answered = withAnswers(text, location, [
    { project: 'shop', path: 'docs/a.md', answers: { Speed: 'rows' } },
    { project: 'api', path: 'docs/a.md', answers: { Speed: 'nested' } },
    { project: 'api', path: 'DEBT.md', answers: { Speed: 'none' } },
    { project: 'shop', path: 'docs/a.md', answers: { Risks: 'none' } },
  ]);
  expect(answersIn(answered, 'docs/a.md')).toEqual({
    shop: { Speed: 'rows', Risks: 'none' },
    api: { Speed: 'nested' },
  });
  expect(answersIn(answered)).toEqual({ shop: undefined, api: { Speed: 'none' } });
});

it('says what to add by hand where an edit would break the file', () => {
  expect(() => answer(inShop('documents:', '  - >-', '    DEBT.md'))).toThrow(
    'debtsync.yaml cannot be edited safely. Add {"path":"DEBT.md","answers":{"Speed":"bullets"}} to the documents of "shop".',
  );
});
