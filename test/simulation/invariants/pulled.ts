import { FIELDS, satisfies } from '../fields.js';
import { STATUS_SENTENCE, TWO_PART_STATUS } from '../shapes.js';
import { sentencesOf, subtasksOf, titleOf } from '../subjects.js';
import { demand, nameOf } from './demand.js';

const count = (text, part) => text.split(part).length - 1;
const titled = (entries, { title }) => entries.filter((entry) => entry.title === title).length;

const valuesOf = ({ status, priority, target, owners }) => ({
  status: status === 'done' || status === 'dropped' ? status : 'open',
  priority,
  target,
  owner: owners.at(-1)?.slice(1) ?? null,
});

/** Each item of the file with its entry before and after. One that was deleted has none after. */
function align(world, file, before, after) {
  const items = world.backlog.itemsIn(file);
  const rest = [...after.items];
  return before.items.flatMap((was, at) => {
    const item = items.find((each) => world.backlog.lines.get(each) === was.line);
    const isSurplus = titled(before.items.slice(at), was) > titled(rest, was);
    const isClosed = item?.status === 'open' && (world.issueOf(item)?.state ?? 'open') !== 'open';
    const mayGo = !item || titled(rest, was) === 0 || isClosed;
    const [now] =
      isSurplus && mayGo
        ? []
        : rest.splice(
            rest.findIndex(({ title }) => title === was.title),
            1,
          );
    return item ? [{ item, was, now }] : [];
  });
}

/** Judges what `pull` made of a file, and returns the new properties of each item that it changed. */
export function checkPulled(world, file, before, after) {
  const changes = new Map();
  const kept = [after.text];
  for (const { item, was, now } of align(world, file, before, after)) {
    const issue = world.issueOf(item);
    if (world.recordOf(item).isForgotten) kept.push(now ? '' : before.text);
    if (!now && count(after.text, titleOf(item)) < count(before.text, titleOf(item))) {
      const isOver = issue && issue.state !== 'open' && world.installation.onRemoved === 'close';
      demand(isOver, 'Pull loses no text', () => `${nameOf(item)} was deleted`);
      kept.push(titleOf(item), issue.body.replace(/\s+/g, ' '));
      changes.set(item, { isPresent: false });
      continue;
    }
    if (!now) continue;
    const old = valuesOf(was);
    const values = Object.entries(valuesOf(now)).filter(([name, value]) => value !== old[name]);
    for (const [name, value] of values) {
      const field = name === 'owner' ? 'owners' : name;
      const isOwn = issue && satisfies(field, FIELDS[field].held(issue), value);
      demand(isOwn, "Pull brings only an item's own changes", () => `${nameOf(item)} now has ${name} ${value}`);
    }
    changes.set(item, Object.fromEntries(values));
  }

  const items = world.backlog.itemsIn(file);
  const parts = [
    STATUS_SENTENCE,
    ...items.flatMap((item) => [titleOf(item), ...sentencesOf(item), ...subtasksOf(item)]),
  ];
  const rest = kept.join('\n');
  for (const part of parts) {
    demand(
      count(rest, part) >= count(before.text, part),
      'Pull loses no text',
      () => `"${part}" is gone from ${file.path}`,
    );
  }
  const [, secondPart] = TWO_PART_STATUS.split(', ');
  const contradiction = new RegExp(`(Done|Won't fix|Dropped|In progress), ${secondPart}`, 'i').exec(after.text);
  demand(!contradiction, 'Pull leaves no contradiction', () => `${file.path} says "${contradiction[0]}"`);
  return changes;
}
