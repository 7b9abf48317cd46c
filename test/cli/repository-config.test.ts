import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callCli } from '../support/call-cli.js';
import { aCheckout } from '../support/checkout.js';
import { checklist, DEBTS } from '../support/documents.js';
import { anInstallation } from '../support/installation.js';

const { cache, retry } = DEBTS;
const FILES = { 'DEBT.md': checklist([cache]), 'notes/work.md': checklist([retry]) };
const OWN = 'documents: [notes/work.md]\n';

function aTeamCheckout(text, env = {}) {
  const { path } = aCheckout({ ...FILES, 'debtsync.yaml': text }, { origin: 'git@github.com:acme/web.git' });
  return { path, run: (...args) => callCli(args, { cwd: path, env }) };
}

describe('in a checkout that has only its own file', () => {
  it.each([
    [OWN, 'notes/work.md'],
    ['minPriority: P1\n', 'DEBT.md'],
  ])('scan under %j reads %s', async (text, path) => {
    const { stdout } = await aTeamCheckout(text).run('scan', '--format', 'json');
    expect(JSON.parse(stdout).documents).toMatchObject([{ path, project: 'acme/web' }]);
  });

  it('check applies its rules, and has no central limit to compare with', async () => {
    const { code, stdout } = await aTeamCheckout(`${OWN}require: [owner]\nlimits: { creates: 99 }`).run(
      'check',
      '--format',
      'json',
    );
    expect([code, JSON.parse(stdout).findings]).toMatchObject([1, [{ rule: 'missing-field', path: 'notes/work.md' }]]);
  });

  it('check marks a mistake on its line', async () => {
    const { run } = aTeamCheckout(`${OWN}allowPublic: true\n`);
    expect(await run('check', '--format', 'github', '--base', 'main')).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/^::error file=debtsync.yaml,line=2,.*allowPublic cannot be set/),
    });
    const [result] = JSON.parse((await run('check', '--format', 'sarif')).stdout).runs[0].results;
    expect(result.locations[0].physicalLocation.region.startLine).toBe(2);
  });

  it.each(['pull', 'sync'])('%s says that it needs the central file', async (command) => {
    expect(await aTeamCheckout(OWN).run(command)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--config CENTRAL_FILE --project OWNER/NAME'),
    });
  });
});

describe('under the central file', () => {
  async function anOrganization(repositories, project = {}) {
    const entry = { name: 'all', organization: { name: 'acme' }, dashboard: false, ...project };
    const acme = await anInstallation('linear', {}, { project: entry, config: { version: 2 } });
    for (const [name, files] of Object.entries(repositories)) {
      acme.sandbox.github.addRepository(`acme/${name}`);
      acme.sandbox.github.as('maria', `acme/${name}`).commit({ ...FILES, ...files });
    }
    return acme;
  }

  it('each command reads the documents that a repository names, past one that is broken', async () => {
    const acme = await anOrganization({ web: { 'debtsync.yaml': OWN }, api: { 'debtsync.yaml': 'branch: old' } });
    for (const command of ['scan', 'plan', 'report']) {
      const { stdout } = await acme.run(command, '--format', 'json');
      const shown = [retry.title, cache.title, 'branch cannot be set'].map((text) => stdout.includes(text));
      expect([command, ...shown]).toEqual([command, true, false, true]);
    }
    expect((await acme.run('doctor', '--project', 'acme/web')).stdout).toContain('own options are in effect');
  });

  it('report leaves out a repository that has not joined, and says so', async () => {
    const { stdout } = await (await anOrganization({ web: { 'debtsync.yaml': OWN }, api: {} })).run('report');
    expect(stdout).toContain('not joined are left out: acme/api.');
    expect(stdout).not.toContain(cache.title);
  });

  it('the command that a brake suggests lifts it for that repository alone', async () => {
    const files = { web: { 'debtsync.yaml': OWN }, api: { 'debtsync.yaml': '' } };
    const acme = await anOrganization(files, { limits: { creates: 0 } });
    const [, command] = /"debtsync (sync [^"]*)"/.exec((await acme.json('sync')).findings[0].message) ?? [];
    await acme.run(...command.split(' '));
    expect(acme.person.issues()).toMatchObject([{ title: retry.title }]);
  });

  it("pull edits the documents that the checkout's file names", async () => {
    const acme = await anOrganization({ web: { 'debtsync.yaml': OWN } });
    await acme.run('sync');
    acme.person.close(acme.person.issues()[0]);
    const { path, run } = aTeamCheckout(OWN, acme.variables);
    await run('pull', '--config', join(acme.path, 'debtsync.yaml'), '--project', 'acme/web');
    expect(readFileSync(join(path, 'notes/work.md'), 'utf8')).toContain('[x]');
  });
});
