import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { findDate } from '../fields/dates.js';
import { fact } from '../fields/fact.js';
import { idKey, type Mention, mentionsIn } from '../fields/ids.js';
import { leadingStatus } from '../fields/status.js';
import { statusTag } from '../fields/tags.js';
import { bare } from '../markdown/inline.js';
import { part, type Span, splitSpan } from '../markdown/span.js';
import { CONDITION } from '../vocabulary/cues.js';
import { idOf, type MergedItem } from './item-index.js';

const SENTENCE = /(?<=[.;!])\s(?=\s{0,4}[^\s\p{Ll}])|[。；]/gu;
const JOINER = /^[\s,/+&、]{0,8}(?:and\s{1,4})?$/;
const LINK = /^[\s):：—–-]{0,10}(?:(?:is|are|was|were|has|have|been|now|all|both|also|fully)\s{1,4}){0,4}/i;
const LEAD_IN = /^[\s\d/.:—–-]{0,20}/;

interface NoteRun {
  mergedItems: MergedItem[];
  start: number;
  end: number;
}

/** IDs that stand together, as in `D1, D2 and D4–D6`. */
function groupsOf(mentions: Mention[], text: string, byId: Map<string, MergedItem>): NoteRun[] {
  const groups: NoteRun[] = [];
  for (const { id, start, end } of mentions) {
    // A bare number may be anything, unless it has leading zeros.
    const merged = /^[1-9]/.test(id) ? undefined : byId.get(idKey(id));
    const group = groups.at(-1);
    if (!merged) continue;
    if (group && JOINER.test(text.slice(group.end, Math.max(group.end, start)))) {
      group.mergedItems.push(merged);
      group.end = end;
    } else groups.push({ mergedItems: [merged], start, end });
  }
  return groups;
}

/** Gives each item the progress notes that name its ID: `D2 completed`, `Closed D3`, `D1–D5 are now done`. */
export function attachNotes(mergedItems: readonly MergedItem[], passages: readonly Span[], context: Context): void {
  const byId = new Map(
    mergedItems
      .toReversed()
      .flatMap((merged) => (idOf(merged.main) ? [[idKey(idOf(merged.main) ?? ''), merged] as const] : [])),
  );
  if (byId.size === 0) return;
  for (const passage of passages.toSorted((a, b) => a.start - b.start)) {
    for (const sentence of splitSpan(bare(part(passage, 0, 4000)), SENTENCE)) {
      const { text } = sentence;
      for (const group of groupsOf(mentionsIn(text), text, byId)) {
        if (CONDITION.test(text.slice(0, group.start))) continue;
        const after = part(sentence, group.end + (LINK.exec(text.slice(group.end))?.[0].length ?? 0));
        const before = part(sentence, LEAD_IN.exec(text)?.[0].length ?? 0, group.start);
        const verb = leadingStatus(before, context);
        const isObject =
          verb &&
          /^[\s:：]*$/.test(text.slice(verb.at.end - sentence.start, group.start)) &&
          !/^(?:complete|review)$/i.test(verb.at.text);
        const said =
          statusTag(after, context)?.facts[0] ?? (isObject ? fact('status', verb.value, 'note', verb.at) : null);
        if (said?.name !== 'status') continue;
        const date = isFinished(said.value) ? findDate(sentence, context.calendar) : null;
        const closed =
          date?.day && date.hasYear && !date.isPeriod ? [fact('closedOn', date.day, 'note', date.at, passage)] : [];
        for (const { notes } of group.mergedItems) notes.push({ ...said, form: 'note', whole: passage }, ...closed);
      }
    }
  }
}
