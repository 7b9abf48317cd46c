import { importUnderLimits } from '../support/import.js';
import { atLeast, atMost, figure, progress, table } from './figures.js';
import { TRACKER_NAMES } from './scale.js';

const ITEMS = 2000;

export async function benchLimits({ trackers }) {
  const trials = [];
  for (const tracker of trackers.filter((each) => each !== 'linear')) {
    progress(`${TRACKER_NAMES[tracker]}, ${figure(ITEMS)} items under rate limits`);
    trials.push({ name: TRACKER_NAMES[tracker], ...(await importUnderLimits(tracker, ITEMS)) });
  }
  const rows = trials.map(({ name, issues, requests, refused, hours }) => [
    name,
    ...[issues, requests, refused].map((value) => figure(value)),
    figure(hours, 1),
  ]);
  const head = ['Tracker', 'Issues made', 'Requests', 'Refused', 'Hours on the clock'];
  return {
    text: `### An import under GitHub's limits\n\n${table(head, rows)}`,
    targets: trials.flatMap(({ name, issues, refused }) => [
      atLeast(`Under rate limits, ${name}: items imported`, issues, ITEMS),
      atMost(`Under rate limits, ${name}: requests refused`, refused, 0),
    ]),
  };
}
