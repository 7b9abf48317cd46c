import { describe, expect, test } from 'vitest';
import { aTeam } from '../support/team.js';

const TITLES = [
  'Slow search',
  'Lost refunds',
  'Flaky login test',
  'Old image library',
  'Unbounded export',
  'Stale price cache',
];
const task = (title: string, status = 'open') =>
  `---\nstatus: ${status}\n---\n# ${title}\n\n## Problem\n\n${title} hurts.\n\n## Steps\n\n- [ ] Measure\n- [ ] Mend\n`;
const pathOf = (at: number, folder = 'tasks') => `${folder}/00${at + 1}-task.md`;

describe.each(['github', 'linear'])('a folder with one file for each item, on %s', (kind) => {
  async function synced(project = {}) {
    const team = aTeam(kind, { project: { documents: ['tasks'], ...project } });
    team.write({
      'tasks/README.md': '# Tasks\n\n- [ ] Copy the template\n',
      ...Object.fromEntries(TITLES.map((title, at) => [pathOf(at), task(title)])),
    });
    expect((await team.sync()).did).toEqual(TITLES.map(() => 'create'));
    return team;
  }

  test('moving a file to done/ closes its issue, and moving it back reopens it', async () => {
    const team = await synced();
    team.write({ [pathOf(0)]: null, [pathOf(0, 'tasks/done')]: task('Slow search') });
    expect((await team.sync()).did).toEqual(['close']);
    expect(team.issue('Slow search').state).toBe('done');
    expect((await team.sync()).mutations).toEqual([]);

    team.write({ [pathOf(0)]: task('Slow search'), [pathOf(0, 'tasks/done')]: null });
    expect((await team.sync()).did).toEqual(['reopen']);
    expect(team.issues()).toHaveLength(TITLES.length);
  });

  test('deleting a file trips no brake, and touches no other issue', async () => {
    const team = await synced({ onRemoved: 'close' });
    team.write({ [pathOf(1)]: null });
    expect(await team.sync()).toMatchObject({ did: ['close'], error: null });
    expect(team.issues().filter(({ state }) => state !== 'open')).toMatchObject([{ title: 'Lost refunds' }]);
  });

  test('an issue closed by hand is written to its front matter', async () => {
    const team = await synced({ writeBack: true });
    team.person.close(team.issue('Lost refunds'));
    await team.sync();
    expect(team.sandbox.github.state().pullRequests).toMatchObject([
      { files: { [pathOf(1)]: task('Lost refunds', 'done') } },
    ]);
  });
});

describe.each(['github', 'linear'])('a plan index, on %s', (kind) => {
  const index = [
    '# Repairs',
    '| Plan | Status |',
    '|-|-|',
    '| [01-tax.md](01-tax.md) | Open |',
    '| [02-mail.md](02-mail.md) | Open |',
  ].join('\n');
  const plan = (title: string) =>
    `# ${title}\n\n${title} soon.\n\n## Done when\n\n- [ ] It is tested\n\n## Steps\n\n- [ ] Start\n`;
  const plans = { 'plans/01-tax.md': plan('Round the tax'), 'plans/02-mail.md': plan('Queue the mail') };

  test.each(['plans/index.md', 'plans'])(
    'with the documents %s gives each plan one issue, with its text',
    async (pattern) => {
      const team = aTeam(kind, { project: { documents: [pattern] } });
      team.write({ 'plans/index.md': index, ...plans });
      await team.sync();
      expect(team.issues()).toMatchObject([
        { title: 'Round the tax', body: expect.stringMatching(/Round the tax soon\.[^]*It is tested/) },
        { title: 'Queue the mail' },
      ]);
      expect((await team.sync()).mutations).toEqual([]);
    },
  );

  test('a plan that has an issue gets no second one when an index begins to list it', async () => {
    const team = aTeam(kind, { project: { documents: ['plans'] } });
    team.write({ 'plans/001-tax.md': task('Round the tax') });
    await team.sync();
    team.write({ 'plans/index.md': '# Repairs\n\n| Plan | Status |\n|-|-|\n| [001-tax.md](001-tax.md) | Open |\n' });
    await team.sync();
    await team.sync();
    expect(team.issues()).toMatchObject([{ title: 'Round the tax', state: 'open' }]);
  });

  test('a plan that is written later fills the same issue, and one that is deleted erases nothing', async () => {
    const team = aTeam(kind, { project: { documents: ['plans/index.md'] } });
    team.write({ 'plans/index.md': index });
    await team.sync();
    team.write(plans);
    await team.sync();
    const before = team.issues();
    expect(before.map(({ title }) => title)).toEqual(['Round the tax', 'Queue the mail']);

    team.write({ 'plans/01-tax.md': null });
    const { findings } = await team.sync();
    expect(team.issues()).toEqual(before);
    expect(findings).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining('plans/01-tax.md is not in') }),
    );
    team.write(plans);
    await team.sync();
    expect(team.issues()).toEqual(before);
  });
});
