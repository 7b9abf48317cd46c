import { demand, nameOf } from '../invariants/demand.js';
import { reportOn } from '../invariants/results.js';
import { run, sync } from '../run.js';
import { pull } from './pull.js';

/** `sync --item`, with a flag that answers the item's question. It leaves all other items as they are. */
function syncItem(world, item, flag) {
  const attempt = (team, folder) => {
    if (!item.file.path.startsWith(folder)) return { projects: [], mutations: [] };
    const place = `${item.file.path.slice(folder.length)}:${world.backlog.lines.get(item)}`;
    world.log?.(`    sync --item ${place} with ${flag}`);
    return team.run({ [flag]: true, item: place });
  };
  return run(world, attempt, { isDisturbed: true });
}

/** A finding may name an outsider's copy. Nobody would take that over: they close it. */
async function dismissCopies(world) {
  const copies = [...world.foreign].map((id) => world.issues.get(id));
  const named = copies.filter(({ ref }) => world.findings.some(({ message }) => message.includes(`${ref} `)));
  if (named.length === 0) return;
  for (const copy of named) await world.person.drop(copy);
  await world.look();
  await sync(world);
}

/** Does what the findings on held items say, truthfully. An answer may bring up one more question. */
export async function answerQuestions(world) {
  const heldItems = () => world.backlog.items.filter((item) => world.recordOf(item).isHeld);
  for (let rounds = 0; rounds < 2 && heldItems().length > 0; rounds++) {
    await dismissCopies(world);
    const held = heldItems();
    for (const item of held) {
      const [issue, record] = [world.issueOf(item), world.recordOf(item)];
      if (!issue || !record.isCloseCall) continue;
      item.link = issue.ref;
      record.isAdopted ||= record.isUntrusted || record.isDamaged;
    }
    world.commit();
    for (const item of held) {
      if (!world.issueOf(item)) await syncItem(world, item, 'allowSameTitle');
      else if (!world.recordOf(item).isCloseCall) await syncItem(world, item, 'reclaim');
    }
    await sync(world);
  }
  const [left] = heldItems();
  demand(!left, 'A held item can be settled', () => nameOf(left));
}

async function preferDocument(world) {
  for (const { contested } of world.records) for (const field of contested.keys()) contested.set(field, null);
  const result = await sync(world, { prefer: 'doc' });
  for (const item of world.backlog.items) {
    const left = reportOn(world, item, result).said.find(({ rule }) => rule === 'drift' || rule === 'conflict');
    demand(!left, 'A dispute can be settled', () => left.message);
  }
}

/** The ways in which people end a dispute or a doubt. */
export const SETTLEMENTS = {
  pull,
  preferDocument,
  async answerQuestions(world) {
    await sync(world);
    await answerQuestions(world);
  },
};
