import { expect, it } from 'vitest';
import { documentUrl, parseFileAddress } from '../../src/model/source.js';

it.each([
  ['https://github.com/acme/shop/blob/', 'main/', 'plain=1'],
  ['https://github.com/acme/shop/blob/', 'main/src/branch/', 'plain=1'],
  ['https://codeberg.org/acme/shop/src/branch/', 'main/', 'display=source'],
  ['https://example.com/git/acme/shop/src/commit/', 'abc123/a/b/blob/', 'display=source'],
])('knows the repository of %s%s, and its view with line numbers', (prefix, rest, query) => {
  expect(parseFileAddress(prefix + rest)).toEqual({ prefix, repository: 'acme/shop', rest });
  expect(documentUrl(prefix + rest, 'DEBT.md', { line: 3 })).toBe(`${prefix}${rest}DEBT.md?${query}#L3`);
});
