import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, it } from 'vitest';
import { Slots } from '../../../jobs/schedule/slots.js';

function slotsAfter(schedule, zone, start, count) {
  const slots = new Slots(schedule, zone);
  let last = Date.parse(start);
  return Array.from({ length: count }, () => (last = slots.after(last)));
}

describe('the slots of a schedule', () => {
  it.each([
    [
      'a time lost in spring comes at the jump',
      '30 2 * * *',
      'Europe/Berlin',
      '2027-03-27T00:00Z',
      ['03-27T01:30', '03-28T01:00', '03-29T00:30'],
    ],
    [
      'a time repeated in autumn comes once',
      '30 2 * * *',
      'Europe/Berlin',
      '2026-10-24T00:00Z',
      ['10-24T00:30', '10-25T00:30', '10-26T01:30'],
    ],
    [
      'nor does it come again from inside the repeat',
      '30 2 * * *',
      'Europe/Berlin',
      '2026-10-25T01:10Z',
      ['10-26T01:30'],
    ],
    [
      'the default survives an American spring',
      '0 2 * * *',
      'America/New_York',
      '2027-03-13T12:00Z',
      ['03-14T07:00', '03-15T06:00'],
    ],
    [
      'several lost times make one slot',
      '*/30 * * * *',
      'Europe/Berlin',
      '2027-03-28T00:15Z',
      ['03-28T00:30', '03-28T01:00', '03-28T01:30'],
    ],
    [
      'a lost midnight keeps its weekday',
      '0 0 * * sun',
      'America/Santiago',
      '2026-09-01T00:00Z',
      ['09-06T04:00', '09-13T03:00'],
    ],
    [
      'a jump can be half an hour',
      '15 2 * * *',
      'Australia/Lord_Howe',
      '2026-10-03T00:00Z',
      ['10-03T15:30', '10-04T15:15'],
    ],
    ['weekdays are those of the zone', '0 9 * * 1-5', 'Pacific/Auckland', '2026-12-25T00:00Z', ['12-27T20:00']],
    ['a month has a last day', '0 0 L * *', 'UTC', '2027-02-01T00:00Z', ['02-28T00:00', '03-31T00:00']],
  ])('%s', (_name, schedule, zone, start, expected) => {
    const slots = slotsAfter(schedule, zone, start, expected.length);
    expect(slots.map((slot) => new Date(slot).toISOString().slice(5, 16))).toEqual(expected);
  });

  it('counts seconds, waits for a leap day, and has none for a date that never comes', () => {
    expect(slotsAfter('*/20 * * * * *', 'UTC', '1970-01-01T00:00:00.500Z', 3)).toEqual([20_000, 40_000, 60_000]);
    expect(slotsAfter('0 0 29 2 *', 'UTC', '2026-12-25', 1)).toEqual([Date.parse('2028-02-29')]);
    expect(new Slots('0 0 1 * 1#2', 'UTC').after(0)).toBeNull();
  });

  it('gives a daily time exactly one slot on every day of a year', () => {
    const zones = ['Europe/London', 'America/Los_Angeles', 'America/Havana', 'Africa/Cairo', 'Pacific/Chatham'];
    const property = (zone, hour, minute) => {
      const slots = slotsAfter(`${minute} ${hour} * * *`, zone, '2026-12-31T12:00Z', 365);
      const days = slots.map((slot) => Date.parse(DateTime.fromMillis(slot, { zone }).toISODate()) / 86_400_000);
      expect(days).toEqual(days.map((_day, index) => days[0] + index));
    };
    fc.assert(fc.property(fc.constantFrom(...zones), fc.nat(3), fc.nat(59), property), { numRuns: 12 });
  });
});
