import { describe, expect, test } from 'vitest';
import { payloadSchema } from '../../jobs/redis/queues.js';
import { FileLedger } from '../../src/state/ledgers/file.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { issueIdOf, scopeOf } from '../../src/trackers/linear/ids.js';
import { aFolder } from '../support/checkout.js';
import { aTeam } from '../support/team.js';
import version1 from './version-1.json' with { type: 'json' };

// Each sample is what a real run stored. None is ever edited: a new format gets a new file beside it.
describe.each([['version 1', version1]])('what %s stored', (_name, { document, issue, ledger, queued }) => {
  const channels = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];

  function heir({ hasIssue, hasLedger }) {
    const team = aTeam('github', { config: { channels } });
    team.write(document);
    if (hasIssue) team.sandbox.github.as('bot').createIssue(issue);
    if (hasLedger) team.ledger = new FileLedger(aFolder(ledger).path);
    return team;
  }

  test('in a marker still gives its baselines', async () => {
    const team = heir({ hasIssue: true });
    team.write(document.replace('P1', 'P0').replace('every deploy', 'each deploy'));
    expect(await team.sync()).toMatchObject({ did: ['update'], rules: ['overdue'] });
    expect(team.issues()).toMatchObject([{ priority: 'P0', body: expect.stringContaining('each deploy') }]);
  });

  test('in a marker still finds an item by its words', async () => {
    const team = heir({ hasIssue: true });
    team.write(document.replace(issue.title, 'Keep baskets in Redis'));
    expect((await team.sync()).did).toEqual(['update']);
  });

  test('in the ledger still knows of an issue that is gone', async () => {
    expect(await heir({ hasLedger: true }).sync()).toMatchObject({ did: [], rules: ['issue-gone', 'overdue'] });
  });

  test('in the ledger still knows what the channel was told', async () => {
    const team = heir({ hasIssue: true, hasLedger: true });
    expect((await team.sync()).rules).toEqual(['overdue']);
    expect(team.sandbox.state().messages).toEqual([]);
  });

  test('in a queued job is still applied', async () => {
    const team = heir({ hasIssue: true, hasLedger: true });
    const { job } = payloadSchema.parse(queued);
    expect(await createHandlers(team.setup()).apply(job.run, job.batch)).toMatchObject({
      applied: [{ outcome: 'applied' }],
    });
    expect(team.issues()).toHaveLength(2);
  });
});

test("Linear's derived ids have not changed", () => {
  expect(issueIdOf(scopeOf('team', 'shop'), 'DEBT.md#D-1', 0)).toBe('b0626875-3e03-4611-807c-48ced9edfa84');
});
