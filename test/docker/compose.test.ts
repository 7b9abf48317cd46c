import { describe, expect, it } from 'vitest';
import { read, services } from './files.js';

const { worker, redis, gitea } = services;

it('the build is given only the files that are named, and so never the secrets in .env', () => {
  const [first, ...exceptions] = read('.dockerignore').match(/^[^#\n].*/gm);
  expect(first).toBe('*');
  expect(exceptions.filter((line) => !/^![\w.-]+$/.test(line) || line.startsWith('!.env'))).toEqual([]);
});

describe('the compose file', () => {
  it.each([
    ['worker', worker],
    ['redis', redis],
  ])(
    'restarts %s, on a read-only root, with no port or name that would expose it or stop it scaling',
    (_name, service) => {
      expect(service).toMatchObject({ restart: 'unless-stopped', read_only: true, cap_drop: ['ALL'] });
      expect([service.ports, service.container_name]).toEqual([undefined, undefined]);
    },
  );

  it('starts Gitea only when asked to, and opens it to this machine alone', () => {
    expect(gitea).toMatchObject({ profiles: ['gitea'], ports: [expect.stringMatching(/^127\.0\.0\.1:/)] });
  });

  it('makes Redis keep every write and evict nothing', () => {
    expect(redis.command.join(' ')).toContain('--appendonly yes --appendfsync always --maxmemory-policy noeviction');
  });
});
