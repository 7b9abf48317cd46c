import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callCli } from '../support/call-cli.js';
import { aCheckout } from '../support/checkout.js';
import { checklist, DEBTS } from '../support/documents.js';
import { anInstallation } from '../support/installation.js';

const { cache, retry } = DEBTS;
const DOCUMENTS = { web: checklist([{ ...cache, fields: { Target: '2026-01-01' } }]), api: checklist([retry]) };

async function anOrganisation() {
  const project = { name: 'all', organization: { name: 'acme' }, documents: ['DEBT.md', 'TODO.md'] };
  const acme = await anInstallation('linear', {}, { project });
  for (const [name, text] of Object.entries(DOCUMENTS)) {
    acme.sandbox.github.addRepository(`acme/${name}`);
    acme.sandbox.github.as('maria', `acme/${name}`).commit({ 'DEBT.md': text });
  }
  return acme;
}

it('--project owner/name takes one repository of an organisation, in every command', async () => {
  const acme = await anOrganisation();
  for (const command of ['scan', 'check', 'plan', 'sync', 'report', 'status']) {
    const { code, stdout } = await acme.run(command, '--project', 'Acme/Web', '--format', 'json');
    expect([command, code, stdout.includes('acme/web'), stdout.includes('acme/api')]).toEqual([
      command,
      0,
      true,
      false,
    ]);
  }
  expect(acme.person.issues()).toMatchObject([{ title: cache.title }]);
  expect((await acme.run('doctor', '--project', 'acme/web')).stdout).toMatch(/Project acme\/web\n[^]*1 item, 1 open/);

  await acme.run('sync');
  const { stdout } = await acme.run('detach', '--project', 'acme/api');
  expect(stdout).toContain("1 issue detached. Add api to the organisation's exclude");
  expect((await acme.json('plan', '--project', 'acme/web')).changes).toEqual([]);
});

it('a repository that the organisation does not have is bad input', async () => {
  const acme = await anOrganisation();
  for (const command of ['scan', 'plan', 'detach']) {
    expect(await acme.run(command, '--project', 'acme/wbe')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No project is the repository acme/wbe'),
    });
  }
});

it("in that repository's checkout, check and pull work on its files", async () => {
  const acme = await anOrganisation();
  await acme.run('sync');
  acme.person.close(acme.person.issues().find(({ title }) => title === retry.title));
  const api = aCheckout({ 'DEBT.md': DOCUMENTS.api }, { origin: 'git@github.com:acme/api.git' });
  const flags = ['--config', join(acme.path, 'debtsync.yaml'), '--project'];
  const run = (...args) => callCli(args, { cwd: api.path, env: acme.variables });

  expect(await run('pull', ...flags, 'acme/web')).toMatchObject({ code: 2 });
  expect((await run('pull', ...flags, 'acme/api')).stdout).toContain('Edited 1 item in 1 file.');
  expect(readFileSync(join(api.path, 'DEBT.md'), 'utf8')).toBe(DOCUMENTS.api.replace('[ ]', '[x]'));
  api.write('DEBT.md', DOCUMENTS.web);
  expect((await run('check', ...flags, 'acme/api', '--base', 'main')).stdout).toContain(
    '1 warning, 1 note since main.',
  );
});
