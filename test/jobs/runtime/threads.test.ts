import { expect, onTestFinished, test } from 'vitest';
import { ReaderPool } from '../../../jobs/threads/pool.js';
import { readHere } from '../../../src/sync/reading/request.js';
import { backlogOf, backlogText } from '../../support/backlog.js';

const requestFor = (items) => ({
  files: [{ path: 'DEBT.md', bytes: Buffer.from(backlogText(backlogOf(items))), options: {} }],
  plans: { files: [], unreadable: [] },
});

function aPool() {
  const pool = new ReaderPool();
  onTestFinished(() => pool.close());
  return pool;
}

test('a small project starts no thread', async () => {
  const pool = aPool();
  expect([(await pool.read(requestFor(50))).documents[0].items.length, pool.isOpen]).toEqual([50, false]);
});

test('a large document is read in a thread, with the same result, while timers run', async () => {
  const [pool, request] = [aPool(), requestFor(1000)];
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const reading = await pool.read(request).finally(() => clearInterval(timer));
  expect([pool.isOpen, turns > 0]).toEqual([true, true]);
  expect(reading).toEqual(readHere(request));
});

test('many small projects add up to a thread', async () => {
  const pool = aPool();
  const readings = await Promise.all(Array.from({ length: 20 }, () => pool.read(requestFor(50))));
  expect([pool.isOpen, new Set(readings.map(({ documents }) => documents[0].items.length))]).toEqual([
    true,
    new Set([50]),
  ]);
});
