import { onTestFinished } from 'vitest';
import { markerOf } from '../../src/model/issue.js';
import { fingerprint } from '../../src/model/marker.js';
import { intentOf, valuesOf } from '../../src/reconcile/intent.js';
import { itemSide } from '../../src/reconcile/matching/sides.js';
import { draftOf, merge } from '../../src/reconcile/merge.js';
import { openTracker, trackerOptions } from '../../src/trackers/registry.js';
import { startSandbox } from '../sandbox/index.js';
import { fakeClock, serviceContext } from '../support/context.js';

export const TODAY = '2026-12-25';
export const ENV = { GITHUB_TOKEN: 'bot', LINEAR_API_KEY: 'lin_api_test' };
export const PEOPLE = { '@maria': { github: 'maria', linear: 'maria@example.com' } };

const STAMP = { project: 'shop', committedAt: null, branch: null };

/**
 * A real tracker over HTTP, driven by the real merge, one item at a time. `entryFor` gives its configuration from the
 * sandbox's address. Each call opens the tracker afresh, as a new container would.
 */
export async function trackerRig(entryFor, { people = PEOPLE, env = ENV, ...sandboxOptions } = {}) {
  const clock = fakeClock();
  const sandbox = await startSandbox({ clock, ...sandboxOptions });
  onTestFinished(sandbox.close);
  return rigFor(entryFor(sandbox.url), { sandbox, clock, people, env });
}

/** The same for a server that is already running. */
export function rigFor(entry, { sandbox, clock, people, env }) {
  const context = serviceContext(clock);
  const open = () => openTracker({ options: trackerOptions.parse(entry), project: 'shop', people, env, context });

  function intentFor(item, trackerFields, { adopted = false, dependsOn } = {}) {
    const { title, body, ...values } = valuesOf(item, null, { today: TODAY, people, trackerFields, webUrl: null });
    return intentOf(STAMP, itemSide(item), { ...(!adopted && { title, body }), ...values, dependsOn }, adopted);
  }

  async function create(...items) {
    const tracker = await open();
    const { trackerFields } = await tracker.describe();
    return tracker.create(items.map((item) => draftOf(intentFor(item, trackerFields), trackerFields)));
  }

  const read = async ({ id }) => (await (await open()).read([id]))[0];

  /** What a night would make of the item and its issue. `write()` carries it out. */
  async function judge(item, { id }, { preferDoc = false, ...how } = {}) {
    const tracker = await open();
    const { trackerFields } = await tracker.describe();
    const [issue] = await tracker.read([id]);
    const intent = intentFor(item, trackerFields, how);
    for (const trackerField of preferDoc ? trackerFields : []) {
      intent.overrule[trackerField.id] = fingerprint(trackerField.field, issue.values[trackerField.id] ?? null);
    }
    const { marker, writes, disputes, needed } = merge(intent, issue, trackerFields);
    const verdict = {
      needed,
      writes: [...new Set(writes.map(({ field }) => field))],
      disputes: disputes.map(({ kind, trackerField, held }) => [kind, trackerField.field, held]),
    };
    return { verdict, write: async () => (await tracker.update([{ issue, marker, writes }]))[0] };
  }

  return {
    sandbox,
    clock,
    entry,
    env,
    open,
    read,
    create,
    judge,
    verdict: async (item, issue, how?) => (await judge(item, issue, how)).verdict,
    update: async (item, issue, how?) => (await judge(item, issue, how)).write(),
    marker: async (issue) => markerOf(await read(issue)),
    /** The item's issue, once it has been made without a hitch. */
    made: async (item) => {
      const [{ issue, error }] = await create(item);
      if (error) throw error;
      return issue;
    },
  };
}

/** The verdict when item and issue are in step. */
export const QUIET = { needed: false, writes: [], disputes: [] };

/** What an issue holds for a field, in each of its places. */
export async function heldFor(rig, issue, field) {
  const { trackerFields } = await (await rig.open()).describe();
  const { values } = await rig.read(issue);
  return trackerFields.filter((trackerField) => trackerField.field === field).map(({ id }) => values[id]);
}
