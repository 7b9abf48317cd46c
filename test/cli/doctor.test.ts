import { readdirSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../sandbox/index.js';
import { callCli } from '../support/call-cli.js';
import { aFolder } from '../support/checkout.js';

const DEBT = '# Debt\n\n- [ ] Replace the cart cache\n  - Owner: @maria\n';

async function aSandbox() {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const github = { type: 'github', repository: 'acme/shop', apiUrl: `${sandbox.url}/github` };
  const linear = { type: 'linear', team: 'ENG', apiUrl: `${sandbox.url}/linear/graphql` };
  return { sandbox, github, linear };
}

const project = (name, tracker, more = {}) => ({ name, documents: ['DEBT.md'], tracker, ...more });

async function doctor(config, env) {
  const folder = aFolder({ 'DEBT.md': DEBT, 'debtsync.yaml': JSON.stringify(config) });
  const result = await callCli(['doctor'], { cwd: folder.path, env });
  expect(readdirSync(folder.path).sort()).toEqual(['DEBT.md', 'debtsync.yaml']);
  return result;
}

describe('doctor', () => {
  it('passes a sound set-up, and writes nothing anywhere', async () => {
    const { sandbox, github, linear } = await aSandbox();
    const config = {
      projects: [project('shop', { ...github, board: { owner: 'acme', number: 1 } }), project('blog', linear)],
      people: { '@maria': { github: 'maria' } },
      channels: [{ type: 'slack', urlEnv: 'SLACK_URL' }],
    };
    const env = { GITHUB_TOKEN: 'bot', LINEAR_API_KEY: 'key', SLACK_URL: `${sandbox.url}/slack/hush` };
    const { code, stdout } = await doctor(config, env);
    for (const subject of ['documents', 'items', 'repository', 'board', 'people', 'team ENG', 'channel', 'ledger']) {
      expect(stdout).toMatch(new RegExp(`^  ok +${subject}`, 'm'));
    }
    expect(stdout).not.toContain('hush');
    expect([code, sandbox.mutations(), sandbox.state().messages]).toEqual([0, [], []]);
  });

  it('names every missing secret in one go', async () => {
    const { sandbox, github, linear } = await aSandbox();
    const projects = [project('shop', github), project('blog', linear)];
    const { code, stdout } = await doctor(
      { projects, channels: [{ type: 'teams', urlEnv: 'TEAMS_URL' }], heartbeatUrlEnv: 'BEAT_URL' },
      {},
    );
    const unset = [...stdout.matchAll(/^ {2}failed .*variable (\w+) is not set\. Set it/gm)].map(([, name]) => name);
    expect(unset).toEqual(['GITHUB_TOKEN', 'LINEAR_API_KEY', 'TEAMS_URL', 'BEAT_URL']);
    expect([code, sandbox.requests]).toEqual([3, []]);
  });

  it('says how to mend each fault, and goes on to the next', async () => {
    const { sandbox, github, linear } = await aSandbox();
    sandbox.github.addToken('narrow', { login: 'bot', scopes: ['repo'] });
    const config = {
      projects: [
        project('scopes', { ...github, board: { owner: 'acme', number: 1 } }),
        project('repository', { ...github, repository: 'acme/gone' }),
        project('team', { ...linear, team: 'NOPE' }),
        project('documents', null, { documents: ['GONE.md'] }),
      ],
      people: { '@tom': { github: 'stranger' } },
    };
    const env = { GITHUB_TOKEN: 'narrow', LINEAR_API_KEY: 'key', REDIS_URL: 'not a URL' };
    const { code, stdout } = await doctor(config, env);
    expect(stdout).toMatch(/failed +board acme\/1 .*scope/);
    expect(stdout).toMatch(/failed .*acme\/gone/);
    expect(stdout).toMatch(/failed .*NOPE/);
    expect(stdout).toMatch(/failed +documents +"GONE.md" matches no file/);
    expect(stdout).toMatch(/failed +Redis .*REDIS_URL/);
    expect(stdout).toMatch(/warning +people .*@tom \(stranger\) cannot be assigned/);
    expect(stdout).toMatch(/warning +owners +@maria will not be assigned/);
    expect(code).toBe(3);
  });

  it("tells only the troubles of an organisation's repositories", async () => {
    const { sandbox, github } = await aSandbox();
    for (const name of ['acme/blog', 'acme/empty']) sandbox.github.addRepository(name);
    for (const name of ['acme/shop', 'acme/blog']) sandbox.github.as('maria', name).commit({ 'DEBT.md': DEBT });
    sandbox.github.repository('acme/blog').hasIssuesEnabled = false;
    const all = project('all', { type: 'github', apiUrl: github.apiUrl }, { organization: { name: 'acme' } });
    const { stdout } = await doctor({ projects: [all] }, { GITHUB_TOKEN: 'bot' });
    expect(stdout).toContain('Documents are in 2 of 3 repositories.');
    expect(stdout).toMatch(/failed +repository acme\/blog/);
    expect(stdout).toMatch(/acme\/shop and acme\/blog: @maria will not be assigned/);
    expect(stdout).not.toMatch(/ok +repository/);
  });

  it('fails write-back for an account that cannot push', async () => {
    const { sandbox, github } = await aSandbox();
    sandbox.github.as('maria').commit({ 'DEBT.md': DEBT });
    sandbox.github.addMember('tom', 'TRIAGE');
    const projects = [project('shop', github, { repository: 'acme/shop', writeBack: true })];
    expect((await doctor({ projects }, { GITHUB_TOKEN: 'tom' })).stdout).toMatch(/failed +write-back +.*cannot push/);
  });
});
