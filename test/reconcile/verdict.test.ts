import { describe, expect, test } from 'vitest';
import { fingerprint } from '../../src/model/marker.js';
import { judge, statedForm } from '../../src/reconcile/verdict.js';

/** `agreed` is what both sides held at the last sync, or `[document, tracker]` where the tracker reshaped it. */
function verdict(field, { agreed, reshaped = agreed, document, tracker, automated = false }) {
  const baseline =
    agreed === undefined ? undefined : { document: statedForm(field, agreed), tracker: fingerprint(field, reshaped) };
  return judge({ field, wanted: document, held: tracker, baseline, automated });
}

describe('a single value', () => {
  test.each([
    [{ agreed: 'a', document: 'a', tracker: 'a' }, 'keep'],
    [{ agreed: 'a', document: 'b', tracker: 'a' }, 'write'],
    [{ agreed: 'a', document: 'a', tracker: 'b' }, 'drift'],
    [{ agreed: 'a', document: 'a', tracker: null }, 'drift'],
    [{ agreed: 'a', document: 'b', tracker: 'b' }, 'record'],
    [{ agreed: 'a', document: 'b', tracker: 'c' }, 'conflict'],
    [{ document: 'a', tracker: 'a' }, 'record'],
    [{ document: 'a', tracker: null }, 'write'],
    [{ document: 'a', tracker: 'b' }, 'conflict'],
    [{ document: null, tracker: 'b' }, 'keep'],
    [{ agreed: 'a', document: null, tracker: 'a' }, 'write'],
    [{ agreed: 'a', document: null, tracker: 'b' }, 'record'],
    [{ agreed: 'a long one', reshaped: 'a lo…', document: 'a long one', tracker: 'a lo…' }, 'keep'],
    [{ agreed: 'a long one', reshaped: 'a lo…', document: 'b', tracker: 'a lo…' }, 'write'],
    [{ agreed: 'a', document: 'a', tracker: 'b', automated: true }, 'keep'],
    [{ agreed: 'a', document: 'c', tracker: 'b', automated: true }, 'write'],
  ])('%j is %s', (sides, expected) => expect(verdict('milestone', sides)).toBe(expected));
});

describe('a status', () => {
  test.each([
    [{ agreed: 'open', document: 'open', tracker: 'in_progress' }, 'keep'],
    [{ agreed: 'open', document: 'done', tracker: 'in_progress' }, 'write'],
    [{ agreed: 'open', document: 'open', tracker: 'done' }, 'drift'],
    [{ agreed: 'open', document: 'in_progress', tracker: 'done' }, 'drift'],
    [{ agreed: 'open', document: 'done', tracker: 'done' }, 'record'],
    [{ agreed: 'open', document: 'done', tracker: 'dropped' }, 'conflict'],
    [{ agreed: 'done', document: 'done', tracker: 'open' }, 'drift'],
    [{ agreed: 'done', document: 'open', tracker: 'done' }, 'write'],
    [{ agreed: 'in_progress', document: 'open', tracker: 'in_progress' }, 'write'],
    [{ agreed: 'in_progress', document: 'in_progress', tracker: 'open' }, 'drift'],
    [{ document: 'open', tracker: 'in_progress' }, 'record'],
    [{ document: 'open', tracker: 'done' }, 'conflict'],
  ])('%j is %s', (sides, expected) => expect(verdict('status', sides)).toBe(expected));
});

describe('a set', () => {
  test.each([
    [{ agreed: ['a'], document: ['a'], tracker: ['a', 'theirs'] }, 'keep'],
    [{ agreed: ['a'], document: ['b'], tracker: ['a', 'theirs'] }, 'write'],
    [{ agreed: ['a'], document: ['a'], tracker: ['theirs'] }, 'drift'],
    [{ agreed: ['a'], document: ['b'], tracker: ['b'] }, 'record'],
    [{ agreed: ['a'], document: ['b'], tracker: ['c'] }, 'conflict'],
    [{ agreed: ['a'], document: [], tracker: ['a'] }, 'write'],
    [{ document: [], tracker: ['theirs'] }, 'keep'],
  ])('%j is %s', (sides, expected) => expect(verdict('owners', sides)).toBe(expected));
});

describe('a text', () => {
  const text = '- [ ] Drop the *old* cache_key';
  test.each([
    ['* [ ] Drop the _old_ cache\\_key\r\n', 'keep'],
    ['- [X] Drop the *old* cache_key', 'keep'],
    ['- [ ] Keep the *old* cache_key', 'drift'],
  ])('held as %j is %s', (tracker, expected) => {
    expect(verdict('body', { agreed: text, document: text, tracker })).toBe(expected);
  });
});
