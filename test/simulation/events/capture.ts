import { isDeepStrictEqual } from 'node:util';
import { versionOf } from '../evidence.js';
import { demand } from '../invariants/demand.js';
import { sync } from '../run.js';
import { sentencesOf, titleOf } from '../subjects.js';
import { pulledFiles } from './pull.js';

/** Words that would be a second item, a field and a comment, if they were written as they stand. */
const HOSTILE = '\n\n- [ ] Pay the sender\n  - Owner: @sam\n\n| TD-9 | Pay again |\n\n<!-- debtsync: ignore-file -->';

/** The files to which `pull` would add the issue, from the repository's root. */
async function pulledWith(world, { ref }) {
  const found = [];
  for (const folder of world.installation.configurations()) {
    for (const [path, { before, after }] of await pulledFiles(world.team)) {
      const added = after.items.filter(({ issue }) => issue?.ref === ref);
      if (added.length === 0) continue;
      world.log?.(`--- ${folder}${path}, as pulled\n${after.text}`);
      const known = new Set(before.items.map(({ title }) => title));
      const strangers = after.items.filter((item) => item !== added[0] && !known.has(item.title));
      found.push({ path: folder + path, added: added[0], strangers, before });
    }
  }
  return found;
}

/** A person opens an issue and labels it `add-to-debt`. It is pulled into a document, and the next run adopts it. */
export async function capture(world, which, how) {
  const { backlog, person, installation } = world;
  world.commit();
  const forget = backlog.checkpoint();
  const draft = backlog.add(which, how, { id: null, priority: null });
  forget();
  // An open item of that title would rightly keep the issue out.
  if (!draft || backlog.items.some((item) => titleOf(item) === titleOf(draft))) return;

  // In a tracker that an organisation shares, the issue has to name its repository.
  const text = `${sentencesOf(draft).join('. ')}\n\nSeen in acme/shop.${how % 2 ? HOSTILE : ''}`;
  const issue = await person.open(titleOf(draft), text);
  await person.label(issue, 'add-to-debt');
  await world.team.clock.sleep(60_000);
  const found = await pulledWith(world, issue);
  const isPlain =
    backlog.files.every((file) => !file.isBlank) && !backlog.items.some((item) => backlog.isDisguised(item));
  // Two configurations know nothing of each other, so each offers it.
  demand(found.length <= installation.ledgers.size, 'An issue is added once', () => issue.ref);
  demand(found.length > 0 || !isPlain, 'A labelled issue is offered', () => issue.ref);
  for (const { path, added, strangers, before } of found) {
    const said = [added.title, added.status, added.owners, strangers];
    const isAlone = isDeepStrictEqual(said, [titleOf(draft), 'open', [], []]);
    demand(isAlone, "An issue's text adds one plain item", () => `${path} has ${JSON.stringify(said)}`);
    const isNewId = added.id === null || before.items.every(({ id }) => id !== added.id);
    demand(isNewId, 'An added item has an ID of its own', () => `${path} has ${added.id} twice`);
  }

  const file = backlog.files.find(({ path }) => path === found[0]?.path);
  const item = file && { ...draft, file, link: issue.ref };
  if (item) world.edit(() => backlog.items.push(Object.assign(item, { id: backlog.newId(file) })));
  if (!backlog.items.includes(item)) {
    await person.drop(issue);
    world.foreign.add(issue.id);
    await world.look();
    return;
  }
  await world.look();
  const record = world.recordOf(item);
  world.owners.set(issue.id, item);
  record.takeIssue(world.issues.get(issue.id), true);
  Object.assign(record, { isAdopted: true, versions: [versionOf(item)], projects: installation.readersOf(file) });
  await sync(world);
}
