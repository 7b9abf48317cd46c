import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { channelOptions } from '../../src/channels/registry.js';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { previewDigests, sendDigests } from '../../src/sync/digest.js';
import { aRun, late, task } from '../reports/digest/nights.js';
import { startSandbox } from '../sandbox/index.js';
import { fakeClock, serviceContext } from '../support/context.js';

const TYPES = ['slack', 'discord', 'teams', 'webhook'];
const DAY_MS = 86_400_000;
const channel = (type, stated = {}) => channelOptions.parse({ type, urlEnv: type.toUpperCase(), ...stated });
const oneLate = await aRun({ items: [late('A')] });

let sandbox;
let clock;
let ledger;
beforeEach(async () => {
  clock = fakeClock();
  ledger = new MemoryLedger();
  sandbox = await startSandbox({ clock });
});
afterEach(() => sandbox.close());

function send(runId, { result = oneLate, channels = [channel('slack')] } = {}) {
  const env = Object.fromEntries(TYPES.map((type) => [type.toUpperCase(), `${sandbox.url}/${type}/hush`]));
  return sendDigests({
    runId,
    startedAt: clock.now(),
    result,
    channels,
    people: {},
    ledger,
    env,
    context: serviceContext(clock),
  });
}

const told = () => sandbox.chat.messages.map((message) => message.channel).sort();
const everyChannel = { channels: TYPES.map((type) => channel(type)) };

it('sends each channel one digest for forty projects', async () => {
  const result = await aRun(Array.from({ length: 40 }, (_, n) => ({ name: `app${n}`, items: [late('A')] })));
  expect(await send('run-1', { ...everyChannel, result })).toEqual([]);
  expect(told()).toEqual(TYPES.toSorted());
  for (const { text } of sandbox.chat.messages) expect(text).toMatch(/for 40 projects.*40 overdue/);
});

it('sends nothing on a night with no news', async () => {
  await send('run-1');
  expect(await send('run-2')).toEqual([]);
  expect(told()).toEqual(['slack']);
});

it('sends once for a run, even if its retry has more to say', async () => {
  const result = await aRun({ items: [late('A'), late('B')] });
  await send('run-1');
  await send('run-1', { result });
  expect(told()).toHaveLength(1);
  await send('run-2', { result });
  expect(sandbox.chat.messages[1].body.text).toContain('1 newly overdue, 1 still late');
});

it('goes on past a dead channel, and retries only that one', async () => {
  sandbox.chat.revoked.add('/slack/hush');
  expect(await send('run-1', everyChannel)).toMatchObject([{ kind: 'not-found' }]);
  expect(told()).toEqual(['discord', 'teams', 'webhook']);
  sandbox.chat.revoked.clear();
  expect(await send('run-1', everyChannel)).toEqual([]);
  expect(told()).toEqual(TYPES.toSorted());
});

it.each([
  ['asks for a retry when a channel is throttled for minutes', '300', 'throttled'],
  ['lets the run end when a channel is throttled for hours', '7200', 'permanent'],
])('%s', async (_, seconds, kind) => {
  sandbox.fail('slack', { status: 429, headers: { 'retry-after': seconds } });
  expect(await send('run-1')).toMatchObject([{ kind }]);
});

it('goes on past a channel whose secret is missing', async () => {
  const failures = await send('run-1', { channels: [channel('slack', { urlEnv: 'UNSET' }), channel('teams')] });
  expect(failures).toMatchObject([{ kind: 'auth', message: expect.stringContaining('UNSET is not set') }]);
  expect(told()).toEqual(['teams']);
});

it('does not repeat a digest whose reply was lost, and leaves its news to the next run', async () => {
  sandbox.fail('slack', { when: 'after', drop: true });
  expect(await send('run-1')).toHaveLength(1);
  expect(await send('run-1')).toMatchObject([{ kind: 'permanent' }]);
  expect(told()).toHaveLength(1);
  await send('run-2');
  expect(sandbox.chat.messages[1].body.text).toContain('1 overdue');
});

it('does not repeat a digest when the ledger fails just after the post', async () => {
  sandbox.after('slack', () => vi.spyOn(ledger, 'write').mockRejectedValueOnce(new Error('The disk is full.')));
  await expect(send('run-1')).rejects.toThrow('The disk is full.');
  await send('run-1');
  expect(told()).toHaveLength(1);
});

it('keeps a memory for each of two filters on one address', async () => {
  const channels = [channel('slack', { rules: ['overdue'] }), channel('slack', { rules: ['due-soon'] })];
  const result = await aRun({ items: [late('A'), task('B', { target: '2026-12-26' })] });
  await send('run-1', { channels, result });
  await send('run-2', { channels, result });
  expect(told()).toHaveLength(2);
});

it.each([
  ['damaged', () => '{'],
  ['of a later version', (row) => row.replace('"version":1', '"version":2')],
])('starts afresh from a memory that is %s', async (_, spoil) => {
  await send('run-1');
  const rows = [...(await ledger.readTable('digests'))];
  await ledger.write('digests', Object.fromEntries(rows.map(([key, row]) => [key, spoil(row)])));
  expect(await send('run-2')).toEqual([]);
  expect(told()).toHaveLength(2);
});

it('keeps the ledger bounded, and free of secrets', async () => {
  for (let night = 0; night < 30; night++) {
    await send(`run-${night}`, { result: await aRun({ items: [late(`N${night}`)] }) });
    await clock.sleep(DAY_MS);
  }
  const rows = await ledger.readTable('digests');
  expect(told()).toHaveLength(30);
  expect(rows.size).toBeLessThan(10);
  expect(JSON.stringify([...rows])).not.toContain('hush');
});

it('previews what each channel would get, and uses up no news', async () => {
  const channels = [channel('slack'), channel('teams', { name: 'leads', minPriority: 'P0' })];
  const preview = await previewDigests({ result: oneLate, channels, people: {}, ledger });
  expect(preview).toContain('Channel slack (SLACK) would be sent:\n\nDebt digest for shop: 1 overdue');
  expect(preview).toContain('Channel leads would be sent nothing');
  expect((await ledger.readTable('digests')).size).toBe(0);
  await send('run-1', { channels });
  expect(await previewDigests({ result: oneLate, channels, people: {}, ledger })).not.toContain('overdue');
});

it('previews a digest once for all the channels that would get it', async () => {
  const channels = [channel('slack'), channel('teams', { name: 'leads' })];
  const preview = await previewDigests({ result: oneLate, channels, people: {}, ledger });
  expect(preview).toMatch(/^Channels slack \(SLACK\) and leads would be sent:\n/);
  expect(preview.match(/Debt digest/g)).toHaveLength(1);
});

it('previews with no channel, and does not take planned changes for an import', async () => {
  const changes = [
    { type: 'create', item: 'DEBT.md#A', title: 'Task A', fields: [], outcome: 'planned', reason: null },
  ];
  const preview = await previewDigests({
    result: await aRun({ items: [late('A')], changes }),
    channels: [],
    people: {},
    ledger,
  });
  expect(preview).toContain('Debt digest for shop: 1 overdue\n');
});
