import { expect, it } from 'vitest';
import { parseRemote } from '../../../src/sources/local/remote.js';

const shop = { url: 'https://github.com/acme/shop', repository: 'acme/shop' };

it.each([
  ['https://github.com/acme/shop', shop],
  ['https://x-access-token:s3cret@github.com/acme/shop.git/', shop],
  ['git@github.com:acme/shop.git', shop],
  ['git@github-work:acme/shop.git', shop],
  ['ssh://git@ssh.github.com:443/acme/shop.git', shop],
  ['https://github.example.com:8443/acme/shop', { ...shop, url: 'https://github.example.com:8443/acme/shop' }],
  ['ssh://git@gitlab.com:22/acme/web/shop.git', { url: 'https://gitlab.com/acme/web/shop', repository: null }],
  ['git@bitbucket.org:acme/shop.git', null],
  ['/srv/git/shop.git', null],
  ['file:///srv/git/shop.git', null],
  ['C:\\git\\shop', null],
])('reads the remote %s', (address, expected) => {
  expect(parseRemote(address)).toEqual(expected);
});

it('knows a GitHub Enterprise Server by its given address', () => {
  expect(parseRemote('git@code.example.com:acme/shop.git', 'https://code.example.com').repository).toBe('acme/shop');
});
