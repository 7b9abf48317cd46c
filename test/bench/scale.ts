import { runtimeOptions } from '../../src/config/runtime-options.js';
import { backlogOf, backlogText, withOnePercentChanged } from '../support/backlog.js';
import { BUDGETS } from '../support/budgets.js';
import { projectIn } from '../support/team.js';
import { atMost, figure, progress, TIMES, table } from './figures.js';
import { atSite, RUNNERS } from './site.js';

export const TRACKER_NAMES = { github: 'GitHub', board: 'GitHub with a board', linear: 'Linear' };
const NIGHTS = { first: 'first sync', unchanged: 'unchanged night', changed: '1% changed' };
const LEASE_SECONDS = runtimeOptions.parse({}).jobs.leaseSeconds;
const PEAKS = [
  { subject: 'Peak memory', measure: 'peakMb', limit: 500, unit: ' MB' },
  // No lease is renewed meanwhile.
  { subject: 'Longest block of the event loop', measure: 'busySeconds', limit: LEASE_SECONDS, unit: ' s', digits: 1 },
];

function threeNights({ tracker, runner, size }) {
  return atSite(runner, async ({ sandbox, write, configure, sync }) => {
    const items = backlogOf(size);
    configure({ projects: [{ ...projectIn(sandbox.url, tracker), limits: { creates: size, closes: size } }] });
    write('DEBT.md', backlogText(items));
    const [first, unchanged] = [await sync(size), await sync(0)];
    write('DEBT.md', backlogText(withOnePercentChanged(items)));
    return { first, unchanged, changed: await sync(Math.ceil(size / 100)) };
  });
}

const worst = (cases) => cases.reduce((a, b) => (b.value > a.value ? b : a));
const nameOf = ({ tracker, runner }, night) => `${TRACKER_NAMES[tracker]}, ${RUNNERS[runner]}, ${NIGHTS[night]}`;
const eachNight = (measure) => Object.keys(NIGHTS).map(measure);

function growthTarget(trials) {
  const growths = trials.flatMap((large) => {
    const isTenth = ({ tracker, runner, size }) =>
      tracker === large.tracker && runner === large.runner && size * 10 === large.size;
    const small = trials.find(isTenth);
    if (!small) return [];
    return eachNight((night) => ({ value: large[night].seconds / small[night].seconds, name: nameOf(large, night) }));
  });
  if (growths.length === 0) return [];
  const { value, name } = worst(growths);
  return [atMost(`Time for ten times the items (worst: ${name})`, value, 11, TIMES)];
}

function peakTarget(trials, { subject, measure, limit, ...format }) {
  const peaks = trials.flatMap((trial) =>
    eachNight((night) => ({ value: trial[night][measure], name: nameOf(trial, night), size: trial.size })),
  );
  const { value, name, size } = worst(peaks);
  return atMost(`${subject} (worst: ${name}, ${figure(size)} items)`, value, limit, format);
}

/** At the size that comes nearest to the budget. */
function requestTargets(trials, tracker) {
  return Object.entries(BUDGETS[tracker]).map(([night, budget]) => {
    const own = trials.filter((trial) => trial.tracker === tracker);
    const { trial } = worst(own.map((trial) => ({ trial, value: trial[night].requests / budget(trial.size) })));
    const name = `Requests: ${TRACKER_NAMES[tracker]}, ${NIGHTS[night]}, ${figure(trial.size)} items`;
    return atMost(name, trial[night].requests, budget(trial.size));
  });
}

function nightTable(trials, night) {
  const rows = trials.map((trial) => {
    const { requests, seconds, cpuSeconds, peakMb } = trial[night];
    const figures = [figure(trial.size), figure(requests), figure(seconds, 1), figure(cpuSeconds, 1), figure(peakMb)];
    return [TRACKER_NAMES[trial.tracker], RUNNERS[trial.runner], ...figures];
  });
  const heading = NIGHTS[night].replace(/^./, (letter) => letter.toUpperCase());
  return `### ${heading}\n\n${table(['Tracker', 'Runner', 'Items', 'Requests', 'Time (s)', 'CPU (s)', 'Peak (MB)'], rows)}`;
}

export async function benchScale({ trackers, runners, sizes }) {
  const trials = [];
  for (const tracker of trackers) {
    for (const runner of runners) {
      for (const size of sizes) {
        const nights = await threeNights({ tracker, runner, size });
        const brief = eachNight((night) => `${figure(nights[night].seconds, 1)} s ${figure(nights[night].peakMb)} MB`);
        progress(`${TRACKER_NAMES[tracker]}, ${RUNNERS[runner]}, ${figure(size)} items: ${brief.join(', ')}`);
        trials.push({ tracker, runner, size, ...nights });
      }
    }
  }
  return {
    text: eachNight((night) => nightTable(trials, night)).join('\n\n'),
    targets: [
      ...growthTarget(trials),
      ...PEAKS.map((peak) => peakTarget(trials, peak)),
      ...trackers.flatMap((each) => requestTargets(trials, each)),
    ],
  };
}
