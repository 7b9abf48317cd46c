import { expect, it } from 'vitest';
import { aTeam } from '../support/team.js';

function anOrganization(projects) {
  const team = aTeam('github', {
    project: { name: 'everything', repository: undefined, organization: { name: 'acme' }, tracker: null },
    config: { channels: [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL', projects }] },
  });
  team.write('- [ ] Replace the cart cache\n  - Target: 2026-12-01\n');
  const night = async () => {
    await team.run();
    await team.nextNight();
    return team.sandbox.chat.messages.splice(0).map(({ body }) => body.text);
  };
  return { sandbox: team.sandbox, night };
}

it.each(['everything', 'acme/shop'])(
  'tells a channel for %s of a failed listing once, and of its end',
  async (name) => {
    const { sandbox, night } = anOrganization([name]);
    expect(await night()).toEqual(['Debt digest for acme/shop: 1 overdue']);
    sandbox.fail('github', { status: 401, body: { message: 'Bad credentials' }, times: 99 });
    expect(await night()).toEqual(['Debt digest for everything: 1 problem needs attention']);
    expect(await night()).toEqual([]);
    sandbox.clearFaults();
    expect(await night()).toEqual(['Debt digest for acme/shop: 1 problem is over, 1 still late']);
    expect(await night()).toEqual([]);
  },
);

it('tells the channel of an organisation that a repository has dropped out of sight', async () => {
  const { sandbox, night } = anOrganization(['everything']);
  sandbox.github.addRepository('acme/empty');
  await night();
  sandbox.github.repository().isArchived = true;
  expect(await night()).toEqual(['Debt digest for acme/shop: 1 problem needs attention']);
  expect(await night()).toEqual([]);
});
