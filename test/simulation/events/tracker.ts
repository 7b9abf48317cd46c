import { pick } from '../backlog.js';
import { isDecidable } from '../evidence.js';
import { FIELDS } from '../fields.js';
import { sentencesIn, TRACKER_NOTE } from '../subjects.js';
import { LAG_MS } from '../trackers.js';

/** `act` is given an issue of ours, and the record of its item. */
const onIssue = (act) => async (world, which, how) => {
  const item = pick(world.backlog.items, which);
  const issue = world.issueOf(item);
  if (!issue) return;
  await act({ world, person: world.person, item, issue, record: world.recordOf(item), how });
  await world.look();
  for (const field of world.fields) {
    const now = world.issues.get(issue.id);
    const value = now && FIELDS[field].held(now);
    if (!now || value === FIELDS[field].held(issue)) continue;
    world.log?.(`    a person sets the ${field} of ${issue.ref} to "${value}"`);
    world.recordOf(item).noteEdit(field, value);
  }
};

const closeOrReopen = (close) =>
  onIssue(({ person, issue }) => person[issue.state === 'open' ? close : 'reopen'](issue));

const damage = (act) =>
  onIssue(async ({ world, person, item, issue, record }) => {
    if (act === 'stripLabel' && world.tracker.hasAttachedMarker?.(world.team, issue)) return person.stripLabel(issue);
    const { isDamaged } = record;
    record.isDamaged = true;
    if (!isDecidable(world)) return Object.assign(record, { isDamaged });
    world.log?.(`    a person does this to ${issue.ref}`);
    await person[act](issue);
    if (!record.isRemembered) record.excuses.add('forgotten');
    if (act !== 'stripLabel') record.doubtBaselines();
    if (act === 'delete' || act === 'transfer') [record.isDeleted, item.link] = [true, null];
  });

async function addForeign(world, issue) {
  world.foreign.add(issue.id);
  await world.look();
}

/** What people do in the tracker. Each change to a synced field is noted as an edit that must not be lost. */
export const TRACKER_EDITS = {
  close: closeOrReopen('close'),
  drop: closeOrReopen('drop'),
  letGoStale: closeOrReopen('letGoStale'),
  retitleIssue: onIssue(({ person, issue, how }) => person.retitle(issue, `Urgent matter ${how}`)),
  prioritise: onIssue(({ person, issue, how }) => person.prioritise(issue, pick(['P0', 'P3', 'P2'], how))),
  schedule: onIssue(async ({ world, person, issue, how }) => {
    // A date on a card that GitHub does not list yet cannot be seen.
    await world.team.clock.sleep(LAG_MS);
    await person.schedule?.(issue, pick(['2026-11-01', '2028-01-15'], how));
  }),
  reassign: onIssue(({ person, issue }) => person.reassign(issue, 'sam')),
  editOurText: onIssue(({ person, issue }) => {
    if (sentencesIn(issue.body).includes(TRACKER_NOTE)) return;
    return person.rewrite(issue, (body) => body.replace(/^From /m, `${TRACKER_NOTE}.\n\n$&`));
  }),
  addNote: onIssue(({ world, person, issue }) => {
    // Where no marker encloses our text, a note beside it is an edit of it, which `--prefer doc` overrules.
    const isEnclosed = world.tracker.hasMarkerInText && issue.body.includes('debtsync:begin');
    if (isEnclosed) {
      world.additions.push({ id: issue.id, what: 'note', holds: ({ body }) => body.includes('Seen on Friday.') });
    }
    const note = isEnclosed ? 'Seen on Friday.' : `${TRACKER_NOTE}.`;
    return person.rewrite(issue, (body) => `${note}\r\n\r\n${body.replaceAll(/\r?\n/g, '\r\n')}`);
  }),
  label: onIssue(({ world, person, issue }) => {
    world.additions.push({ id: issue.id, what: 'label', holds: ({ labels }) => labels.includes('bug') });
    return person.label(issue, 'bug');
  }),
  start: onIssue(({ person, issue }) => issue.state === 'open' && person.start?.(issue)),
  stripLabel: damage('stripLabel'),
  deleteMarker: damage('deleteMarker'),
  delete: damage('delete'),
  transfer: damage('transfer'),
  openOwn: async (world, which) =>
    addForeign(world, await world.person.open(`Customer question ${which}`, 'How do refunds work?')),
  copyAsOutsider: onIssue(async ({ world, issue, record }) => {
    if (!world.tracker.copyAsOutsider) return;
    record.isCopied = true;
    await addForeign(world, await world.tracker.copyAsOutsider(world.team, issue));
  }),
};
