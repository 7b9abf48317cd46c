import { markerOf } from '../../../src/model/issue.js';
import { intentOf, valuesOf } from '../../../src/reconcile/intent.js';
import { itemSide } from '../../../src/reconcile/matching/sides.js';
import { draftOf, merge } from '../../../src/reconcile/merge.js';
import { linearTrackerOptions } from '../../../src/trackers/linear/options.js';
import { LinearTracker } from '../../../src/trackers/linear/tracker.js';
import { startSandbox } from '../../sandbox/index.js';
import { fakeClock, serviceContext } from '../../support/context.js';
import { anItem } from '../../support/items.js';

const PEOPLE = { '@maria': { linear: 'Maria@example.com' }, '@sam': { linear: 'sam' }, '@platform': { slack: 'S1' } };

export const titled = (count, stem = 'Item') => Array.from({ length: count }, (_, n) => ({ title: `${stem} ${n}` }));

/** One project, driven as the jobs drive it: items go through the real merge, and each call is a fresh process. */
function projectOn(sandbox, context, { name: project = 'shop', people = PEOPLE, key = 'bot', ...stated } = {}) {
  const apiUrl = `${sandbox.url}/linear/graphql`;
  const options = linearTrackerOptions.parse({ type: 'linear', team: 'ENG', apiUrl, ...stated });
  const setup = { options, project, people, env: { LINEAR_API_KEY: key }, context };
  const open = () => new LinearTracker(setup);

  function intentFor({ blockers, ...stated }, trackerFields) {
    const item = anItem(stated);
    const values = valuesOf(item, null, { today: '2026-12-25', people, trackerFields, webUrl: null });
    const stamp = { project, committedAt: null, branch: null };
    return intentOf(stamp, itemSide(item), blockers ? { ...values, dependsOn: blockers } : values);
  }

  async function create(items) {
    const tracker = open();
    const { trackerFields } = await tracker.describe();
    return tracker.create(items.map((item) => draftOf(intentFor(item, trackerFields), trackerFields)));
  }

  /** Brings each issue in line with its item. `overrule` is `--prefer doc`. */
  async function amendAll(pairs, { overrule = false } = {}) {
    const tracker = open();
    const { trackerFields } = await tracker.describe();
    const issues = await tracker.read(pairs.map(([ref]) => sandbox.linear.issue(ref).id));
    const merges = issues.map((issue, at) => {
      const intent = { ...intentFor(pairs[at][1], trackerFields), overrule: overrule ? issue.values : {} };
      return { issue, ...merge(intent, issue, trackerFields) };
    });
    const due = merges.filter(({ needed }) => needed);
    const results = await tracker.update(due);
    return merges.map((merged) => ({
      needed: merged.needed,
      disputes: merged.disputes.map(({ kind, trackerField }) => `${kind} ${trackerField.id}`),
      ...(results[due.indexOf(merged)] ?? { issue: merged.issue, error: null }),
    }));
  }

  const amend = async (ref, item, how) => (await amendAll([[ref, item]], how))[0];
  const read = async (ref) => (await open().read([sandbox.linear.issue(ref).id]))[0];
  const baselines = async (ref) => markerOf(await read(ref)).baselines;
  return { setup, open, create, amend, amendAll, read, baselines };
}

/** What `amend` answers when there is nothing to write or report. */
export const SETTLED = { needed: false, disputes: [], error: null };

export async function startWorkbench() {
  const clock = fakeClock();
  const sandbox = await startSandbox({ clock });
  const context = serviceContext(clock);
  const { linear } = sandbox;
  return {
    sandbox,
    clock,
    context,
    linear,
    workspace: linear.workspace,
    maria: linear.as('maria'),
    titles: () => linear.state().issues.map(({ title }) => title),
    project: (options) => projectOn(sandbox, context, options),
    shop: projectOn(sandbox, context),
    /** The operations that `act` sends. */
    async sentBy(act) {
      const before = sandbox.requests.length;
      await act();
      return sandbox.requests.slice(before).map(({ operation }) => operation);
    },
  };
}
