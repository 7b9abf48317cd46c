import { describe, expect } from 'vitest';
import { it } from './it.js';
import { SETTLED } from './workbench.js';

const late = { title: 'Late', target: '2026-01-01' };
const warningsOf = async (shop) =>
  (await shop.open().checkUp()).flatMap(({ verdict, message }) => (verdict === 'warning' ? message : []));

describe('a label that Linear refuses', () => {
  it('to create, by a rule of the team, is named beforehand, and added once it exists', async ({
    shop,
    linear,
    workspace,
  }) => {
    workspace.team('ENG').securitySettings.labelManagement = 'owner';
    expect(await warningsOf(shop)).toEqual([expect.stringContaining('no label tech-debt and overdue')]);
    expect(await shop.create([late])).toMatchObject([{ error: null }]);
    expect(linear.issue('ENG-1').labels).toEqual([]);
    expect(await shop.amend('ENG-1', late)).toMatchObject(SETTLED);
    workspace.addLabel({ name: 'overdue' });
    await shop.amend('ENG-1', late);
    expect(linear.issue('ENG-1').labels).toEqual(['overdue']);
  });

  it('to create for an app is reported by the next run', async ({ shop, workspace }) => {
    workspace.users[0].app = true;
    expect(await warningsOf(shop)).toEqual([expect.stringContaining('An app may not be allowed')]);
    expect(await shop.create([late])).toMatchObject([{ error: null }]);
    const tracker = shop.open();
    expect(await tracker.listOurs()).toHaveLength(1);
    expect((await tracker.describe()).limitations).toEqual([expect.stringContaining('no label tech-debt')]);
  });

  it('because it is a group is left out', async ({ project, linear, workspace }) => {
    workspace.addLabel({ name: 'Area', isGroup: true });
    const shop = project({ labels: ['area'] });
    await shop.create([{ title: 'A' }]);
    expect(linear.issue('ENG-1').labels).toEqual(['tech-debt']);
    expect(await warningsOf(shop)).toEqual([expect.stringContaining('"Area" is a label group')]);
  });

  it('beside another of its group holds back neither a create nor an update', async ({
    project,
    linear,
    workspace,
  }) => {
    const { id: parentId } = workspace.addLabel({ name: 'Health', isGroup: true });
    for (const name of ['fine', 'poor', 'overdue']) workspace.addLabel({ name, parentId });
    const shop = project({ labels: ['fine', 'poor'] });
    expect(await shop.create([{ title: 'A' }, { title: 'B' }])).toMatchObject([{ error: null }, { error: null }]);
    expect(await shop.amend('ENG-1', { ...late, title: 'A' })).toMatchObject({ error: null });
    expect(linear.issue('ENG-1')).toMatchObject({ labels: ['tech-debt', 'fine'], dueDate: '2026-01-01' });
  });
});

it('says that an OAuth token lasts a day, before it expires and after', async ({ project, clock }) => {
  const shop = project({ key: 'lin_oauth_0123456789abcdef' });
  expect(await warningsOf(shop)).toEqual([expect.stringContaining('lasts 24 hours')]);
  await clock.sleep(86_400_000);
  await expect(shop.open().listOurs()).rejects.toMatchObject({
    kind: 'auth',
    message: expect.stringContaining('24 hours'),
  });
});
