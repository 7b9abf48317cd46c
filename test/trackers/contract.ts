import { describe, expect, it } from 'vitest';
import { boxesIn, boxLine } from '../../src/model/dashboard.js';
import { anItem } from '../support/items.js';
import { heldFor, QUIET } from './rig.js';

const item = anItem({
  body: 'It goes *stale* after a price change:\n\n* in the cart\n* at `checkout_v2`',
  priority: 'P1',
  owners: ['@maria'],
  target: '2027-02-01',
  exitCriteria: ['Prices are fresh', 'The old cache is gone'],
});
const other = anItem({ title: 'Retry failed webhooks' });

/**
 * What every tracker must do. `openRig` gives a rig as `trackerRig` does, with a `person`. A test of something that the
 * tracker has no notion of, is not declared.
 */
export function describeContract({ openRig, creation, mention, revoke, hasColumns = true, canTransfer = true }) {
  async function setUp() {
    const rig = await openRig();
    const { person } = rig;
    return { ...rig, shown: ({ id }) => person.issues().find((issue) => issue.id === id) };
  }

  async function withIssue(stated = item) {
    const rig = await setUp();
    return { ...rig, issue: await rig.made(stated) };
  }

  const isCreation = ({ fields }) => fields.some((field) => creation.test(field));
  const idsOf = (issues) => issues.map(({ id }) => id).sort();

  describe('the dashboard', () => {
    const draft = (text, more = {}) => ({
      title: 'Debt dashboard: shop',
      text,
      state: 'v1.a-_',
      isClosed: false,
      ...more,
    });
    const BOXES = `Held:\n\n${boxLine('Create these 2 issues', 'a-b_cdef')}\n${boxLine('Close these', 'ghijklmn')}`;
    const tick = (body) => body.replace('[ ]', '[x]');

    async function withDashboard() {
      const rig = await setUp();
      const save = async (...given) => (await rig.open()).saveDashboard(...given);
      return { ...rig, save, made: await save(draft(BOXES), null) };
    }

    it('is in the quiet listing, with its state and its boxes', async () => {
      const { open, made, person } = await withDashboard();
      expect(made.claim).toMatchObject({ kind: 'dashboard', state: 'v1.a-_', isEdited: false });
      person.rewrite(made, tick);
      const [listed, ...others] = await (await open()).listOurs();
      expect(others).toEqual([]);
      expect(listed).toMatchObject({ id: made.id, listed: true, claim: { kind: 'dashboard', state: 'v1.a-_' } });
      expect(boxesIn(listed.claim.text)).toEqual([
        { token: 'a-b_cdef', isTicked: true },
        { token: 'ghijklmn', isTicked: false },
      ]);
      expect(await (await open()).outsideEditors(listed)).toEqual([]);
    });

    it('is rewritten, closed and reopened in place', async () => {
      const { save, made, shown } = await withDashboard();
      const closed = await save(draft('Nothing is held.', { state: 'v1.b', isClosed: true }), made);
      expect(closed).toMatchObject({ id: made.id, claim: { state: 'v1.b' } });
      expect(shown(made)).toMatchObject({ state: 'done', body: expect.stringContaining('Nothing is held.') });
      expect((await save(draft(BOXES), closed)).closure).toBeNull();
    });

    it.each([
      ['ticked a box', (person, issue) => person.rewrite(issue, tick)],
      ['closed it', (person, issue) => person.close(issue)],
    ])('is not written over when someone has %s since it was read', async (_, act) => {
      const { save, made, person, shown } = await withDashboard();
      act(person, made);
      const before = shown(made);
      expect(await save(draft('Nothing is held.'), made)).toBeNull();
      expect(shown(made)).toEqual(before);
    });

    it('is nobody’s once it is closed and detached, and another can be made', async () => {
      const { open, save, made, read } = await withDashboard();
      await (await open()).detach(await save(draft('Detached.', { isClosed: true }), made));
      expect((await read(made)).claim.kind).toBe('none');
      expect(await (await open()).listOurs()).toEqual([]);
      expect((await save(draft(BOXES), null)).id).not.toBe(made.id);
    });
  });

  describe('reading', () => {
    it('has a place for every field, under ids of its own', async () => {
      const { trackerFields, isPublic, limitations } = await (await (await setUp()).open()).describe();
      const ids = trackerFields.map(({ id }) => id);
      expect(ids).toEqual(expect.arrayContaining(['title', 'body', 'state']));
      expect(new Set(ids).size).toBe(ids.length);
      const fields = ['title', 'body', 'status', 'priority', 'target', 'owners', 'dependsOn', 'overdue'];
      expect(trackerFields.map(({ field }) => field)).toEqual(expect.arrayContaining(fields));
      expect({ isPublic, limitations }).toEqual({ isPublic: false, limitations: [] });
    });

    it('describes itself once, and writes nothing by reading', async () => {
      const { open, sandbox, person } = await setUp();
      const { id, ref } = person.open('By hand');
      const tracker = await open();
      await tracker.describe();
      const asked = sandbox.requests.length;
      await tracker.describe();
      expect(sandbox.requests).toHaveLength(asked);
      await Promise.all([tracker.listOurs(), tracker.listAll(), tracker.read([id]), tracker.resolve([ref])]);
      expect((await tracker.checkUp()).filter(({ verdict }) => verdict !== 'ok')).toEqual([]);
      expect(sandbox.mutations()).toEqual([]);
    });

    it("lists ours, closed or not, apart from people's own", async () => {
      const { open, person, issue, made } = await withIssue();
      const closed = await made(other);
      person.close(closed);
      const theirs = person.open('By hand');
      const tracker = await open();
      expect(idsOf(await tracker.listOurs())).toEqual(idsOf([issue, closed]));
      const all = await tracker.listAll();
      expect(idsOf(all)).toEqual(idsOf([issue, closed, theirs]));
      expect(all.find(({ id }) => id === theirs.id)).toMatchObject({ claim: { kind: 'none' }, createdByUs: false });
    });

    it('lists by the time of creation, however lately an older issue was edited', async () => {
      const { open, person, issue, made, clock, ...rig } = await withIssue();
      await (rig.waitForLater?.() ?? clock.sleep(3_600_500));
      const createdSince = new Date(clock.now()).toISOString();
      const recent = await made(other);
      person.retitle(issue, 'Edited');
      expect(idsOf(await (await open()).listAll({ createdSince }))).toEqual([recent.id]);
    });

    it('resolves a ref or an address, and nothing else', async () => {
      const { open, issue } = await withIssue();
      const unknown = issue.ref.replace(/\d+$/, '999');
      const found = await (await open()).resolve([issue.ref, issue.url, unknown, 'https://example.com/1', 'soon']);
      expect([...found].map(([reference, { id }]) => [reference, id])).toEqual([
        [issue.ref, issue.id],
        [issue.url, issue.id],
      ]);
    });

    it.each(canTransfer ? ['delete', 'transfer'] : ['delete'])('shows no live issue after a %s', async (act) => {
      const { open, person, issue, made } = await withIssue();
      const kept = await made(other);
      person[act](issue);
      const seen = await (await open()).read([issue.id, kept.id]);
      expect(idsOf(seen.filter(({ lifecycle }) => lifecycle === 'live'))).toEqual([kept.id]);
    });

    it('throws rather than list less than there is', async () => {
      const { open, sandbox } = await withIssue();
      const tracker = await open();
      await tracker.describe();
      sandbox.fail(() => true, { times: Infinity });
      await expect(tracker.listOurs()).rejects.toMatchObject({ name: 'ServiceError', kind: 'transient' });
      await expect(tracker.listAll()).rejects.toMatchObject({ name: 'ServiceError', kind: 'transient' });
    });

    it('reports a bad credential from checkUp, and throws it from all else', async () => {
      const { open, sandbox } = await setUp();
      revoke(sandbox);
      const tracker = await open();
      expect(await tracker.checkUp()).toMatchObject([{ verdict: 'failed' }]);
      await expect(tracker.describe()).rejects.toMatchObject({ kind: 'auth' });
    });
  });

  describe('creating', () => {
    it('gives an issue that holds all the item states, and needs no second write', async () => {
      const { issue, shown, verdict, read } = await withIssue();
      const { title, priority, target } = item;
      expect(shown(issue)).toMatchObject({ title, priority, target, state: 'open', owners: ['maria'] });
      expect(await read(issue)).toMatchObject({
        claim: { kind: 'marked', marker: { project: 'shop', key: item.key } },
        createdByUs: true,
        lifecycle: 'live',
        closure: null,
        listed: true,
      });
      expect(await verdict(item, issue)).toEqual(QUIET);
    });

    it('answers for a full batch in order', async () => {
      const { create, open } = await setUp();
      const titles = Array.from({ length: (await open()).batchSize }, (_, n) => `Task ${n}`);
      const results = await create(...titles.map((title) => anItem({ title })));
      expect(results.map(({ issue, error }) => error ?? issue.values.title)).toEqual(titles);
    });

    it('makes one issue when the reply is lost, and leaves it to be found', async () => {
      const { create, open, sandbox, person } = await setUp();
      sandbox.fail(isCreation, { when: 'after', drop: true });
      const [{ issue, error }] = await create(item);
      expect(issue !== null || error.mayHaveLanded).toBe(true);
      expect(person.issues()).toHaveLength(1);
      const [found] = await (await open()).listAll();
      expect(['marked', 'orphan']).toContain(found.claim.kind);
    });

    it('lets no text of a document ping anyone or link an issue', async () => {
      const rig = await setUp();
      const { ref } = rig.person.open('By hand');
      const loud = anItem({ body: `Ask ${mention}. Fixes ${ref}. Keep \`${mention} ${ref}\`.` });
      const issue = await rig.made(loud);
      const [prose, code] = rig.shown(issue).body.split('Keep');
      expect(prose.replace(/`[^`]*`/g, '')).not.toMatch(new RegExp(`${mention}|${ref}`));
      expect(code).toContain(`\`${mention} ${ref}\``);
      expect(await rig.verdict(loud, issue)).toEqual(QUIET);
    });
  });

  describe('a change in the document', () => {
    it.each([
      [{ title: 'Drop the cart cache' }, { title: 'Drop the cart cache' }],
      [{ body: 'New words.' }, { body: expect.stringContaining('New words.') }],
      [{ priority: 'P0' }, { priority: 'P0' }],
      [{ priority: null }, { priority: null }],
      [{ target: '2026-12-01' }, { target: '2026-12-01', labels: expect.arrayContaining(['overdue']) }],
      [{ target: null }, { target: null }],
      [{ owners: ['@sam'] }, { owners: ['sam'] }],
      [{ owners: [] }, { owners: [] }],
      [{ status: 'in_progress' }, { state: 'open', ...(hasColumns && { column: 'In Progress' }) }],
      [{ status: 'done' }, { state: 'done' }],
      [{ status: 'dropped' }, { state: 'dropped' }],
    ])('%j is written once, and can be taken back', async (change, expected) => {
      const { issue, update, shown, verdict } = await withIssue();
      const before = shown(issue);
      expect((await update({ ...item, ...change }, issue)).error).toBeNull();
      expect(shown(issue)).toMatchObject(expected);
      expect(await verdict({ ...item, ...change }, issue)).toEqual(QUIET);
      await update(item, issue);
      expect(shown(issue)).toEqual({ ...before, body: expect.stringContaining('after a price change') });
      expect(await verdict(item, issue)).toEqual(QUIET);
    });

    it('keeps the labels and ticks that people added', async () => {
      const { issue, update, shown, person, verdict } = await withIssue();
      person.label(issue, 'backend');
      person.rewrite(issue, (body) => body.replace('[ ] Prices', '[x] Prices'));
      expect(await verdict(item, issue)).toEqual(QUIET);
      await update({ ...item, body: 'New words.', priority: 'P0', target: '2026-12-01' }, issue);
      expect(shown(issue).labels).toContain('backend');
      expect(shown(issue).body).toMatch(/New words.*\[x\] Prices are fresh.*\[ \] The old cache/is);
    });

    it('adds and removes blocking links', async () => {
      const rig = await withIssue();
      const { issue, update, verdict, made } = rig;
      for (const dependsOn of [[(await made(other)).id], [(await made(anItem({ title: 'A third' }))).id], []]) {
        await update(item, issue, { dependsOn });
        expect(await heldFor(rig, issue, 'dependsOn')).toEqual([dependsOn]);
        expect(await verdict(item, issue, { dependsOn })).toEqual(QUIET);
      }
    });

    it.each(['before', 'after'])('is never taken for an edit, whichever request fails %s it lands', async (when) => {
      const changed = {
        ...item,
        title: 'Renamed',
        body: 'New.',
        priority: 'P0',
        target: '2026-12-01',
        owners: ['@sam'],
      };
      for (let skip = 0; ; skip++) {
        const { issue, judge, update, verdict, sandbox, shown } = await withIssue();
        const { write } = await judge(changed, issue);
        const mend = sandbox.fail({ mutation: true }, { when, skip, times: Infinity });
        await write().catch((error) => expect(error.name).toBe('ServiceError'));
        mend();
        if (!sandbox.requests.some(({ faulted }) => faulted)) return expect(skip).toBeGreaterThan(1);
        expect((await verdict(changed, issue)).disputes).toEqual([]);
        await update(changed, issue);
        expect(shown(issue)).toMatchObject({ title: 'Renamed', priority: 'P0', target: '2026-12-01', owners: ['sam'] });
        expect(await verdict(changed, issue)).toEqual(QUIET);
      }
    });
  });

  describe('a change in the tracker', () => {
    it.each([
      ['retitle', 'Theirs', 'title', 'Theirs'],
      ['prioritise', 'P3', 'priority', 'P3'],
      ['schedule', '2027-05-05', 'target', '2027-05-05'],
      ['rewrite', (body) => body.replace('price', 'stock'), 'body', expect.stringContaining('stock')],
      ['close', undefined, 'status', 'done'],
      ['drop', undefined, 'status', 'dropped'],
    ])('by %s is drift, until the document is preferred', async (act, value, field, held) => {
      const { issue, person, verdict, update } = await withIssue();
      person[act](issue, value);
      expect(await verdict(item, issue)).toEqual({ ...QUIET, disputes: [['drift', field, held]] });
      await update(item, issue, { preferDoc: true });
      expect(await verdict(item, issue)).toEqual(QUIET);
    });

    it('against a change in the document is a conflict, which a write of another field leaves standing', async () => {
      const { issue, person, verdict, update, shown } = await withIssue();
      person.schedule(issue, '2027-05-05');
      const changed = { ...item, target: '2027-06-06', title: 'Renamed' };
      await update(changed, issue);
      expect(shown(issue)).toMatchObject({ title: 'Renamed', target: '2027-05-05' });
      expect(await verdict(changed, issue)).toEqual({ ...QUIET, disputes: [['conflict', 'target', '2027-05-05']] });
    });

    it('that starts the work, or fills in what the document leaves out, is no drift', async () => {
      const { issue, person, verdict } = await withIssue(other);
      if (hasColumns) person.start(issue);
      person.assign(issue, 'sam');
      person.schedule(issue, '2027-05-05');
      person.prioritise(issue, 'P2');
      expect(await verdict(other, issue)).toEqual(QUIET);
    });

    it('that closes the issue says who did', async () => {
      const { issue, person, made, read } = await withIssue();
      const [stale, twin] = [await made(other), await made(anItem({ title: 'A third' }))];
      person.closeAsDuplicate(twin, issue);
      person.close(issue);
      person.letGoStale(stale);
      expect((await read(issue)).closure).toMatchObject({ by: 'person' });
      expect((await read(stale)).closure).toMatchObject({ by: 'automation' });
      const survivor = { id: issue.id, ref: issue.ref, status: 'done' };
      expect((await read(twin)).closure).toMatchObject({ by: 'duplicate', survivor });
    });

    it.each([
      ['stripLabel', 'marked'],
      ['deleteMarker', 'orphan'],
    ])('by %s leaves the issue ours, and is healed', async (act, claim) => {
      const { issue, person, open, update, verdict } = await withIssue();
      person[act](issue);
      expect(await (await open()).listAll()).toMatchObject([{ id: issue.id, claim: { kind: claim } }]);
      await update(item, issue);
      expect(await (await open()).listOurs()).toMatchObject([
        { id: issue.id, claim: { kind: 'marked' }, listed: true },
      ]);
      expect(await verdict(item, issue)).toEqual(QUIET);
    });
  });

  it("adopts a person's issue, and keeps its text", async () => {
    const { person, update, shown, verdict, open } = await setUp();
    const theirs = person.open('Cart is slow', 'Very slow.');
    await update(item, theirs, { adopted: true });
    expect(shown(theirs)).toMatchObject({ title: 'Cart is slow', priority: 'P1', target: item.target });
    expect(shown(theirs).body).toMatch(/^Very slow\.(\s*<!--[^>]*-->)?$/);
    expect(await (await open()).listOurs()).toMatchObject([{ claim: { marker: { adopted: true } } }]);
    expect(await verdict(item, theirs, { adopted: true })).toEqual(QUIET);
  });

  it('closes a twin as the duplicate of the survivor', async () => {
    const { issue, made, open, read } = await withIssue();
    const twin = await made(other);
    await (await open()).closeAsDuplicate(twin, issue);
    expect((await read(twin)).closure).toMatchObject({ by: 'duplicate', survivor: { id: issue.id, status: 'open' } });
    expect((await read(issue)).closure).toBeNull();
  });

  it("detaches an issue, and keeps its text and people's labels", async () => {
    const { issue, person, open, shown, marker } = await withIssue({ ...item, target: '2026-12-01' });
    person.label(issue, 'backend');
    const tracker = await open();
    await tracker.detach((await tracker.read([issue.id]))[0]);
    expect(shown(issue)).toMatchObject({ labels: ['backend'], state: 'open', owners: ['maria'] });
    expect(shown(issue).body).toContain('after a price change');
    expect(shown(issue).body).not.toContain('debtsync');
    expect(await marker(issue)).toBeNull();
    expect(await (await open()).listOurs()).toEqual([]);
  });
}
