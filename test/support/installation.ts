import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { startSandbox } from '../sandbox/index.js';
import { callCli } from './call-cli.js';
import { aFolder } from './checkout.js';
import { PEOPLE, personIn, projectIn, secretsFor } from './team.js';

/** A folder with documents and a configuration, and the command run in it against the sandbox over HTTP. */
export async function anInstallation(kind, files, { project = {}, config = {}, env = {} } = {}) {
  const sandbox = await startSandbox();
  onTestFinished(sandbox.close);
  sandbox.github.addMember('sam');
  const channels = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];
  const projects = [{ ...projectIn(sandbox.url, kind), documents: ['DEBT.md'], ...project }];
  const yaml = stringify({ projects, people: PEOPLE, channels, ...config });
  const folder = aFolder({ 'debtsync.yaml': yaml, ...files });
  const variables = { ...secretsFor(sandbox.url), ...env };

  async function run(...args) {
    const before = sandbox.requests.length;
    const output = await callCli(args, { cwd: folder.path, env: variables });
    const requests = sandbox.requests.slice(before).filter(({ service }) => ['github', 'linear'].includes(service));
    return { ...output, requests, mutations: requests.filter(({ mutation }) => mutation) };
  }

  return {
    ...folder,
    sandbox,
    variables,
    person: personIn(sandbox, kind),
    read: (path = 'DEBT.md') => readFileSync(join(folder.path, path), 'utf8'),
    run,
    async json(...args) {
      const output = await run(...args, '--format', 'json', '--today', '2026-12-25');
      if (output.stdout === '') throw new Error(`Exit ${output.code}: ${output.stderr}`);
      const result = JSON.parse(output.stdout);
      return { ...output, result, ...result.projects[0] };
    },
  };
}
