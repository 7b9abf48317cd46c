import { expect, test } from 'vitest';
import { addDays, dayIn, daysBetween, isDay } from '../../src/model/day.js';

test.each([
  ['2026-02-28', true],
  ['2028-02-29', true],
  ['2026-02-29', false],
  ['2026-13-01', false],
  ['2026-3-1', false],
])('%s is a day: %s', (text, expected) => {
  expect(isDay(text)).toBe(expected);
});

test('days are counted across a clock change and a year end', () => {
  expect(daysBetween('2026-03-28', '2026-03-30')).toBe(2);
  expect(addDays('2026-12-31', 1)).toBe('2027-01-01');
});

test('one instant is a different day in different zones', () => {
  const instant = Date.parse('2026-12-25T02:00:00Z');
  expect(dayIn('UTC', instant)).toBe('2026-12-25');
  expect(dayIn('America/Los_Angeles', instant)).toBe('2026-12-24');
});
