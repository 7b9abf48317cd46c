import { FileLedger } from '../../src/state/ledgers/file.js';
import { JobLog } from '../../src/sync/apply/job-log.js';
import { backlogOf, backlogText } from '../support/backlog.js';
import { makeFolder } from '../support/cli.js';
import { aTeam } from '../support/team.js';
import { atMost, figure, median, progress, table } from './figures.js';

const ITEMS = 1000;
const ROUNDS = 5;

async function firstSyncMs(isLogged) {
  const folder = makeFolder();
  const team = aTeam('github', { project: { limits: { creates: ITEMS } } });
  team.ledger = new FileLedger(folder.path);
  team.write(backlogText(backlogOf(ITEMS)));
  const methods = Object.getOwnPropertyDescriptors(JobLog.prototype);
  if (!isLogged) Object.assign(JobLog.prototype, { note: async () => {}, confirm: async () => {} });
  try {
    const startedAt = performance.now();
    const { did } = await team.sync();
    if (did.length !== ITEMS) throw new Error(`sync made ${did.length} changes, not ${ITEMS}.`);
    return performance.now() - startedAt;
  } finally {
    Object.defineProperties(JobLog.prototype, methods);
    folder.remove();
  }
}

/** The same first sync with the change log and with it taken out, in turns, after one round to warm up. */
export async function benchHistory() {
  progress(`${figure(ITEMS)} items with and without the change log`);
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) rounds.push([await firstSyncMs(true), await firstSyncMs(false)]);
  const [logged, unlogged] = [0, 1].map((side) => median(rounds.slice(1).map((pair) => pair[side])));
  const row = [ITEMS, unlogged, logged].map((value) => figure(value));
  return {
    text: `### The change log\n\n${table(['Items', 'First sync without (ms)', 'With (ms)'], [row])}`,
    targets: [
      atMost("The change log's share of a first sync", 100 * (logged / unlogged - 1), 5, { unit: '%', digits: 1 }),
    ],
  };
}
