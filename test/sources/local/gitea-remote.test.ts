import { expect, it } from 'vitest';
import { parseRemote } from '../../../src/sources/local/remote.js';

it.each([
  ['git@codeberg.org:acme/shop.git', undefined, 'https://codeberg.org'],
  ['https://gitea.example.com/acme/shop', undefined, 'https://gitea.example.com'],
  ['ssh://git@example.com:2222/acme/shop.git', 'https://example.com/git', 'https://example.com/git'],
  ['http://localhost:3000/acme/shop.git', 'http://localhost:3000', 'http://localhost:3000'],
])('%s is on a Gitea, by its name or by the configured %s', (address, configured, giteaUrl) => {
  expect(parseRemote(address, undefined, configured)).toEqual({
    url: `${giteaUrl}/acme/shop`,
    repository: 'acme/shop',
    giteaUrl,
  });
});

it('takes no remote on another host for the configured Gitea', () => {
  expect(parseRemote('git@github.com:acme/shop.git', undefined, 'https://example.com')).not.toHaveProperty('giteaUrl');
});
