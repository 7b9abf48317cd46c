import { hasNamesake, tagOf } from './backlog.js';
import { LAG_MS } from './world.js';

/** Every event takes the world and two numbers, from which it picks its subject and its details. */

const pick = (list, choice) => list[choice % list.length];

const onItem = (edit) => (world, which, how) => {
  const item = pick(world.backlog.items, which);
  // Our own write, with no marker yet to show it, looks like a person's once the document has moved on.
  if (world.isInterrupted) world.contested.add(item);
  edit(item, how, world);
};

const onState = (edit) =>
  onItem((item, _how, world) => {
    edit(item);
    world.toggled.add(item);
    world.release(item, 'state');
  });

/** Documents and people draw on different values, so a person's value in the tracker can only be their own. */
export const DOCUMENT_EDITS = {
  add: (world, which) => world.backlog.add(which),
  reword: onItem((item, how) => Object.assign(item, { wording: how % 3 })),
  annotate: onItem((item) => Object.assign(item, { hasNote: !item.hasNote })),
  setPriority: onItem((item, how) => Object.assign(item, { priority: pick(['P1', 'P2', null], how) })),
  setTarget: onItem((item, how) => Object.assign(item, { target: pick(['2026-12-26', '2027-06-30', null], how) })),
  setOwner: onItem((item) => Object.assign(item, { owner: item.owner ? null : '@maria' })),
  depend: onItem((item, how, { backlog }) => {
    item.blocker = pick([...backlog.items.filter(({ serial }) => serial < item.serial), null], how);
  }),
  moveToOtherFile: onItem((item) => Object.assign(item, { file: 1 - item.file })),
  tick: onState((item) => Object.assign(item, { done: !item.done })),
  // One that left as its namesake came could not be told from one whose text was rewritten.
  removeOrRestore: onState((item) => Object.assign(item, { present: !item.present || hasNamesake(item) })),
  reorder: ({ backlog }) => backlog.items.reverse(),
  renameFile: (world, which) => {
    world.backlog.renameFile(which % 2);
    if (world.isInterrupted) for (const item of world.backlog.items) world.contested.add(item);
  },
  assignIds: (world) => {
    world.backlog.hasIds = true;
    if (world.isInterrupted) for (const item of world.backlog.items) world.contested.add(item);
  },
};

const onIssue = (edit) => (world, which, how) => {
  const issue = world.issueOf(pick(world.backlog.items, which));
  if (issue) edit(issue, world, how);
};

const contest = (field, edit) =>
  onIssue((issue, world, how) => {
    const holds = edit(issue, world.person, how);
    if (!holds) return;
    world.contested.add(issue.item);
    world.expect(issue, field, holds);
  });

/** A close or reopening counts as an edit only where it goes against a document that the tracker had caught up with. */
const changeState = (close) =>
  onIssue((issue, world) => {
    const { item } = issue;
    const isOpen = issue.state === 'open';
    world.person[isOpen ? close : 'reopen'](issue);
    world.contested.add(item);
    const wasUndone = world.release(item, 'state');
    if (wasUndone || world.toggled.has(item) || !item.present || item.done === isOpen) return;
    world.expect(issue, 'state', ({ state }) => (state === 'open') !== isOpen);
  });

const damage = (act) =>
  onIssue((issue, world) => {
    world.person[act](issue);
    if (act === 'stripLabel' && world.kind === 'linear') return;
    world.damaged.add(issue.item);
    if (!world.remembered.has(issue.id)) world.excused.add(issue.item);
    // With no baseline, any difference is a conflict.
    if (act !== 'stripLabel') world.contested.add(issue.item);
    if (act === 'delete' || act === 'transfer') world.deleted.add(issue.item);
  });

export const TRACKER_EDITS = {
  close: changeState('close'),
  drop: changeState('drop'),
  letGoStale: changeState('letGoStale'),
  retitle: contest('title', (issue, person, how) => {
    person.retitle(issue, `Urgent matter ${how}`);
    return ({ title }) => title === `Urgent matter ${how}`;
  }),
  prioritise: contest('priority', (issue, person, how) => {
    const chosen = pick(['P0', 'P3'], how);
    person.prioritise(issue, chosen);
    return ({ priority, labels }) => priority === chosen || labels.includes(`priority: ${chosen}`);
  }),
  schedule: contest('target', (issue, person, how) => {
    const day = pick(['2026-11-01', '2028-01-15'], how);
    person.schedule?.(issue, day);
    return person.schedule && (({ target }) => target === day);
  }),
  editOurText: contest('text', (issue, person) => {
    person.rewrite(issue, (body) => body.replace(`See ${tagOf(issue.item.serial)}`, 'Wrongly blamed. $&'));
    return ({ body }) => body.includes('Wrongly blamed.');
  }),
  assign: contest('assignee', (issue, person) => {
    person.assign(issue, 'sam');
    return ({ owners }) => owners.includes('sam');
  }),
  addNote: onIssue((issue, world) => {
    world.person.rewrite(issue, (body) => `Seen on Friday.\r\n\r\n${body.replaceAll(/\r?\n/g, '\r\n')}`);
    // A description in Linear has no part that is ours alone.
    if (world.kind === 'linear') world.contested.add(issue.item);
    world.expect(issue, 'note', ({ body }) => body.includes('Seen on Friday.'));
  }),
  label: onIssue((issue, world) => {
    world.person.label(issue, 'bug');
    world.expect(issue, 'label', ({ labels }) => labels.includes('bug'));
  }),
  start: onIssue((issue, world) => issue.state === 'open' && world.person.start?.(issue)),
  stripLabel: damage('stripLabel'),
  deleteMarker: damage('deleteMarker'),
  delete: damage('delete'),
  transfer: damage('transfer'),
  openOwn: (world, which) =>
    world.addForeign(world.person.open(`Customer question ${which}`, 'How do refunds work?').id),
  forge: onIssue(({ title, body }, world) => {
    if (world.kind === 'linear') return;
    const copy = world.team.sandbox.github.as('mallory').createIssue({ title: `${title}?`, body });
    world.person.label(copy, 'debtsync');
    world.addForeign(copy.id);
  }),
};

async function run(world, attempt) {
  world.commit();
  // A deleted issue is mourned only while its item is open.
  for (const item of world.deleted) if (item.done || !item.present) world.excused.add(item);
  const result = await attempt(world.team);
  world.team.sandbox.clearFaults();
  const issues = world.ours();
  const isWhole = result.error === null && result.changes.every(({ outcome }) => outcome === 'applied');
  world.isInterrupted = !isWhole;
  if (!isWhole) return result;
  if (!result.findings.some(({ rule }) => rule === 'conflict')) world.toggled.clear();
  const matched = new Set(result.items.map(({ issue }) => issue?.ref));
  for (const { id, ref } of issues) if (matched.has(ref)) world.remembered.add(id);
  return result;
}

export const sync = (world, options = {}) => run(world, (team) => team.sync(options));

const isMutation = ({ mutation }) => mutation;

const withFault = (pattern, fault) => (world, which, how) => {
  world.team.sandbox.fail(pattern, { ...fault, skip: which % 4, times: pick([1, 1, 100], how) });
  return sync(world);
};

async function loseLedger(world) {
  await world.team.clock.sleep(LAG_MS);
  world.team.loseLedger();
  world.remembered.clear();
  for (const item of world.damaged) world.excused.add(item);
}

export const RUNS = {
  sync: (world) => sync(world),
  nextNight: async (world) => {
    await world.team.nextNight();
    await sync(world);
  },
  lostReply: withFault(isMutation, { when: 'after', drop: true }),
  refusedWrite: withFault(isMutation, { status: 502 }),
  failedRequest: withFault(() => true, { status: 502 }),
  crash: (world, which) => {
    let left = 1 + (which % 5);
    return run(world, async (team) => {
      const ending = await team.syncUntilKilledAfter((request) => isMutation(request) && --left === 0);
      return ending === 'killed' ? { error: ending } : ending.projects[0];
    });
  },
  jobsRunTwice: (world) =>
    sync(world, {
      wrap: (work) => ({ ...work, apply: async (...job) => (await work.apply(...job)) && work.apply(...job) }),
    }),
  editAfterPlan: (world, which, how) => {
    const edit = pick(Object.values(TRACKER_EDITS), how);
    const plan =
      (work) =>
      async (...job) => {
        const planned = await work.plan(...job);
        edit(world, which, how);
        return planned;
      };
    return sync(world, { wrap: (work) => ({ ...work, plan: plan(work) }) });
  },
  loseLedger,
  /** Two runs that share no ledger, within the listing's lag: the one way to a twin, which a third run must close. */
  async twoStrangers(world) {
    await loseLedger(world);
    const before = new Set(world.makers.keys());
    await sync(world);
    for (const [id, item] of world.makers) if (!before.has(id) && world.kind !== 'linear') world.excused.add(item);
    world.team.loseLedger();
    world.remembered.clear();
    await sync(world);
    await world.team.clock.sleep(LAG_MS);
    await sync(world);
  },
};

export const EVENTS = { ...DOCUMENT_EDITS, ...TRACKER_EDITS, ...RUNS };
