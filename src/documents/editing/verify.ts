import { isDeepStrictEqual } from 'node:util';
import type { ItemEdit } from '../../model/document.js';
import { factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import type { ReadItem } from '../items/build.js';
import { occurrencesOf } from '../items/settle.js';
import { contains } from '../markdown/span.js';
import type { Reading } from '../pipeline.js';
import type { Role } from '../vocabulary/language.js';

const ROLES: Record<keyof ItemEdit['set'], Role[]> = {
  status: ['status', 'closed'],
  priority: ['priority', 'severity'],
  target: ['target', 'milestone'],
  owners: ['owner'],
};

const tagsOf = ({ main }: ReadItem) => factsNamed(main.facts, 'status').filter(({ form }) => form === 'tag');

/** All that must be the same after an edit. Lines, anchors and the count in a repeated key follow from the text above. */
function essence(read: ReadItem, set: ItemEdit['set'], isTagged: boolean): unknown {
  // Any edit may make the reader a little more or less sure of an item, which keeps its issue regardless.
  const item = { ...read.item, line: 0, lastLine: 0, anchor: null, key: '', sure: true };
  const statuses = tagsOf(read);
  const roles = (Object.keys(set) as (keyof typeof set)[]).flatMap((name) => ROLES[name]);
  // Without a column of its own, the status stands in another's cell.
  const holdsStatus = (field: Field) =>
    set.status && field.form === 'column' && statuses.some(({ at }) => contains(field.value, at));
  const edited = occurrencesOf(read).flatMap(({ fields }) =>
    fields.filter((field) => roles.some((role) => role === field.role) || holdsStatus(field)),
  );
  const fields = Object.entries(item.fields).filter(([name]) => !edited.some((field) => field.name === name));
  return {
    ...item,
    // A remark that begins with the status is part of the body.
    body: set.status && isTagged ? item.body.slice(read.main.headline.rest.length).trim() : item.body,
    fields,
    dependsOn: edited.some(({ role }) => role === 'dependsOn') || read.settled.dependsOn?.value,
    closedOn: set.status ? null : item.closedOn,
  };
}

export interface Verification {
  /** The edits whose items did not come out as asked. */
  missed: Set<ItemEdit>;
  /** Whether anything else reads differently. */
  hasSideEffects: boolean;
}

export function verify(before: Reading, after: Reading, edits: readonly ItemEdit[]): Verification {
  const byKey = new Map(edits.map((edit) => [edit.item, edit]));
  const expected = before.items.filter(({ item }) => !byKey.get(item.key)?.remove);
  const missed = new Set<ItemEdit>();
  if (expected.length !== after.items.length || !after.document.readable) return { missed, hasSideEffects: true };
  let hasSideEffects = after.document.diagnostics.length > before.document.diagnostics.length;
  for (const [at, was] of expected.entries()) {
    const [now, edit] = [after.items[at], byKey.get(was.item.key)];
    const wanted = edit ? { ...was, item: { ...was.item, ...edit.set } } : was;
    const [set, isTagged] = [edit?.set ?? {}, tagsOf(was).length > 0];
    if (now && isDeepStrictEqual(essence(wanted, set, isTagged), essence(now, set, isTagged))) continue;
    if (edit) missed.add(edit);
    else hasSideEffects = true;
  }
  return { missed, hasSideEffects };
}
