import { expect, test } from 'vitest';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { RepositoryMemory } from '../../src/state/repository-memory.js';
import { newRun } from '../../src/sync/handlers.js';
import { ONBOARDING_BRANCH } from '../../src/sync/onboarding/onboard.js';
import { RunLimit } from '../../src/sync/plan/run-limit.js';
import { anOrganization } from '../support/organization.js';
import stored from './onboarding-version-1.json' with { type: 'json' };

async function withDescription(body) {
  const acme = anOrganization({ web: { 'DEBT.md': stored.document } }, { project: { limits: { creates: 0 } } });
  await acme.run();
  acme.maria('web').editPullRequest(1, { body });
  return acme;
}

test('a pull request of version 1 is still found, and still gives consent', async () => {
  expect(ONBOARDING_BRANCH).toBe(stored.branch);
  const acme = await withDescription(stored.body);
  acme.maria('web').pushToPullRequest(1, stored.files);
  acme.maria('web').mergePullRequest(1);
  expect((await acme.team.sync()).did).toEqual(['create']);
});

test('a description of a later version is left alone', async () => {
  const acme = await withDescription(stored.body.replace(' v1 ', ' v2 '));
  expect(await acme.team.sync()).toMatchObject({ error: expect.stringContaining('newer debtsync'), mutations: [] });
});

test('the ledger rows of version 1 are still read', async () => {
  const ledger = new MemoryLedger();
  for (const [table, rows] of Object.entries(stored.ledger)) await ledger.write(table, rows);
  const [[id, project]] = Object.keys(stored.ledger['onboarding-claims']).map((key) => key.split(' '));
  expect(await new RepositoryMemory(ledger, project).missedFile(5)).toBe(5);
  expect(await new RunLimit(ledger, 'onboarding-claims').claim({ ...newRun(0, null, {}), id }, 'other', 1, 5)).toBe(1);
});
