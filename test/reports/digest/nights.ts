import { findingOptions } from '../../../src/findings/options.js';
import { addDays } from '../../../src/model/day.js';
import { composeDigest } from '../../../src/reports/digest/compose.js';
import { inspectDocuments } from '../../../src/sync/inspect.js';
import { aDocument, anItem, aProjectResult } from '../../support/items.js';

export const FIRST_NIGHT = '2026-12-25';

export const task = (id, stated = {}) => anItem({ id, title: `Task ${id}`, ...stated });
export const late = (id, stated = {}) => task(id, { target: '2026-12-01', ...stated });
export const issue = (number) => ({ ref: `#${number}`, url: `https://github.example/acme/shop/issues/${number}` });

async function inspected({ options = {}, ...stated }, today) {
  const project = aProjectResult(stated);
  if (project.error !== null) return project;
  const findings = await inspectDocuments({
    documents: [aDocument(project.items)],
    snapshot: { unreadable: [], unmatched: [] },
    source: { tags: async () => null, existing: async () => null },
    options: findingOptions.parse(options),
    people: {},
    today,
    tracked: project.tracked,
  });
  return { ...project, findings: [...findings, ...project.findings] };
}

/** A run's result, in which each project has the findings that the real rules give, and those that it states. */
export async function aRun(projects, today = FIRST_NIGHT) {
  return { today, projects: await Promise.all([projects].flat().map((project) => inspected(project, today))) };
}

/** One channel. Each call is the next night, or the one `after` so many days, and gives its digest or null. */
export function nights(filters = {}, people = {}) {
  const memory = { channel: null, projects: new Map(), alerts: new Map() };
  let today = addDays(FIRST_NIGHT, -1);
  return async (projects, { after = 1, arrives = true } = {}) => {
    today = addDays(today, after);
    const composed = composeDigest(await aRun(projects, today), { remindEveryDays: 7, ...filters }, people, memory);
    const update = arrives ? composed.ifSent : composed.ifUnsent;
    memory.channel = update.channel ?? memory.channel;
    for (const [name, project] of update.projects) memory.projects.set(name, project);
    for (const [cause, alert] of update.alerts ?? []) {
      if (alert) memory.alerts.set(cause, alert);
      else memory.alerts.delete(cause);
    }
    return composed.digest;
  };
}
