import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openRuntime } from '../../jobs/runtime.js';
import { configOf } from '../../src/config/config.js';
import { withDefaults } from '../../src/config/defaults.js';
import { configFile } from '../../src/config/schema.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { startSandbox } from '../sandbox/index.js';
import { makeFolder } from '../support/cli.js';
import { checklist, DEBTS } from '../support/documents.js';
import { startRedis } from '../support/redis.js';
import { PEOPLE, personIn, projectIn, secretsFor } from '../support/team.js';
import { describeContract } from './contract.js';
import { TODAY, trackerRig } from './rig.js';

/** The trackers of the sandbox. A new one needs a line here, its options in `projectIn` and a person in `personIn`. */
const TRACKERS = [
  {
    name: 'GitHub with a board',
    kind: 'board',
    mention: '@sam',
    creation: /^createIssue$/,
    revoke: (at) => at.github.revokeToken('bot'),
  },
  {
    name: 'Linear',
    kind: 'linear',
    mention: 'https://linear.app/acme/profiles/sam',
    creation: /^issue(Batch)?Create$/,
    revoke: (at) => at.linear.revoke('bot'),
  },
];

describe.each(TRACKERS)('$name', ({ kind, ...traits }) => {
  async function openRig() {
    const rig = await trackerRig((url) => projectIn(url, kind).tracker, { people: PEOPLE, env: secretsFor('') });
    rig.sandbox.github.addMember('sam');
    return { ...rig, person: personIn(rig.sandbox, kind) };
  }
  describeContract({ openRig, ...traits });
});

describe.each(['in-process', 'BullMQ'])('under the %s runner', (runner) => {
  let redis;
  beforeAll(async () => {
    if (runner === 'BullMQ') redis = await startRedis();
  });
  afterAll(() => redis?.stop());

  it.each(TRACKERS)('$name follows a document through its nights', async ({ kind }) => {
    const [sandbox, folder] = [await startSandbox(), makeFolder()];
    onTestFinished(() => sandbox.close().then(folder.remove));
    await redis?.flush();
    sandbox.github.addMember('sam');
    const person = personIn(sandbox, kind);
    const env = { ...secretsFor(sandbox.url), REDIS_URL: redis?.url };
    const file = withDefaults({ projects: [projectIn(sandbox.url, kind)], people: PEOPLE });
    const config = configOf(configFile.parse(file), join(folder.path, 'debtsync.yaml'));

    async function sync(items) {
      folder.write('DEBT.md', checklist(items));
      sandbox.requests.length = 0;
      const runtime = await openRuntime({ env, stateDir: join(folder.path, '.debtsync'), options: config.runtime });
      const work = createHandlers({ config, env, ledger: runtime.ledger, context: runtime.context });
      const { result } = await runtime.sync(work, { entries: ['shop'], today: TODAY }).finally(() => runtime.close());
      const [{ changes, findings }] = result.projects;
      return [...changes.map(({ type, outcome }) => `${type} ${outcome}`), ...findings.map(({ rule }) => rule)];
    }

    const cache = { ...DEBTS.cache, id: 'DEBT-1', fields: { Priority: 'P1', Target: '2027-06-01', Owner: '@maria' } };
    const retry = { ...DEBTS.retry, id: 'DEBT-2', fields: { 'Depends on': 'DEBT-1' } };
    expect(await sync([cache, retry])).toEqual(['create applied', 'create applied', 'link applied']);
    const [first, second] = person.issues();
    expect(first).toMatchObject({ title: cache.title, priority: 'P1', target: '2027-06-01', owners: ['maria'] });
    expect(second.blockedBy).toHaveLength(1);

    person.start(second);
    person.schedule(first, '2027-07-07');
    expect(await sync([cache, retry])).toEqual(['drift']);
    expect(sandbox.mutations()).toEqual([]);

    expect(await sync([cache, { ...retry, done: true }])).toContain('close applied');
    expect(person.issues()).toMatchObject([{ target: '2027-07-07' }, { state: 'done', column: 'Done' }]);
  });
});
