import { nameOf as nameOfEntry } from '../../../src/model/item.js';
import { readable } from '../../support/dashboard.js';
import { pick } from '../backlog.js';
import { FIELDS } from '../fields.js';
import { demand, nameOf } from '../invariants/demand.js';
import { reportOn } from '../invariants/results.js';
import { sync } from '../run.js';
import { RUNS } from './runs.js';
import { TRACKER_EDITS } from './tracker.js';

const DISPUTES = ['drift', 'conflict'];

const openDashboards = async ({ person }) =>
  (await person.issues()).filter(({ title, state }) => title.startsWith('Debt dashboard') && state === 'open');

/** Ticks each box for which `wanted(label, row)` holds, where `row` is the line that the box stands under. */
const ticking = (wanted) => (body) => {
  let row = '';
  const lines = body.split('\n').map((line) => {
    if (/^\S/.test(line)) row = readable(line);
    return line.includes('[ ]') && wanted(readable(line), row) ? line.replace('[ ]', '[x]') : line;
  });
  return lines.join('\n');
};

async function tick(world, wanted) {
  for (const dashboard of await openDashboards(world)) await world.person.rewrite(dashboard, ticking(wanted));
}

/** Only version 2 has a dashboard. A run comes first, so that it shows how things stand. */
const onDashboard = (act) => async (world, which, how) => {
  if (world.installation.version > 1) await act(world, await sync(world), which, how);
};

/** Takes the document's value in every dispute. Before the run, someone may edit an issue again, or the run may crash. */
async function tickDocumentValues(world, shown, which, how) {
  const disputes = world.backlog.items.flatMap((item) => {
    const { said, issue } = reportOn(world, item, shown);
    const fields = world.fields.filter((field) =>
      said.some((each) => DISPUTES.includes(each.rule) && each.subject === field),
    );
    return fields.map((field) => ({ item, field, held: FIELDS[field].held(issue) }));
  });
  await tick(world, (label) => label.includes("Take the document's value"));
  const isEditedAgain = how % 3 === 0;
  if (isEditedAgain) await pick(Object.values(TRACKER_EDITS), Math.floor(how / 3))(world, which, how);
  await world.look();
  // The ticks cover these values and no others: any other edit must stay.
  for (const { item, field, held } of disputes) {
    const issue = world.issueOf(item);
    if (issue && FIELDS[field].held(issue) === held) world.recordOf(item).contested.set(field, null);
  }
  if (how % 3 === 1) await RUNS.crash(world, which);
  const result = await sync(world);
  for (const { item, field } of isEditedAgain ? [] : disputes) {
    const { said, issue } = reportOn(world, item, result);
    const left = said.find(({ rule, subject }) => DISPUTES.includes(rule) && subject === field);
    demand(!left || /as a duplicate/.test(left.message) || !issue, 'A tick settles what it listed', () => left.message);
  }
}

/** Says truthfully whether each held item is the issue's that it resembles. */
async function tickCloseCalls(world, shown) {
  const held = world.backlog.items.filter((item) => world.recordOf(item).isHeld);
  const rowStart = (item) => `"${nameOfEntry(reportOn(world, item, shown).entry)}"`;
  const paired = new Set();
  await tick(world, (label, row) => {
    const [item, namesake] = held.filter((each) => row.startsWith(rowStart(each), 2));
    if (!item || namesake) return false;
    const [issue, record] = [world.issueOf(item), world.recordOf(item)];
    if (!issue) return label.includes('is not the same item');
    if (!label.includes(`the same item as ${issue.ref} `)) return false;
    record.isAdopted ||= record.isCloseCall && (record.isUntrusted || record.isDamaged);
    return paired.add(item);
  });
  const result = await sync(world);
  for (const item of paired) {
    demand(reportOn(world, item, result).isMatched, 'A tick settles what it listed', () => nameOf(item));
  }
}

/** Every box, undo included. The usual invariants then say that no edit was lost and nothing was closed. */
async function outsiderTicksAll(world, shown) {
  if (!world.tracker.editAsOutsider) return;
  for (const dashboard of await openDashboards(world)) {
    await world.tracker.editAsOutsider(
      world.team,
      dashboard,
      ticking((label) => !label.includes('is not the same')),
    );
  }
  const { findings } = await sync(world);
  const gone = shown.findings.find(
    ({ rule, message }) => DISPUTES.includes(rule) && !findings.some((each) => each.message === message),
  );
  demand(!gone, "An outsider's tick does nothing", () => gone.message);
}

async function damageDashboard(world, _shown, which, how) {
  const dashboard = pick(await openDashboards(world), which);
  if (dashboard) await world.person[pick(['delete', 'stripLabel', 'deleteMarker'], how)]?.(dashboard);
}

export const DASHBOARD_EVENTS = {
  tickDocumentValues: onDashboard(tickDocumentValues),
  tickCloseCalls: onDashboard(tickCloseCalls),
  outsiderTicksAll: onDashboard(outsiderTicksAll),
  damageDashboard: onDashboard(damageDashboard),
};
