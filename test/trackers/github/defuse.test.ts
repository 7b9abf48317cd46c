import fc from 'fast-check';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, it } from 'vitest';
import { defuseMarkdown, defuseText } from '../../../src/trackers/github/defuse.js';

const shown = (text) => text.replaceAll('\u200b', '·');

it.each([
  ['Ask @maria or @acme/platform.', 'Ask @·maria or @·acme/platform.'],
  ['_@maria_ (@lee) \\@sam', '_@·maria_ (@·lee) \\@·sam'],
  ['&#64;maria &commat;lee @&#109;aria', '&#64;·maria &commat;·lee @·&#109;aria'],
  ['Fixes #12, closes acme/api#3 and GH-4.', 'Fixes #·12, closes acme/api#·3 and GH-·4.'],
  ['https://github.com/acme/api/issues/3', 'https://redirect.github.com/acme/api/issues/3'],
  ['[see #3](https://www.github.com/a/b/pull/3#top)', '[see #·3](https://redirect.github.com/a/b/pull/3#top)'],
  ['[old]: https://git.corp/a/b/issues/31', '[old]: https://git.corp/a/b/issues/%331'],
  ['`code` then @maria', '`code` then @·maria'],
  ['An odd ` tick and @maria', 'An odd ` tick and @·maria'],
  ['\\`@maria\\`', '\\`@·maria\\`'],
  ['<div>\n`@maria`\n</div>', '<div>\n`@·maria`\n</div>'],
  ['- item\n\n    @maria', '- item\n\n    @·maria'],
  ['```\n<!-- debtsync:end -->\n```', '```\n<!-- debtsync·:end -->\n```'],
])('defuses %j', (text, expected) => {
  expect(shown(defuseMarkdown(text, 'git.corp'))).toBe(expected);
});

it.each([
  'Write to maria@example.com about C# and a # sign.',
  '# 1. A heading &#8212; with a dash',
  'Use `@Override` and `#123456`.',
  '```java\n@Override\n// see #12\n```',
  'Indented:\n\n    @decorator',
  'https://www.npmjs.com/package/@acme/ui and <https://example.com/#12>',
  '[the section](https://github.com/acme/shop/blob/main/DEBT.md#2-payments)',
  '![shot](https://example.com/@2x.png) <img src="https://example.com/@2x.png">',
  'https://gitlab.com/acme/api/issues/3',
])('leaves %j alone', (text) => {
  expect(defuseMarkdown(text, 'git.corp')).toBe(text);
});

it('knows no code in a title', () => {
  expect(shown(defuseText('Drop `@legacy` before #7', 'github.com'))).toBe('Drop `@·legacy` before #·7');
});

it('leaves no mention or reference in the rendered text of any mix of Markdown', () => {
  const markdown = unified().use(remarkParse).use(remarkGfm);
  // GitHub looks in text and in HTML, but not in code or inside a link.
  const prose = (node) => {
    if (node.type === 'text' || node.type === 'html') return [node.value];
    return node.type === 'link' ? [] : (node.children ?? []).flatMap(prose);
  };
  const pieces = [
    '@maria',
    '#12',
    '@',
    'maria',
    '#',
    '12',
    '&#64;',
    '&',
    '`',
    '```',
    '\\',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '- ',
    '> ',
    '_',
    '|',
  ];
  const links = ['[', '](', ')', ']: ', '<', '>', '<div>', 'https://a.io/', 'www.a.io/', '![', '"'];
  const texts = fc.array(fc.constantFrom(...pieces, ...links), { maxLength: 14, size: 'max' });
  fc.assert(
    fc.property(texts, (parts) => {
      const rendered = prose(markdown.parse(defuseMarkdown(parts.join(''), 'github.com'))).join('\n');
      expect(rendered).not.toMatch(/(?<![a-z\d])@[a-z\d]|(?<!&)#\d/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
