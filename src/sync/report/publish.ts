import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Config } from '../../config/config.js';
import { daysBetween } from '../../model/day.js';
import { chunksOf } from '../../model/group.js';
import { hashOf } from '../../model/marker.js';
import { listOf } from '../../model/words.js';
import { buildReport, type DebtReport } from '../../reports/debt/report.js';
import { renderHtml } from '../../reports/html/page.js';
import { textsOf } from '../../reports/html/page-data.js';
import type { SnapshotStore } from '../../state/snapshot-store.js';

/** Every configured project as its last run left it, so a run of one project still gives a report of all. */
async function storedReport({ entries }: Config, store: SnapshotStore): Promise<DebtReport | null> {
  const names = entries.map(({ name }) => name);
  const results = [...(await store.results.read()).values()]
    .filter(({ entry }) => names.includes(entry))
    .sort((a, b) => names.indexOf(a.entry) - names.indexOf(b.entry) || a.value.name.localeCompare(b.value.name, 'en'));
  const today = results
    .map(({ day }) => day)
    .sort()
    .at(-1);
  if (today === undefined) return null;
  const projects = results.map(({ value }) => value);
  const histories = await store.histories.read(projects.map(({ name }) => name));
  const old = results.filter(({ day }) => daysBetween(day, today) > 1);
  const missing = names.filter((name) => results.every(({ entry }) => entry !== name));
  const gaps = [
    ...(old.length > 0
      ? [`Shown as last read: ${listOf(old.map(({ value, day }) => `${value.name} (${day})`))}.`]
      : []),
    ...(missing.length > 0 ? [`Left out, since no run has read any items yet: ${listOf(missing)}.`] : []),
  ];
  return buildReport(
    { today, projects },
    { histories: new Map([...histories].map(([name, { value }]) => [name, value])), gaps },
  );
}

async function storedPage(config: Config, store: SnapshotStore): Promise<string | null> {
  const report = await storedReport(config, store);
  // Parsing thousands of items takes seconds, in which leases must still be renewed.
  for (const entries of chunksOf(report?.entries ?? [], 50)) {
    for (const entry of entries) textsOf(entry);
    await setImmediate();
  }
  return report && renderHtml(report);
}

/** The file is replaced in one step, so a web server never serves half of it. */
export async function writeStoredReport(config: Config, store: SnapshotStore, out: string): Promise<void> {
  const page = await storedPage(config, store);
  if (page === null) return;
  const path = resolve(config.root, out);
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, page)
    .then(() => rename(draft, path))
    .finally(() => rm(draft, { force: true }));
}

/** Returns a function that gives the page, or null before the first run. It is rendered again only after a run. */
export function storedPageCache(config: Config, store: SnapshotStore): () => Promise<string | null> {
  let cached: { key: string; page: Promise<string | null> } | undefined;
  return async () => {
    const key = hashOf(JSON.stringify([...(await store.results.rows.all())].sort(([a], [b]) => (a < b ? -1 : 1))));
    if (cached?.key !== key) cached = { key, page: storedPage(config, store) };
    return cached.page.catch((error: unknown) => {
      cached = undefined;
      throw error;
    });
  };
}
