import { expect, it } from 'vitest';
import { checklist, DEBTS } from '../../support/documents.js';
import { aTeam } from '../../support/team.js';

it('mourns a trashed issue whose item had traded keys with a namesake, and replaces it only when asked', async () => {
  const team = aTeam('linear');
  const namesakes = [DEBTS.cache, DEBTS.retry].map((debt) => ({ ...debt, title: 'Add tests' }));
  for (const items of [namesakes, namesakes.toReversed()]) {
    team.write(checklist(items));
    await team.sync();
  }
  team.sandbox.linear.as('maria').trash('ENG-1');
  expect(await team.sync()).toMatchObject({ did: [], rules: ['issue-gone'] });
  expect((await team.sync({ recreate: true })).did).toEqual(['create']);
  expect(await team.sync()).toMatchObject({ did: [], rules: [] });
});
