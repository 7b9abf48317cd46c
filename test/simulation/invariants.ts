import { isDeepStrictEqual } from 'node:util';
import { tagOf } from './backlog.js';

function demand(holds, invariant, detail) {
  if (!holds) throw new Error(`Broken: ${invariant}: ${detail}`);
}

/** What must be true after every event. */
export function checkAlways(world) {
  const ours = world.ours();
  for (const { item, issue: id, field, holds } of world.edits) {
    const issue = ours.find((each) => each.id === id);
    demand(!issue || holds(issue), "No person's edit is lost", `the ${field} of ${tagOf(item.serial)}`);
  }
  const all = world.team.issues();
  for (const [id, issue] of world.foreign) {
    const now = all.find((each) => each.id === id);
    demand(isDeepStrictEqual(now, issue), "Nothing of anyone else's is touched", issue.ref);
  }
  for (const { ref, body, item } of ours) {
    demand(body.includes(tagOf(item.serial)), 'An issue stays with its item', `${ref} was ${tagOf(item.serial)}'s`);
  }
  for (const item of world.backlog.items) {
    const made = [...world.makers.values()].filter((maker) => maker === item).length;
    demand(made <= 1 || world.excused.has(item), 'One issue per item', `${tagOf(item.serial)} has had ${made}`);
  }
}

function checkInStep(world, item, issue) {
  const blocker =
    world.backlog.hasIds && item.blocker?.present && !world.contested.has(item.blocker) ? item.blocker : null;
  const blocking = blocker && !blocker.done && !world.excused.has(blocker) ? world.issueOf(blocker) : null;
  const stated = {
    state: 'open',
    title: world.backlog.titleOf(item),
    priority: item.priority,
    owners: item.owner ? ['maria'] : [],
    ...(world.kind !== 'github' && { target: item.target }),
    ...(blocking && { blockedBy: [blocking.id] }),
  };
  for (const [field, value] of Object.entries(item.done ? { state: 'done' } : stated)) {
    const detail = `${issue.ref} has ${field} ${JSON.stringify(issue[field])}, not ${JSON.stringify(value)}`;
    demand(isDeepStrictEqual(issue[field], value), 'What nobody contests follows the document', detail);
  }
}

/** What must be true once the runs have gone quiet. `last` is the result of the final one. */
export function checkAtRest(world, last) {
  demand(last.error === null, 'A run with no fault succeeds', last.error);
  demand(last.mutations.length === 0, 'The last run writes nothing', last.did.join(', '));
  const ours = world.ours();
  for (const item of world.backlog.items.filter(({ present }) => present)) {
    const tag = tagOf(item.serial);
    const { key } = world.backlog.entryIn(last, item);
    const said = last.findings.filter((finding) => finding.item === key).map(({ rule }) => rule);
    const issues = ours.filter((issue) => issue.item === item);
    const open = issues.filter(({ state }) => state === 'open');
    const isBlind = world.excused.has(item) && world.damaged.has(item);
    demand(open.length <= 1 || isBlind, 'One live issue per open item', `${tag} has ${open.length}`);
    if (!item.done && open.length === 0) {
      const isExplained = ['drift', 'conflict', 'auto-closed', 'issue-gone'].some((rule) => said.includes(rule));
      demand(isExplained || isBlind, 'One live issue per open item', `${tag} has none, and no finding says why`);
    }
    if (world.contested.has(item) || isBlind) continue;
    const alarms = said.filter((rule) => ['drift', 'conflict', 'ambiguous-match', 'issue-gone'].includes(rule));
    demand(alarms.length === 0, 'No false alarm', `${tag}: ${alarms.join(', ')}`);
    if (issues[0]) checkInStep(world, item, issues[0]);
  }
}
