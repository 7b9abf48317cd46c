/** Moves an issue to the end of its repository's order of updates. Its earlier entries there go stale. */
export function touch(world, issue) {
  issue.updatedAt = world.now();
  const { updates } = issue.repository;
  if (issue.__typename !== 'Issue' || updates.at(-1)?.issue === issue) return;
  issue.lastUpdate = { seq: world.nextSeq(), issue };
  updates.push(issue.lastUpdate);
}

/** Board events go on the timeline this way, since they leave `updatedAt` alone. */
export function addQuietEvent({ world, viewer }, issue, type, fields) {
  const itemType = type.replace(/\B[A-Z]/g, '_$&').toUpperCase();
  const event = world.add(type, 'EV', { itemType, actor: viewer, ...fields });
  issue.timeline.push(event);
  return event;
}

export function addEvent(session, issue, type, fields) {
  touch(session.world, issue);
  return addQuietEvent(session, issue, type, fields);
}
