import { isDeepStrictEqual } from 'node:util';
import { isListed } from '../backlog.js';
import { FIELDS, satisfies } from '../fields.js';
import { demand, nameOf } from './demand.js';

function mayBecome(world, item, { id, state }) {
  const record = world.recordOf(item);
  if (state === 'dropped' && (id !== record.issueId || (record.isForgotten && record.issueIds.length > 1))) return true;
  if (isListed(item)) return state === item.status;
  const isLost = record.versions.every(({ path, file }) => file.isBlank && file.path === path);
  if (world.installation.onRemoved !== 'close' || isLost) return false;
  // What its author leaves out with a comment has not been done.
  return item.isPresent ? state === 'dropped' || state === item.status : state === 'done';
}

function checkIssue(world, item, before, issue) {
  const record = world.recordOf(item);
  const whose = () => `${issue.ref} is the issue of ${nameOf(item)}`;
  if (issue.state !== before.state) {
    const invariant = issue.state === 'open' ? 'No wrong reopening' : 'No wrong close';
    demand(mayBecome(world, item, issue), invariant, () => `${whose()}, and is now ${issue.state}`);
  }
  for (const field of world.fields) {
    const { stated, held } = FIELDS[field];
    const value = held(issue);
    if (value === held(before)) continue;
    const edit =
      issue.id === record.issueId && !(record.isForgotten && field === 'status') && record.contested.get(field);
    demand(
      !edit || satisfies(field, value, edit),
      "No person's edit is lost",
      () => `${whose()}; its ${field} was ${edit}`,
    );
    if (field === 'status' || field === 'owners') continue;
    const isErased = item.isCut && (field === 'title' || field === 'body');
    const isOwn = item.isCut ? !isErased : isListed(item) && value === stated(item);
    demand(isOwn, 'No wrong overwrite', () => `${whose()}, and its ${field} is now "${value}"`);
  }
}

/** Judges all that debtsync has written since the last look. It holds after any run, however that ended. */
export async function checkWrites(world, folder) {
  const earlier = await world.look();
  for (const issue of world.issues.values()) {
    const before = earlier.get(issue.id);
    const item = world.owners.get(issue.id);
    if (world.foreign.has(issue.id)) {
      demand(isDeepStrictEqual(issue, before), "Nothing of anyone else's is touched", () => issue.ref);
    } else if (!before) world.attribute(issue, folder);
    else if (item) checkIssue(world, item, before, issue);
  }
  for (const { id, what, holds } of world.additions) {
    const issue = world.issues.get(id);
    demand(!issue || holds(issue), "No person's edit is lost", () => `the ${what} on ${issue.ref}`);
  }
  for (const item of world.backlog.items) {
    const { issueIds, excuses } = world.recordOf(item);
    demand(
      issueIds.length <= 1 || excuses.size > 0,
      'No duplicate',
      () => `${nameOf(item)} has had ${issueIds.length} issues`,
    );
  }
}
