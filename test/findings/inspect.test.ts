import { expect, it, vi } from 'vitest';
import { findingOptions } from '../../src/findings/options.js';
import { withSeverities } from '../../src/findings/severities.js';
import { runFinding } from '../../src/model/finding.js';
import { aDocument, anItem } from '../support/items.js';
import { inspect } from './inspect.js';

const late = anItem({ id: 'TD-1', line: 12, target: '2026-12-01' });
const aSource = () => ({ tags: vi.fn(async () => []), existing: vi.fn(async () => new Set()) });

it('names the item, file and line', async () => {
  expect(await inspect({ items: [late] })).toEqual([
    {
      rule: 'overdue',
      severity: 'warning',
      item: 'DEBT.md#TD-1',
      path: 'DEBT.md',
      line: 12,
      subject: null,
      message: '"TD-1 Replace the cart cache" is 24 days overdue (target 2026-12-01). Finish it, or set a new target.',
    },
  ]);
});

it("lists findings in the documents' order, whatever their rule", async () => {
  const findings = await inspect({ items: [anItem({ line: 2, revisitOn: '2026-01-01' }), late] });
  expect(findings.map(({ line }) => line)).toEqual([2, 12]);
});

it('makes no error of a date that passes', async () => {
  const items = [late, anItem({ target: '2026-12-26', revisitOn: '2026-01-01' })];
  const findings = await inspect({
    documents: [aDocument(items, { reviewOn: '2020-01-01', updatedOn: '2020-01-01' })],
  });
  expect(findings).toHaveLength(5);
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});

it.each([
  ['error', ['error']],
  ['info', ['info']],
  ['off', []],
])('sets any rule to %s', async (setting, severities) => {
  const options = { rules: { overdue: setting, drift: setting } };
  expect((await inspect({ items: [late], options })).map(({ severity }) => severity)).toEqual(severities);
  expect(withSeverities([runFinding('drift', {}, '')], options).map(({ severity }) => severity)).toEqual(severities);
});

it.each([{ overdo: 'off' }, { overdue: 'fatal' }, { brake: 'off' }])('refuses the setting %o', (rules) => {
  expect(findingOptions.safeParse({ rules }).success).toBe(false);
});

const needy = ['A', 'B'].map((id) => anItem({ id, milestone: '1.0', body: `See src/${id}.ts.` }));

it('asks the repository once for tags and once for files', async () => {
  const source = aSource();
  await inspect({ items: needy, source, options: { rules: { 'missing-file': 'info' } } });
  expect(source.tags).toHaveBeenCalledOnce();
  expect(source.existing.mock.calls).toEqual([[['src/A.ts', 'src', 'src/B.ts']]]);
});

it.each([
  ['no item needs it', { items: [late] }],
  ['the rules are off', { items: needy, options: { rules: { 'missing-file': 'off', 'milestone-released': 'off' } } }],
])('asks the repository nothing when %s', async (_, project) => {
  const source = aSource();
  await inspect({ ...project, source });
  expect([...source.tags.mock.calls, ...source.existing.mock.calls]).toEqual([]);
});
