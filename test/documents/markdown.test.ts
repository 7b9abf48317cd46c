import fc from 'fast-check';
import iconv from 'iconv-lite';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import { editDocument } from '../../src/documents/edit.js';
import { readFrontMatter } from '../../src/documents/markdown/front-matter.js';
import { bare, plain } from '../../src/documents/markdown/inline.js';
import { Page } from '../../src/documents/markdown/page.js';
import { spanAt } from '../../src/documents/markdown/span.js';
import { decodeText } from '../../src/model/text.js';
import { fileOf, itemsOf, lines, read, summaryOf, titlesOf } from './reading.js';

const TASKS = ['- [ ] Pin the compiler (due: 2026-09-01)', '- [x] Drop the old queue'];
const indented = (indent) => TASKS.map((task) => indent + task);

describe.each(
  Object.entries({
    'an MkDocs admonition': ['!!! note "This quarter"', '', ...indented('    ')],
    'MkDocs details, with a tab': ['???+ todo', ...indented('\t')],
    'an admonition in a tab': ['=== "Server"', '', '    !!! warning', '', ...indented('        ')],
    'a Docusaurus admonition': [':::warning[This quarter]', ...TASKS, ':::'],
    'a PyMdown block': ['/// note | This quarter', ...TASKS, '///'],
    'MDX tabs': ['<Tabs>', '  <TabItem value="a" label="Server">', ...indented('    '), '  </TabItem>', '</Tabs>'],
    'a Hugo shortcode': ['{{< hint info >}}', ...TASKS, '{{< /hint >}}'],
    'a GitBook hint': ['{% hint style="info" %}', ...TASKS, '{% endhint %}'],
    'indented details': ['<details>', '    <summary>This quarter</summary>', '', ...indented('    '), '</details>'],
    'an Obsidian callout': ['> [!todo]- This quarter', ...indented('> ')],
  }),
)('tasks in %s', (_, container) => {
  const text = lines('# Debt', '', ...container, '', '- [ ] Split the mailer');

  test('are read', () => {
    expect(summaryOf(text)).toEqual(['Pin the compiler | 2026-09-01', 'Drop the old queue | done', 'Split the mailer']);
  });

  test('are edited and removed in place', () => {
    const [first, second] = itemsOf(text);
    const { bytes } = editDocument(fileOf(text), [
      { item: first.key, set: { status: 'done', target: '2026-10-01' }, closedOn: '2026-06-01', remove: false },
      { item: second.key, set: {}, closedOn: '2026-06-01', remove: true },
    ]);
    expect(Buffer.from(bytes).toString()).toBe(
      text
        .replace(/.*Drop the old queue\n/, '')
        .replace('[ ] Pin', '[x] Pin')
        .replace('09-01', '10-01'),
    );
  });
});

test('a container that is only shown in a code fence holds no tasks', () => {
  const text = lines('- [ ] Split the mailer', '', '```md', '!!! note', '    ```', ...indented('    '), '```');
  expect(titlesOf(text)).toEqual(['Split the mailer']);
});

describe.each([
  ['<!--', '-->'],
  ['%%', '%%'],
  ['{/*', '*/}'],
  ['{{/*', '*/}}'],
  ['{% comment %}', '{% endcomment %}'],
  ['{#', '#}'],
])('a comment between %s and %s', (open, close) => {
  const comment = (words) => `${open} ${words} ${close}`;

  test('hides tasks, and is no part of a title or a body', () => {
    const text = lines(`- [ ] Split the mailer ${comment('ask @bo')}`, '', open, ...TASKS, close);
    expect(itemsOf(text)).toMatchObject([{ title: 'Split the mailer', owners: [], body: '' }]);
  });

  test('can tell debtsync to ignore an item', () => {
    const ignore = comment('debtsync: ignore');
    expect(titlesOf(lines(ignore, TASKS[0], `${TASKS[1]} ${ignore}`, '- [ ] Split the mailer'))).toEqual([
      'Split the mailer',
    ]);
  });

  test('is text inside code', () => {
    expect(titlesOf(lines(`- [ ] Parse \`${open}\` first`, `- [ ] Parse \`${close}\` next`))).toHaveLength(2);
  });
});

test('percent signs in two titles do not hide what stands between them', () => {
  const titles = ['Escape %% in formats', 'Split the mailer', 'Decode %% in paths'];
  expect(titlesOf(lines(...titles.map((title) => `- [ ] ${title}`)))).toEqual(titles);
});

test("a Kanban board's settings are no part of its last card", () => {
  const text = lines('## To do', '', '- [ ] Split the mailer', '%% kanban:settings', '```', '{"a":1}', '```', '%%');
  expect(read(text)).toMatchObject({ items: [{ title: 'Split the mailer', body: '' }], diagnostics: [] });
});

test("a formatter's escapes and a heading's attributes are not read as text", () => {
  expect(summaryOf(lines('\\- \\[x\\] Rename max\\_age', '\\- \\[ \\] Split&#x20;it'))).toEqual([
    'Rename max_age | done',
    'Split it',
  ]);
  expect(summaryOf(lines('### TD-1: Slow search {#search}', '**Owner:** Ana\\', '**Status:** Done'))).toEqual([
    'TD-1 | Slow search | done | Ana',
  ]);
});

test('a footnote goes with the item that cites it', () => {
  const text = lines(
    '- [ ] Split the mailer[^why]',
    '- [ ] Pin the compiler. It drifts.[^2]',
    '',
    '[^why]: It is slow.',
    '[^2]: Twice in May,',
    '    once in June.',
  );
  expect(itemsOf(text)).toMatchObject([
    { title: 'Split the mailer', body: 'It is slow.' },
    { title: 'Pin the compiler', body: 'It drifts.[^2]\n\n[^2]: Twice in May,\n    once in June.' },
  ]);
});

test('a merge conflict is harmless only if it begins and ends in one code fence', () => {
  const conflict = (...ours) =>
    read(lines(TASKS[0], '```', '<<<<<<< a', ...ours, '=======', '>>>>>>> b', '```')).readable;
  expect([conflict('x'), conflict('```', TASKS[1], '```')]).toEqual([true, false]);
});

describe('inline text', () => {
  test.each([
    ['Caf&eacute; &amp;amp; `&amp;` &nosuch;', 'Café &amp; &amp; &nosuch;'],
    ['*max_age* and __bold__ and ***both***', 'max_age and bold and both'],
    ['[a *link*](http://a/b_(c) "title") ![an image](a.png) <https://a.b>', 'a link an image https://a.b'],
    ['``a ` b`` \\*not\\* <kbd>K</kbd><br>next', 'a ` b *not* K next'],
    ['**状态：**完成', '状态：完成'],
  ])('%s reads as %s', (markdown, text) => {
    expect(plain(markdown)).toBe(text);
  });

  test.each([
    'Empty pkg/__init__.py and __main__.py',
    'Lint src/**/*.ts, lib/**/*.ts and /api/*',
    'Return List<Order> from <button>, not <div>',
    'Allow 2*3 or 4*5 or 2**32 and **kwargs, in ~5 to ~10 days',
    'Match [^a-z] at https://a.b/_c_/d',
  ])('%s stays as written', (text) => {
    expect(plain(text)).toBe(text);
  });

  test('reads through its skeletons as remark reads the whole of it', () => {
    const remark = unified().use(remarkParse).use(remarkGfm);
    const textOf = (node) => node.value ?? node.children.map(textOf).join('');
    const { text } = fc.letrec((tie) => ({
      text: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(' ')),
      piece: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('word', 'a_b', '(é)', '`a*b`', '`` ` ``', '\\*', '&lt;', 'a * b', '"q"', '[x]'),
        fc
          .tuple(fc.constantFrom('*', '_', '**', '~~'), tie('text'))
          .map(([mark, inner]) => `${mark}a ${String(inner)} z${mark}`),
        fc.constantFrom('[a `b`](u)', '[**a**](u_(v))'),
      ),
    }));
    fc.assert(
      fc.property(text, (markdown) => {
        expect(plain(markdown)).toBe(textOf(remark.parse(markdown)).replace(/ +/g, ' '));
        expect(bare(spanAt(0, markdown)).text).toHaveLength(markdown.length);
      }),
      { seed: 2026, numRuns: 100 },
    );
  });
});

test('front matter gives lists, folded text and numbers as written, and one broken value spoils no other', () => {
  const matter = [
    'id: 007',
    'title: >',
    '  Slow',
    '  search',
    'owner: @ana',
    'tags:',
    '- a',
    '- "b, c"',
    'due: "2026-03-01" # soon',
  ];
  const { fields } = readFrontMatter(new Page(lines('---', ...matter, '---')));
  expect(Object.fromEntries(fields.map(({ name, values }) => [name, values]))).toEqual({
    id: ['007'],
    title: ['Slow search'],
    owner: ['@ana'],
    tags: ['a', 'b, c'],
    due: ['2026-03-01'],
  });
  expect(fields.at(-1)?.at.text).toBe('2026-03-01');
});

test.each([
  ['windows-1252', '- [ ] Don’t ask Inès — €5\n'],
  ['windows-1251', '- [ ] Поиск работает слишком медленно\n'],
  ['shift_jis', '- [ ] 検索が遅いので改善する\n- [ ] 古いコードを削除する\n'],
  ['gbk', '- [ ] 搜索太慢了需要改进\n- [ ] 删除旧的代码\n'],
])('text in %s is read, and written back as it was', (encoding, text) => {
  const bytes = iconv.encode(text, encoding);
  const decoded = decodeText(bytes);
  expect(decoded.text).toBe(text);
  expect(decoded.encode(text)).toEqual(bytes);
});
