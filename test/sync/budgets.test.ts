import { expect, it } from 'vitest';
import { backlogOf, backlogText, withOnePercentChanged } from '../support/backlog.js';
import { BUDGETS, REQUESTS_PER_REPOSITORY } from '../support/budgets.js';
import { importUnderLimits } from '../support/import.js';
import { aTeam, TRACKERS } from '../support/team.js';

/** Three pages of any listing. */
const ITEMS = 210;

/** The budgets are the tracker's. Documents read from GitHub cost two more: the head commit, and the files. */
const READING = 2;

function aTeamWith(kind, count) {
  const team = aTeam(kind, { project: { limits: { creates: count } } });
  team.write(backlogText(backlogOf(count)));
  return team;
}

it.each(TRACKERS)('%s: a first sync, an unchanged night and a small change keep to their budgets', async (kind) => {
  const budget = BUDGETS[kind];
  const team = aTeamWith(kind, ITEMS);
  const first = await team.sync();
  expect(team.issues()).toHaveLength(ITEMS);
  expect(first.requests.length).toBeLessThanOrEqual(budget.first(ITEMS) + READING);

  team.loseLedger();
  const unchanged = await team.sync();
  expect(unchanged.mutations).toEqual([]);
  expect(unchanged.requests.length).toBeLessThanOrEqual(budget.unchanged(ITEMS) + READING);

  team.write(backlogText(withOnePercentChanged(backlogOf(ITEMS))));
  const changed = await team.sync();
  expect(changed.did.toSorted()).toEqual(['close', 'update', 'update']);
  // A reworded item has the whole tracker listed as well.
  expect(changed.requests.length).toBeLessThanOrEqual(2 * budget.unchanged(ITEMS) + 2 * changed.did.length + READING);
});

it("other people's issues cost a first sync one request for each hundred, and an unchanged night none", async () => {
  const nights = async (others) => {
    const team = aTeamWith('github', 10);
    for (let at = 0; at < others; at++) team.person.open(`Bug report ${at}`);
    return [(await team.sync()).requests.length, (await team.sync()).requests.length];
  };
  const [first, unchanged] = await nights(1);
  expect(await nights(301)).toEqual([first + 3, unchanged]);
});

it("an organisation's unchanged night keeps to its budget for each repository", async () => {
  const repositories = Array.from({ length: 20 }, (_, at) => `acme/service-${at}`);
  const team = aTeam('github');
  const { repository: _, ...tracker } = team.project.tracker;
  team.project = {
    name: 'acme',
    organization: { name: 'acme', include: ['service-*'] },
    documents: ['DEBT.md'],
    tracker,
  };
  for (const name of repositories) {
    team.sandbox.github.addRepository(name, { isPrivate: true });
    team.sandbox.github.as('maria', name).commit({ 'DEBT.md': backlogText(backlogOf(10)) });
  }
  const first = await team.run();
  expect(first.projects.map(({ changes }) => changes.length)).toEqual(repositories.map(() => 10));

  const { requests, mutations } = await team.run();
  expect(mutations).toEqual([]);
  expect(requests.length).toBeLessThanOrEqual(REQUESTS_PER_REPOSITORY * repositories.length);
});

it('an import of more creates than GitHub allows in an hour paces itself, and no request is refused', async () => {
  expect(await importUnderLimits('github', 510)).toMatchObject({ issues: 510, refused: 0 });
});
