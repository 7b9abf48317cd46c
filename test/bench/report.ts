import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { addDays } from '../../src/model/day.js';
import { launchChromium } from '../browser/chromium.js';
import { makeCheckout } from '../support/checkout.js';
import { runCli } from '../support/cli.js';
import { atMost, figure, median, progress, table } from './figures.js';

const TODAY = '2026-12-25';
const ITEMS_PER_PROJECT = 50;
const ROUNDS = 7;

/** About 600 bytes, with text of its own, an issue link and a target. One in ten lacks an owner, which is a finding. */
function itemText(project, index, daysAgo) {
  const n = project * ITEMS_PER_PROJECT + index;
  return `## TD-${index + 1}: Untangle module ${n} of the ${['cart', 'billing', 'search'][n % 3]} service

- Priority: P${n % 4}
- Status: ${n % 5 === 0 && daysAgo < 100 ? 'Done' : 'Open'}
${n % 10 === 1 ? '' : `- Owner: @owner${n % 397}\n`}- Target: ${addDays(TODAY, ((n * 7) % 400) - 200)}
- Issue: https://github.example/acme/service-${project}/issues/${index + 1}

The handler in \`module${n}\` builds its own connection pool, so each deploy opens ${n % 90} more connections than the
database allows. We saw it in incident ${n}, when **checkout** slowed down for an hour and the retries made it worse.
Moving it to the shared pool means that its tests need the shared fixture too, which takes about ${(n % 9) + 1} days.
`;
}

const documentsOn = (projects, daysAgo) =>
  Object.fromEntries(
    Array.from({ length: projects }, (_, project) => {
      const items = Array.from({ length: ITEMS_PER_PROJECT - Math.floor(daysAgo / 10) }, (_, index) =>
        itemText(project, index, daysAgo),
      );
      return [`service-${project}/DEBT.md`, `# Technical debt\n\n${items.join('\n')}`];
    }),
  );

/** Runs in the page. Returns the time from the control's event until the result is painted. */
async function setFilter([name, value]) {
  const control = document.querySelector(`[name=${name}]`);
  const startedAt = performance.now();
  control.value = value;
  control.dispatchEvent(new Event('input', { bubbles: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  if (document.querySelector('#table tbody').rows.length === 0) throw new Error(`Nothing matches ${name}=${value}.`);
  return performance.now() - startedAt;
}

const FILTERS = {
  Search: ['q', 'billing pool', ''],
  Owner: ['owner', ':@owner7', ''],
  Overdue: ['view', 'overdue', 'open'],
  // The page keeps what it has drawn, so each round takes another project.
  'One project': ['project', 'service-N', ''],
  'Back to all projects': ['project', '', 'service-0'],
};

export async function benchReport({ repositories: [repositories] }) {
  progress(`a report of ${repositories} projects`);
  const at = (daysAgo) => `${addDays(TODAY, -daysAgo)}T12:00:00Z`;
  const checkout = makeCheckout(documentsOn(repositories, 360), {
    origin: 'https://github.example/acme/all.git',
    at: at(360),
  });
  const browser = await launchChromium();
  try {
    checkout.commit(documentsOn(repositories, 5), at(5));
    const projects = Array.from({ length: repositories }, (_, n) => ({
      name: `service-${n}`,
      documents: [`service-${n}/DEBT.md`],
    }));
    checkout.write('debtsync.yaml', JSON.stringify({ defaults: { require: ['owner'] }, projects }));
    const startedAt = performance.now();
    const run = await runCli(['report', '--today', TODAY, '--fail-on', 'never', '--out', 'debt.html'], {
      cwd: checkout.path,
    });
    if (run.code !== 0) throw new Error(run.stderr);
    const seconds = (performance.now() - startedAt) / 1000;
    const file = join(checkout.path, 'debt.html');
    const megabytes = statSync(file).size / 1e6;

    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

    await page.goto(pathToFileURL(file).href, { timeout: 300_000 });
    const loaded = await page.evaluate(() => performance.getEntriesByType('navigation')[0].loadEventStart);
    const scope = await page.locator('#scope').textContent();
    // The page's own processor time, which other work on the machine changes far less than the clock.
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const busyMs = async () =>
      1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
    const times = [];
    for (const [name, [control, value, reset]] of Object.entries(FILTERS)) {
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) {
        await page.evaluate(setFilter, [control, reset]);
        const before = await busyMs();
        const ms = await page.evaluate(setFilter, [control, value.replace('N', round % repositories)]);
        rounds.push({ ms, cpu: (await busyMs()) - before });
      }
      await page.evaluate(setFilter, [control, reset]);
      times.push({ name, ms: median(rounds.map(({ ms }) => ms)), cpu: median(rounds.map(({ cpu }) => cpu)) });
    }
    const rows = [
      ['Opening the page', figure(loaded), ''],
      ...times.map(({ name, ms, cpu }) => [name, figure(ms), figure(cpu)]),
    ];

    return {
      text: `### Report\n\n${scope}: ${figure(megabytes, 1)} MB, written in ${figure(seconds)} s.\n\n${table(['In Chromium', 'Time (ms)', 'CPU (ms)'], rows)}`,
      targets: [
        atMost('Size of the HTML report', megabytes, 10, { unit: ' MB', digits: 1 }),
        atMost("The report's slowest filter", Math.max(...times.map(({ ms }) => ms)), 200, { unit: ' ms' }),
      ],
    };
  } finally {
    await browser.close();
    checkout.remove();
  }
}
