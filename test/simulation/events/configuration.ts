import { pick } from '../backlog.js';
import { isDecidable } from '../evidence.js';
import { LAG_MS } from '../trackers.js';

const configure = (change) => (world, which) => {
  const changed = change(world.installation, which);
  Object.assign(world.installation, changed);
  world.log?.(`    the configuration now has ${JSON.stringify(changed)}`);
  if (world.isInterrupted) for (const record of world.records) record.doubtBaselines();
};

/** The ledger is kept by project, so a project under another name starts without one. */
export function forgetIssues(world) {
  for (const record of world.records) {
    record.isRemembered = false;
    if (record.isDamaged) record.excuses.add('forgotten');
  }
}

export async function loseLedger(world) {
  await world.team.clock.sleep(LAG_MS);
  world.installation.loseLedgers();
  forgetIssues(world);
}

const changeLayout = (choose) => async (world, which) => {
  if (world.installation.isOnDisk) return;
  const { installation } = world;
  const [before, layout] = [installation.layout, choose(installation.layout, which)];
  installation.layout = layout;
  if (!isDecidable(world)) installation.layout = before;
  if (installation.layout === before) return;
  await world.team.clock.sleep(LAG_MS);
  configure(() => ({ layout }))(world, which);
  // An issue whose marker was never attached is known only to the project that made it.
  for (const [id, item] of world.owners) {
    if (world.tracker.hasAttachedMarker?.(world.team, { id }) === false) world.recordOf(item).isDamaged = true;
  }
  forgetIssues(world);
};

async function replaceToken(world, which) {
  if (!world.tracker.replaceToken) return;
  const records = world.records.filter(({ issueId, isUntrusted }) => issueId !== null && !isUntrusted);
  for (const record of records) record.isUntrusted = true;
  if (!isDecidable(world)) {
    for (const record of records) record.isUntrusted = false;
    return;
  }
  await world.team.clock.sleep(LAG_MS);
  await world.tracker.replaceToken(world.team, pick([`operator-${which}`, 'github-actions[bot]'], which));
  for (const record of world.records) if (record.isUntrusted) record.doubtBaselines();
}

export const CONFIGURATION_CHANGES = {
  switchOrganization: changeLayout((layout) => (layout === 'organization' ? 'repository' : 'organization')),
  splitProjects: changeLayout((_layout, which) => pick(['twoProjects', 'overlapping', 'repository'], which)),
  switchVersion: configure(({ version }) => ({ version: 3 - version })),
  switchOnRemoved: configure(({ onRemoved }) => ({ onRemoved: onRemoved === 'flag' ? 'close' : 'flag' })),
  loseLedger,
  replaceToken,
  async replaceTokenAndLedger(world, which) {
    await replaceToken(world, which);
    await loseLedger(world);
  },
};
