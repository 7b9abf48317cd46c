import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { startSandbox } from '../sandbox/index.js';
import { makeFolder, runCli } from '../support/cli.js';
import { colorEnv, showCommand, showFile, showIssues, showSlack, showStep } from './screen.js';

const document = readFileSync(new URL('DEBT.md', import.meta.url), 'utf8');
const people = { '@maria': { github: 'maria', slack: 'U01MARIA' }, '@sam': { github: 'sam', slack: 'U02SAM' } };
const slackNames = Object.fromEntries(Object.entries(people).map(([name, { slack }]) => [slack, name]));

const sandbox = await startSandbox();
sandbox.github.addMember('sam');

// The sandbox sets no rate limit, so the demo need not wait a second for each write.
const tracker = { type: 'github', repository: 'acme/shop', apiUrl: `${sandbox.url}/github`, writesPerMinute: 100_000 };
const folder = makeFolder({
  'DEBT.md': document,
  'debtsync.yaml': stringify({
    projects: [{ name: 'shop', documents: ['DEBT.md'], tracker }],
    people,
    channels: [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }],
  }),
});

async function debtsync(...args) {
  const env = { GITHUB_TOKEN: 'bot', SLACK_WEBHOOK_URL: `${sandbox.url}/slack`, ...colorEnv };
  const { code, stdout, stderr } = await runCli(args, { cwd: folder.path, env });
  if (code !== 0) throw new Error(`debtsync ${args[0]} exited with ${code}.\n${stdout}${stderr}`);
  showCommand(args, stdout);
}

try {
  showStep('1. A team keeps its debt in Markdown. GitHub and Slack are stand-ins on 127.0.0.1.');
  showFile('DEBT.md', document);

  showStep('2. The first night, each item gets an issue.');
  await debtsync('sync', '--today', '2027-03-01');
  showIssues('acme/shop', sandbox.state().github.issues);

  showStep('3. Next day Maria closes #2 and forgets the document. Sam ticks "Remove the legacy mailer".');
  sandbox.github.as('maria').close(2);
  folder.write('DEBT.md', document.replace('[ ] Remove the legacy mailer', '[x] Remove the legacy mailer'));
  await debtsync('sync', '--today', '2027-03-02');
  showIssues('acme/shop', sandbox.state().github.issues);

  showStep("4. Maria's issue stays closed, and the channel hears what is late and what has drifted.");
  showSlack(sandbox.state().messages.at(-1).body, slackNames);
} finally {
  await sandbox.close();
  folder.remove();
}
