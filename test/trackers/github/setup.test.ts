import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { anItem } from '../../support/items.js';
import { PEOPLE, QUIET } from '../rig.js';
import { BOARD, githubRig } from './rig.js';

const item = anItem({ priority: 'P1', milestone: '1.0' });

describe('Enterprise Server', () => {
  it('is reached at its own GraphQL and REST paths', async () => {
    const rig = await githubRig();
    // The sandbox serves it below /github, which stands for the server's host.
    const { fetch } = globalThis;
    const paths = new Set();
    vi.spyOn(globalThis, 'fetch').mockImplementation((url, init) => {
      paths.add(new URL(url).pathname);
      return fetch(url.replace('/api/', '/github/api/'), init);
    });
    onTestFinished(() => void vi.restoreAllMocks());
    rig.entry.apiUrl = `${rig.sandbox.url}/api/v3`;
    expect(rig.shown(await rig.made(item)).milestone).toBe('1.0');
    expect([...paths]).toEqual(['/api/graphql', '/api/v3/repos/acme/shop/milestones']);
  });

  it('syncs all else when it is too old for links, duplicates and board events', async () => {
    const missingFields = ['Issue.blockedBy', 'Issue.duplicateOf', 'ProjectV2ItemStatusChangedEvent.wasAutomated'];
    const rig = await githubRig({ board: BOARD }, { github: { missingFields } });
    const [issue, twin] = [await rig.made(item), await rig.made(item)];
    expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'P1' });
    expect(await rig.verdict(item, issue, { dependsOn: [twin.id] })).toEqual(QUIET);
    const tracker = await rig.open();
    await tracker.closeAsDuplicate(twin, issue);
    expect(rig.shown(twin).stateReason).toBe('NOT_PLANNED');
    expect(await tracker.checkUp()).toContainEqual(expect.objectContaining({ subject: 'dependencies in acme/shop' }));
  });
});

describe('a repository', () => {
  it.each([
    [
      'that is archived',
      (github) => Object.assign(github.repository(), { isArchived: true }),
      /acme\/shop is archived/,
    ],
    ['that the account can only triage', (github) => github.setPermission('bot', 'TRIAGE'), /bot has no write access/],
  ])('%s can be planned against, and is sent no write', async (_, spoil, message) => {
    const rig = await githubRig();
    spoil(rig.github);
    expect((await (await rig.open()).describe()).limitations).toEqual([expect.stringMatching(message)]);
    await expect(rig.create(item)).rejects.toThrow(message);
    expect(rig.sandbox.mutations()).toEqual([]);
  });

  it('keeps its issues through a rename', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.github.renameRepository('acme/shop', 'store');
    await rig.update({ ...item, milestone: '2.0' }, issue);
    expect(rig.shown(issue).milestone).toBe('2.0');
    const tracker = await rig.open();
    expect((await tracker.resolve(['acme/shop#1', 'acme/store#1'])).size).toBe(2);
    expect((await tracker.checkUp())[0]).toMatchObject({
      verdict: 'warning',
      message: expect.stringContaining('acme/store'),
    });
  });
});

describe('checkUp', () => {
  it('reports on the repository, the board and the people', async () => {
    const rig = await githubRig({ board: BOARD }, { people: { ...PEOPLE, '@lee': { github: 'lee' } } });
    expect((await (await rig.open()).checkUp()).map(Object.values)).toEqual([
      ['repository acme/shop', 'ok', 'bot can write its issues, which are private.'],
      [
        'board acme/1',
        'ok',
        '"Debt" can be written, and is private. Priority and Target will be added by the next write.',
      ],
      [
        'Status on board acme/1',
        'ok',
        'open is "Todo", in_progress is "In Progress", blocked is "Todo", done is "Done", dropped is "Done".',
      ],
      [
        'people in acme/shop',
        'warning',
        '@lee (lee) cannot be assigned. Check the login, and its access to the repository.',
      ],
      ['pace', 'ok', expect.stringContaining('20 a minute and 450 an hour')],
    ]);
  });

  it('warns of a column that would be added', async () => {
    const rig = await githubRig({ board: { ...BOARD, number: 2 } });
    rig.github.addBoard('acme', { statuses: ['Offen', 'Fertig'] });
    const warnings = (await (await rig.open()).checkUp()).filter(({ verdict }) => verdict === 'warning');
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/Done will be added.*tracker.board.statuses/) }]);
  });

  it.each([
    ['a revoked token', (github) => github.revokeToken('bot'), /GITHUB_TOKEN.*expired/],
    [
      'a hidden repository',
      (github) => github.setPermission('bot', 'NONE'),
      /no repository acme\/shop. Check tracker.repository/,
    ],
    ['issues turned off', (github) => Object.assign(github.repository(), { hasIssuesEnabled: false }), /turned off/],
    [
      'a token without Issues',
      (github) => github.addToken('bot', { login: 'bot', denied: ['issues'] }),
      /permission for Issues/,
    ],
    [
      'a token without boards',
      (github) => github.addToken('bot', { login: 'bot', scopes: ['repo'] }),
      /"project" scope/,
    ],
  ])('fails on %s', async (_, spoil, message) => {
    const rig = await githubRig({ board: BOARD });
    spoil(rig.github);
    const failed = (await (await rig.open()).checkUp()).filter(({ verdict }) => verdict === 'failed');
    expect(failed).toMatchObject([{ message: expect.stringMatching(message) }]);
  });
});
