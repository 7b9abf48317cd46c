// Checks our GraphQL, and the sandbox's small schema, against Linear's published one, which is not ours to ship.
// Usage: tsx test/linear-schema-check.ts [SCHEMA]
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import {
  buildSchema,
  getOperationAST,
  getVariableValues,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from 'graphql';
import { aliasedDocument } from '../src/services/linear/operations.js';
import * as mutations from '../src/trackers/linear/mutations.js';
import { latestIssues, pollIssues } from '../src/trackers/linear/poll.js';
import * as queries from '../src/trackers/linear/queries.js';
import { schema as sandboxSchema } from './sandbox/linear/schema.js';
import { startWorkbench, titled } from './trackers/linear/workbench.js';

const [given] = process.argv.slice(2);
const path = given ?? fileURLToPath(new URL('../../shared/services/linear.graphql', import.meta.url));
if (!existsSync(path)) {
  console.log(`Linear's schema is not at ${path}, so nothing was checked.`);
  process.exit(given ? 2 : 0);
}
const published = buildSchema(readFileSync(path, 'utf8'), { assumeValid: true });

const documents = [
  ...Object.values(queries).map(({ document }) => document),
  latestIssues(2).document,
  ...Object.values(mutations).map((mutation) => aliasedDocument(mutation, 2)),
];
const operationOf = (document) => getOperationAST(parse(document));

function documentProblems(document) {
  const errors = validate(published, parse(document), [...specifiedRules, NoDeprecatedCustomRule]);
  return errors.map(({ message }) => `${operationOf(document).name.value}: ${message}`);
}

/** Filters and inputs travel as variables, which validation never sees. So the tracker is made to send each kind. */
async function requestsOfATour() {
  const { sandbox, project, workspace, maria } = await startWorkbench();
  try {
    const { id: projectId } = workspace.addProject({ name: 'Paydown' });
    sandbox.before('issueLabelCreate', () => workspace.addLabel({ name: 'tech-debt' }));
    sandbox.before('projectMilestoneCreate', () => workspace.addMilestone({ name: 'v2', projectId }));
    const crowd = titled(101).map((_, at) => [`@dev${at}`, { linear: workspace.addUser(`dev${at}`).email }]);
    const options = { project: 'Paydown', people: { ...Object.fromEntries(crowd), '@sam': { linear: 'sam' } } };
    const shop = project(options);
    const full = { title: 'Full', priority: 'P1', target: '2026-01-31', owners: ['@sam'], milestone: 'v2' };
    const [first, ...others] = (await shop.create([full, ...titled(12)])).map(({ issue }) => issue);
    await shop.amend(first.id, {
      title: 'Bare',
      body: 'New',
      status: 'in_progress',
      blockers: others.map(({ id }) => id),
    });
    await shop.amend(first.id, { ...full, blockers: [] });

    const tracker = shop.open();
    await tracker.listOurs();
    await pollIssues([shop.setup]);
    for (const narrowing of [{}, { createdSince: first.createdAt }, { titles: ['Full'] }])
      await tracker.listAll(narrowing);
    await tracker.resolve([first.ref]);
    await tracker.comment([{ issue: first, text: 'Closed because its item was ticked.' }]);
    await tracker.activity([first]);
    for (const { id } of others.slice(2)) maria.relate(others[0].id, 'related', id);
    await tracker.closeAsDuplicate(others[0], others[1]);
    for (const { id } of others.slice(2, 5)) maria.merge(id, first.id);
    for (const issue of await tracker.read([first.id, others[0].id])) await tracker.detach(issue);
    const draft = { title: 'Debt dashboard: shop', text: 'Nothing is held.', state: 'v1.e30', isClosed: false };
    const dashboard = await tracker.saveDashboard(draft, null);
    await tracker.outsideEditors(dashboard);
    await tracker.saveDashboard({ ...draft, isClosed: true }, dashboard);
    maria.purge(first.id);
    await shop.create([full]);
    return sandbox.requests;
  } finally {
    await sandbox.close();
  }
}

function variableProblems({ operation, query, variables }) {
  const { errors = [] } = getVariableValues(published, operationOf(query).variableDefinitions, variables);
  return errors.map(({ message }) => `${operation}: ${message.replace(/got invalid value .*; /s, '')}`);
}

/** The sandbox may have less than Linear, and nothing else. */
function sandboxProblems(type) {
  const real = published.getType(type.name);
  if (!real) return [`The sandbox's type ${type.name} is not Linear's.`];
  const compare = (name, ours, theirs) =>
    String(ours.type) === String(theirs?.type)
      ? []
      : `The sandbox's ${name} is ${ours.type}, and Linear's is ${theirs?.type ?? 'missing'}.`;
  const strays = (type.getValues?.() ?? []).filter(({ name }) => !real.getValue(name));
  return [
    ...strays.map(({ name }) => `The sandbox's ${type.name}.${name} is not Linear's.`),
    ...Object.values(type.getFields?.() ?? {}).flatMap((field) => {
      const [name, counterpart] = [`${type.name}.${field.name}`, real.getFields()[field.name]];
      const argumentOf = (arg) => counterpart?.args.find((each) => each.name === arg.name);
      const args = (field.args ?? []).map((arg) => compare(`${name}(${arg.name}:)`, arg, argumentOf(arg)));
      return [compare(name, field, counterpart), ...args].flat();
    }),
  ];
}

const requests = await requestsOfATour();
const sent = new Set(requests.map(({ operation }) => operation));
const unsent = documents.map((document) => operationOf(document).name.value).filter((name) => !sent.has(name));
const types = Object.values(sandboxSchema.getTypeMap());
const problems = new Set([
  ...documents.flatMap(documentProblems),
  ...requests.flatMap(variableProblems),
  ...unsent.map((name) => `${name} is never sent by the tour, so its variables are unchecked.`),
  ...types.flatMap(sandboxProblems),
]);

for (const problem of problems) console.error(problem);
const checked = `${documents.length} operations, the variables of ${requests.length} requests and ${types.length} sandbox types`;
console.log(`Checked ${checked} against Linear's schema. Problems: ${problems.size}.`);
process.exitCode = problems.size > 0 ? 1 : 0;
