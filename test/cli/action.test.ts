import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { aCheckout, aFolder } from '../support/checkout.js';
import { ROOT } from '../support/cli.js';

const action = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
const step = action.runs.steps.at(-1);

/** Runs the action's last step as a runner would, with each `inputs.NAME` of its environment filled in. */
function runAction(cwd, inputs, event = {}) {
  const summary = join(aFolder({ summary: '' }).path, 'summary');
  const fromInputs = Object.entries(step.env).map(([variable, expression]) => {
    const name = /inputs\.([\w-]+)/.exec(String(expression))?.[1];
    return [variable, name ? (inputs[name] ?? action.inputs[name].default) : ''];
  });
  const runner = { PATH: process.env.PATH, GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: summary };
  const env = { ...runner, ...Object.fromEntries(fromInputs), ...event };
  return new Promise((resolve) => {
    execFile('bash', ['-e', '-c', step.run], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr, summary: readFileSync(summary, 'utf8') }),
    );
  });
}

/** A pull request as actions/checkout leaves it: merged into a base that has moved on, one commit deep. */
function aPullRequest() {
  const config = 'projects: [{ name: shop, documents: ["*.md"], require: [owner] }]';
  const origin = aCheckout({ 'debtsync.yaml': config, 'old.md': '- [ ] Replace the cart cache\n' });
  const EVENT_BASE = origin.git('rev-parse', 'HEAD');
  origin.git('switch', '--create', 'change');
  origin.commit({ 'ours.md': '- [ ] Split the mailer\n' });
  origin.git('switch', 'main');
  origin.commit({ 'theirs.md': '- [ ] Pin the build image\n' });
  origin.git('switch', '--create', 'merged');
  origin.git('merge', '--no-ff', '--no-edit', 'change');
  const { path } = aFolder();
  origin.git('clone', '--depth=1', pathToFileURL(origin.path).href, path);
  return { path, event: { EVENT_BASE, GITHUB_REF: 'refs/pull/7/merge', GITHUB_SHA: origin.git('rev-parse', 'HEAD') } };
}

const annotated = ({ stdout }) => [...stdout.matchAll(/^::error file=(\w+)/gm)].map(([, name]) => name);

describe('the action', () => {
  it.each([
    [{}, ['ours']],
    [{ base: 'origin/main' }, ['ours']],
    [{ base: 'none' }, ['old', 'ours', 'theirs']],
  ])('with %o annotates %o in a shallow checkout of a pull request', async (inputs, expected) => {
    const { path, event } = aPullRequest();
    const result = await runAction(path, inputs, event);
    expect([result.code, annotated(result)]).toEqual([1, expected]);
  });

  it('writes SARIF to a file', async () => {
    const { path } = aPullRequest();
    expect(await runAction(path, { sarif: 'debt.sarif' })).toMatchObject({ code: 1, stdout: '' });
    expect(JSON.parse(readFileSync(join(path, 'debt.sarif'), 'utf8')).runs[0].results).toHaveLength(3);
  });

  it('has every input in the manual', () => {
    const manual = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8');
    expect(Object.keys(action.inputs).filter((name) => !manual.includes(`| \`${name}\` |`))).toEqual([]);
  });

  it('writes the job summary, and keeps the exit code', async () => {
    const result = await runAction(aPullRequest().path, { command: 'report', args: '--fail-on\n  error\n' });
    expect(result).toMatchObject({ code: 1, summary: expect.stringContaining('3 items in 3 documents') });
  });

  it('leaves the summary alone when the result goes to a file, whose name no shell reads', async () => {
    const { path } = aPullRequest();
    const result = await runAction(path, { command: 'report', args: '--out $HOME*.html' });
    expect(result).toMatchObject({ code: 0, summary: '' });
    expect(readFileSync(join(path, '$HOME*.html'), 'utf8')).toMatch(/^<!doctype html>/);
  });

  it.each([
    [{ command: 'chekc' }, 'command must be'],
    [{ base: 'gone' }, 'Cannot fetch gone'],
  ])('refuses %o', async (inputs, message) => {
    expect(await runAction(aPullRequest().path, inputs)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
