import { runtimeOptions } from '../../../src/config/runtime-options.js';
import { anItem, aProjectResult } from '../../support/items.js';

export const quickOptions = ({ jobs = {}, ...rest } = {}) =>
  runtimeOptions.parse({ ...rest, jobs: { backoffSeconds: 0.01, leaseSeconds: 3, ...jobs } });

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/**
 * Job handlers whose projects each want `changes` issues, one to a batch. `made` stands for the tracker: a plan leaves out
 * what is in it. Each hook runs first, and may wait, throw, or answer in the job's place.
 */
export function scriptedWork(projects, { made = [], scope = 'test', ...hooks } = {}) {
  const calls = { plan: [], apply: [], report: [] };
  const credentialOf = (name) => projects[name].credential ?? 'token';
  const names = Object.keys(projects);
  return {
    calls,
    made,
    scope,
    credentials: [...new Set(names.map(credentialOf))],
    entries: names.map((name) => ({ name, schedule: '0 2 * * *', timezone: 'UTC', ...projects[name] })),
    discover: async (entries) =>
      (await hooks.discover?.(entries)) ?? {
        projects: entries.map((name) => ({ id: name, name, entry: name, repository: null })),
        lost: [],
      },
    async plan(run, { name }) {
      calls.plan.push(name);
      const answer = await hooks.plan?.(name, run);
      if (answer !== undefined) return answer;
      const keys = Array.from({ length: projects[name].changes ?? 0 }, (_, index) => `${name}-${index}`);
      const wanted = keys.filter((key) => !made.includes(key));
      const change = (item) => ({ type: 'create', item, title: item, fields: [], outcome: 'planned', reason: null });
      const { findings = [] } = projects[name];
      return {
        result: aProjectResult({
          name,
          items: keys.map((key) => anItem({ key })),
          changes: wanted.map(change),
          findings,
        }),
        batches: wanted.map((key, index) => ({ credential: credentialOf(name), changes: [index], payload: key })),
      };
    },
    async apply(run, batch) {
      calls.apply.push(batch.payload);
      const answer = await hooks.apply?.(batch.payload, batch, run);
      if (answer !== undefined) return answer;
      const issue = { ref: `#${made.push(batch.payload)}`, url: null };
      return { applied: [{ change: batch.changes[0], outcome: 'applied', reason: null, issue }], retry: null };
    },
    async report(run, result) {
      calls.report.push({ run, result });
      return (await hooks.report?.(run, result)) ?? [];
    },
  };
}

export const everything = (work, more = {}) => ({ entries: work.entries.map(({ name }) => name), ...more });

export const outcomesOf = ({ projects }) =>
  Object.fromEntries(
    projects.map(({ name, changes, error }) => [name, error ?? changes.map(({ outcome }) => outcome)]),
  );

export const PATIENTLY = { timeout: 100_000, interval: 20 };
