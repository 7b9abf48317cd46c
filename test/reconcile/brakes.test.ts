import { expect, test } from 'vitest';
import {
  applyBrakes,
  limitBrake,
  lossBrake,
  publicBrake,
  renamedBrake,
  runLimitBrake,
  staleBrake,
} from '../../src/reconcile/brakes.js';

const step = (item, type, fields = ['title'], path = 'DEBT.md') => ({
  change: { item, type, fields, outcome: 'planned', reason: null },
  action: type === 'link' ? { kind: 'link', issue: { id: '1' }, blockers: [{ key: 'a' }] } : { kind: 'amend' },
  path,
});
const steps = [
  step('a', 'create'),
  step('b', 'create'),
  step('c', 'link'),
  step('d', 'close'),
  step('e', 'close', ['status'], 'other.md'),
  step('f', 'reopen'),
  step('g', 'update'),
  step('h', 'update', ['overdue']),
  step('i', 'update', []),
];
const loss = (how) => ({ path: 'DEBT.md', how, lost: 3, had: 4 });
const stale = { staleness: 'the checkout is old', findings: [] };

test.each([
  ['creates at the limit', limitBrake('create', 2), '', null],
  ['creates past it, with their link', limitBrake('create', 1), 'abc', '--allow-creates 2'],
  ['closes past the limit', limitBrake('close', 1), 'de', '--allow-closes 2'],
  ['reopens past the limit', limitBrake('reopen', 0), 'f', '--allow-reopens 1'],
  ['updates, but not the overdue label or a marker', limitBrake('update', 0), 'g', '--allow-updates 1'],
  ['updates with no limit', limitBrake('update', undefined), '', null],
  ["creates past the run's limit", runLimitBrake(5, 4), 'abc', '--allow-creates 6'],
  ['a shrunk document', lossBrake(loss('shrunk'), {}), 'd', '--allow-lost-documents'],
  ['a document that is gone', lossBrake(loss('gone'), {}), 'd', 'is gone or empty'],
  ['the same, when allowed', lossBrake(loss('gone'), { allowLostDocuments: true }), '', null],
  [
    'an unreadable document, even when allowed',
    lossBrake(loss('unreadable'), { allowLostDocuments: true }),
    'd',
    'read in full',
  ],
  ['a stale checkout', staleBrake(stale, {}), 'abcdefghi', '--allow-stale'],
  ['the same, when allowed', staleBrake(stale, { allowStale: true }), '', null],
  ['a public tracker', publicBrake('acme/shop'), 'abcdefghi', '--allow-public'],
  ['a former name', renamedBrake({ project: 'store', count: 2 }, {}), 'abc', '--renamed-from store'],
])('the brake on %s', (_name, brake, held, said) => {
  const braked = applyBrakes({ steps, findings: [] }, [brake]);
  expect(braked.steps.flatMap(({ change }) => (change.outcome === 'held' ? change.item : [])).join('')).toBe(held);
  expect(braked.findings.map(({ message }) => message)).toEqual(said ? [expect.stringContaining(said)] : []);
});

test('a brake counts only what those before it let through', () => {
  const { findings } = applyBrakes({ steps, findings: [] }, [lossBrake(loss('shrunk'), {}), limitBrake('close', 1)]);
  expect(findings.map(({ subject }) => subject)).toEqual(['lost DEBT.md']);
});
