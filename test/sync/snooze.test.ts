import { describe, expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/model/day.js';
import { checklist, DEBTS } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache } = DEBTS;

describe.each(['github', 'linear'])('on %s', (kind) => {
  async function labelled({ label = 'snoozed', fields = {}, project = {}, tracker = {} } = {}) {
    const team = aTeam(kind, { project });
    Object.assign(team.project.tracker, tracker);
    team.write(checklist([{ ...cache, fields }]));
    await team.sync();
    team.person.label(team.issues()[0], label);
    const inDays = (days) => addDays(dayIn('UTC', team.clock.now()), days);
    return { team, inDays, labels: () => team.issues()[0].labels };
  }

  test('the label quiets an item for 14 days and is then taken off, even if the ledger is lost', async () => {
    const { team, inDays, labels } = await labelled();
    const until = inDays(14);
    expect(await team.sync()).toMatchObject({ items: [{ snoozedUntil: until }], rules: [] });
    team.loseLedger();
    await team.nextNight(13);
    expect(await team.sync()).toMatchObject({ items: [{ snoozedUntil: until }], mutations: [] });

    await team.nextNight();
    expect(await team.sync()).toMatchObject({
      items: [{ snoozedUntil: null }],
      changes: [{ type: 'update', fields: ['snooze'], outcome: 'applied' }],
    });
    expect(labels()).not.toContain('snoozed');
    expect((await team.sync()).mutations).toEqual([]);

    team.person.label(team.issues()[0], 'snoozed');
    expect((await team.sync()).items[0].snoozedUntil).toBe(inDays(14));
  });

  test('the label and the days can be chosen', async () => {
    const options = { label: 'Later', tracker: { snoozeLabel: 'later' }, project: { snoozeDays: 3 } };
    const { team, inDays, labels } = await labelled(options);
    expect((await team.sync()).items[0].snoozedUntil).toBe(inDays(3));
    await team.nextNight(3);
    await team.sync();
    expect(labels()).not.toContain('Later');
  });

  test('with snoozeLabel off, the label is like any other', async () => {
    const { team } = await labelled({ tracker: { snoozeLabel: false } });
    expect(await team.sync()).toMatchObject({ items: [{ snoozedUntil: null }], mutations: [] });
  });

  test("the document's own later snooze stands", async () => {
    const { team } = await labelled({ fields: { Snooze: '2099-01-01' } });
    expect((await team.sync()).items[0].snoozedUntil).toBe('2099-01-01');
  });

  test('it comes off together with the overdue label, and no limit holds it', async () => {
    const { team, labels } = await labelled({ fields: { Target: '2020-01-01' } });
    await team.sync();
    await team.nextNight(14);
    team.write(checklist([{ ...cache, fields: { Target: '2099-01-01' } }]));
    await team.sync();
    expect(labels()).toHaveLength(1);

    team.project.limits = { updates: 0 };
    team.person.label(team.issues()[0], 'snoozed');
    await team.sync();
    await team.nextNight(14);
    expect((await team.sync()).did).toEqual(['update']);
  });

  test('undoing the run that took it off starts another snooze', async () => {
    const { team, inDays, labels } = await labelled();
    await team.sync();
    await team.nextNight(14);
    await team.sync({ undoes: (await team.sync()).runId });
    expect(labels()).toContain('snoozed');
    expect((await team.sync()).items[0].snoozedUntil).toBe(inDays(14));
    expect(labels()).toContain('snoozed');
  });
});
