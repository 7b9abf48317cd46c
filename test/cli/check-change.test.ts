import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { closingReferencesIn } from '../../src/findings/closing-references.js';
import { checkWorkspace } from '../../src/sync/check.js';
import { readWorkspace } from '../../src/sync/workspace.js';
import { callCli } from '../support/call-cli.js';
import { aCheckout, aFolder } from '../support/checkout.js';
import { aTeam } from '../support/team.js';

const CACHE = '- [ ] TD-1: Replace the cart cache\n  - Issue: #12\n';
const MAILER = '- [ ] Split the mailer into two services\n  - Target: 2027-03-01\n';
const IMAGE = '- [ ] Pin the build image\n';
const debt = (...items) => `# Debt\n\n${items.join('')}`;
const configOf = (more = '', version = 2) =>
  `version: ${version}\nprojects: [{ name: shop, documents: [DEBT.md]${more} }]`;

function aChange(text, message, config = configOf()) {
  const files = { 'debtsync.yaml': config, 'DEBT.md': debt(CACHE, MAILER) };
  const checkout = aCheckout(files, { origin: 'https://github.com/acme/shop.git' });
  checkout.git('switch', '--create', 'change');
  checkout.write('DEBT.md', text);
  checkout.git('commit', '--all', '--allow-empty', '--message', message);
  return checkout;
}

const check = ({ path }, args = [], env = {}) =>
  callCli(['check', '--today', '2026-12-25', '--base', 'main', ...args], { cwd: path, env });

async function outcomeOf(checkout, env = {}) {
  const { code, stdout } = await check(checkout, ['--format', 'json'], env);
  const { findings, changes } = JSON.parse(stdout);
  const [{ added, paid, putOff, notes }] = changes;
  const rules = (all) => all.map(({ rule }) => rule);
  return { code, findings: rules(findings), notes: rules(notes), counts: [added, paid, putOff] };
}

test.each([
  ['Fixes #12, #13 and closes: acme/cart#4', ['#12', 'acme/cart#4']],
  ['resolved https://github.com/acme/shop/issues/9.', ['acme/shop#9']],
  ['Completes ENG-1, ENG-2 and TD-3; fixes GH-5', ['ENG-1', 'ENG-2', 'TD-3', '#5']],
  ['Fix https://linear.app/acme/issue/ENG-7/slow-search', ['ENG-7']],
  ['See #12. Prefixes #3. <!-- Fixes #1 --> `closes #2`', []],
])('%j closes %j', (text, references) => {
  expect(closingReferencesIn(text)).toEqual(references);
});

describe('check --base', () => {
  const [same, done] = [debt(CACHE, MAILER), debt(CACHE.replace('[ ]', '[x]'), MAILER)];
  const later = debt(CACHE, MAILER.replace('2027-03', '2027-06'), IMAGE);

  test.each([
    ["closes an open item's issue", same, 'Use Redis\n\nFixes #12', ['closed-by-change'], [0, 0, 0]],
    ['closes an open item by its ID', same, 'Closes TD-01', ['closed-by-change'], [0, 0, 0]],
    ["closes another repository's issue", same, 'Fixes acme/cart#12', [], [0, 0, 0]],
    ['closes both', done, 'Fixes #12', [], [0, 1, 0]],
    ['deletes an open item', debt(MAILER), 'Tidy', ['item-deleted'], [0, 0, 0]],
    ['deletes the item that it closes', debt(MAILER), 'Fixes #12', [], [0, 1, 0]],
    ['puts one off and adds one', later, 'Plan', ['target-moved'], [1, 0, 1]],
    [
      'moves, rewords and brings forward',
      debt(MAILER.replace('two', 'three').replace('-03', '-02'), CACHE),
      'Plan',
      [],
      [0, 0, 0],
    ],
  ])('on a change that %s', async (_, text, message, findings, counts) => {
    expect(await outcomeOf(aChange(text, message))).toEqual({ code: 0, findings, notes: [], counts });
  });

  test('deleting is how a backlog under onRemoved: close pays', async () => {
    const change = aChange(debt(MAILER), 'Ship', configOf(', onRemoved: close'));
    expect(await outcomeOf(change)).toMatchObject({ findings: [], counts: [0, 1, 0] });
  });

  test("reads the pull request's description, and fails the build if asked to", async () => {
    const { path } = aFolder({
      'event.json': JSON.stringify({ pull_request: { title: 'Redis', body: 'Closes #12' } }),
    });
    const change = aChange(same, 'Use Redis', configOf(', rules: { closed-by-change: error }', 1));
    const env = { GITHUB_EVENT_PATH: join(path, 'event.json') };
    expect(await outcomeOf(change, env)).toMatchObject({ code: 1, findings: ['closed-by-change'] });
  });

  test('in version 1 the notes are shown, and are no findings', async () => {
    const change = aChange(later, 'Plan', configOf('', 1));
    expect(await outcomeOf(change)).toMatchObject({ findings: [], notes: ['target-moved'] });
    const { stdout } = await check(change);
    expect(stdout).toContain('is put off from 2027-03-01 to 2027-06-01.');
    expect(stdout).toContain('Debt: 1 added, 0 paid, 1 put off.');
  });

  test.each(['github', 'linear'])('asks %s whose issue it is, only when its secret is set', async (kind) => {
    const team = aTeam(kind);
    team.write(debt(MAILER));
    await team.sync();
    const tracker = `, tracker: ${JSON.stringify(team.project.tracker)}`;
    const { path } = aChange(same, `Fixes ${team.issues()[0].ref}`, configOf(tracker));
    const { env, context } = team.setup();
    const checkWith = async (secrets) => {
      const services = { env: { PATH: process.env.PATH, ...secrets }, context };
      const [checked] = await checkWorkspace(
        await readWorkspace({ cwd: path, today: '2026-12-25' }, services),
        services,
        'main',
      );
      return checked;
    };
    const sent = team.sandbox.requests.length;
    expect(await checkWith({})).toMatchObject({ findings: [], change: { notes: [] } });
    expect(team.sandbox.requests).toHaveLength(sent);
    expect((await checkWith(env)).findings).toMatchObject([{ rule: 'closed-by-change', line: 5 }]);

    globalThis.fetch = async () => new Response('{}', { status: 401 });
    expect(await checkWith(env)).toMatchObject({ findings: [], change: { notes: [{ rule: 'tracker-limited' }] } });
  });
});
