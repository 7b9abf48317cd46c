import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/model/errors.js';
import { FileLedger } from '../../../src/state/ledgers/file.js';
import { aFolder } from '../../support/checkout.js';

function aLedger() {
  const stateDir = join(aFolder().path, '.debtsync');
  const file = () => join(stateDir, 'ledger', readdirSync(join(stateDir, 'ledger'))[0]);
  const reread = async () => Object.fromEntries(await new FileLedger(stateDir).readTable('t'));
  return { stateDir, file, reread, ledger: new FileLedger(stateDir) };
}

describe('the file ledger', () => {
  it('creates nothing until the first write, and then keeps out of git', async () => {
    const { ledger, stateDir } = aLedger();
    await Promise.all([ledger.readTable('t'), ledger.read('t', ['a']), ledger.write('t', {}), ledger.drop('t')]);
    expect(existsSync(stateDir)).toBe(false);
    await ledger.write('t', { a: '1' });
    expect(readFileSync(join(stateDir, '.gitignore'), 'utf8')).toBe('*\n');
  });

  it('only appends to a large table', async () => {
    const { ledger, file } = aLedger();
    await ledger.write('t', Object.fromEntries(Array.from({ length: 10_000 }, (_, index) => [index, 'value'])));
    const [before, { ino }] = [readFileSync(file(), 'utf8'), statSync(file())];
    await ledger.write('t', { 5: 'new' });
    expect(readFileSync(file(), 'utf8').slice(before.length)).toBe('\n[["5","new"]]\n');
    expect(statSync(file()).ino).toBe(ino);
  });

  it('stays small under churn, and loses no write of two processes while it compacts', async () => {
    const { ledger, stateDir, file, reread } = aLedger();
    const churn = async (each, name) => {
      for (let round = 0; round < 40; round++) {
        const noise = Array.from({ length: 50 }, (_, index) => [`gone ${index}`, null]);
        await each.write('t', { ...Object.fromEntries(noise), [`${name}${round}`]: 'kept' });
      }
    };
    await Promise.all([churn(ledger, 'a'), churn(new FileLedger(stateDir), 'b')]);
    expect(Object.keys(await reread())).toHaveLength(80);
    expect((await ledger.readTable('t')).size).toBe(80);
    expect(statSync(file()).size).toBeLessThan(10_000);
  });

  it('skips a write that a crash cut short, and keeps those around it', async () => {
    const { ledger, file, reread } = aLedger();
    await ledger.write('t', { a: '1' });
    appendFileSync(file(), '\n[["b","2"],["c","');
    expect(await reread()).toEqual({ a: '1' });
    await ledger.write('t', { d: '4' });
    expect(await reread()).toEqual({ a: '1', d: '4' });
  });

  it.each(['', '\0\0\0', 'not JSON\n[1]\n'])('starts again from a file that holds %j', async (text) => {
    const { ledger, file, reread } = aLedger();
    await ledger.write('t', { a: '1' });
    writeFileSync(file(), text);
    await ledger.write('t', { b: '2' });
    expect(await reread()).toEqual({ b: '2' });
  });

  it("leaves a newer version's file alone", async () => {
    const { ledger, file } = aLedger();
    await ledger.write('t', { a: '1' });
    writeFileSync(file(), '{"version":2}\n');
    await expect(ledger.write('t', { b: '2' })).rejects.toThrow('written by a newer debtsync');
    expect(readFileSync(file(), 'utf8')).toBe('{"version":2}\n');
  });

  it('names a folder that cannot be used', async () => {
    const { ledger, stateDir } = aLedger();
    writeFileSync(stateDir, 'a file');
    const error = await ledger.write('t', { a: '1' }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`State cannot be kept in ${stateDir}`);
  });
});
