import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LocalSource } from '../../../src/sources/local/source.js';
import { aCheckout, aFolder } from '../../support/checkout.js';

const textsOf = ({ files }) =>
  Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]));

async function historyOf(root, patterns, timeZone = 'UTC') {
  const history = await new LocalSource({ root, patterns }).history(timeZone);
  const { days } = history;
  const blobs = await history.read(days.flatMap(({ files }) => files.map(({ blob }) => blob)));
  return days.map(({ day, files }) => [
    day,
    textsOf({ files: files.map(({ path, blob }) => ({ path, bytes: blobs.get(blob) })) }),
  ]);
}

describe('history', () => {
  it("holds each day's last version, through a rename and a deletion, and ignores other files", async () => {
    const repo = aCheckout({ 'app/TODO.md': 'one', 'app/debt/old.md': 'old' });
    repo.commit({ 'app/TODO.md': 'two' }, '2026-10-02T09:00:00Z');
    repo.commit({ 'app/TODO.md': 'three' }, '2026-10-02T17:00:00Z');
    repo.commit({ 'README.md': 'other' }, '2026-10-03T09:00:00Z');
    repo.git('mv', 'app/TODO.md', 'app/DEBT.md');
    repo.git('rm', 'app/debt/old.md');
    repo.commit({}, '2026-10-04T09:00:00Z');
    expect(await historyOf(join(repo.path, 'app'), ['DEBT.md', 'debt/*.md'])).toEqual([
      ['2026-10-01', { 'TODO.md': 'one', 'debt/old.md': 'old' }],
      ['2026-10-02', { 'TODO.md': 'three', 'debt/old.md': 'old' }],
      ['2026-10-04', { 'DEBT.md': 'three' }],
    ]);
  });

  it('counts days in the given zone', async () => {
    const repo = aCheckout({ 'DEBT.md': '1' });
    for (const day of [3, 5]) repo.commit({ 'DEBT.md': `${day}` }, `2026-10-0${day}T12:00:00Z`);
    const versions = await historyOf(repo.path, ['DEBT.md'], 'Pacific/Auckland');
    expect(versions.map(([day]) => day)).toEqual(['2026-10-02', '2026-10-04', '2026-10-06']);
  });

  it('is null outside a checkout', async () => {
    expect(await new LocalSource({ root: aFolder({}).path, patterns: ['DEBT.md'] }).history('UTC')).toBeNull();
  });
});

describe('the base of a change', () => {
  it('is where the branch left the ref, with renamed documents under their new paths', async () => {
    const repo = aCheckout({ 'TODO.md': 'before', 'src/cart.ts': 'code' });
    repo.git('branch', 'feature');
    repo.commit({ 'TODO.md': 'what main did since' });
    repo.git('switch', 'feature');
    repo.git('mv', 'TODO.md', 'DEBT.md');
    repo.git('rm', 'src/cart.ts');
    repo.commit({});
    const base = await new LocalSource({ root: repo.path, patterns: ['DEBT.md'] }).base('main');
    expect(textsOf(base.snapshot)).toEqual({ 'DEBT.md': 'before' });
    expect(await base.existing(['src/cart.ts', 'src/', 'none'])).toEqual(new Set(['src/cart.ts', 'src/']));
  });

  it.each(['origin/main', '--all'])('refuses %s, which is no commit here', async (ref) => {
    const source = new LocalSource({ root: aCheckout({ 'DEBT.md': '' }).path, patterns: ['DEBT.md'] });
    await expect(source.base(ref)).rejects.toThrow(`has no commit "${ref}"`);
  });
});
