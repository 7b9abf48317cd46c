import type { Item } from '../model/item.js';
import type { Cause } from '../model/logged-change.js';
import type { Snapshot } from '../model/source.js';
import type { Step } from './step.js';

export interface Explaining extends Pick<Snapshot, 'revision' | 'permalinks'> {
  items: readonly Item[];
  /** `bare` comments name no file and link to nothing: the tracker is public, and the documents are not. */
  comments: 'off' | 'bare' | 'linked';
}

/** `where` names the document. */
function reasonFor({ change, action }: Step, where: string): string {
  if (action.kind === 'close-twin') return 'An older issue was made for the same item.';
  if (action.kind === 'undo') return `The item is now left out of ${where}.`;
  if (action.kind === 'link') return `The item's dependencies in ${where} have issues now.`;
  const { values, overrule } = action.intent;
  if (change.status)
    return `The item ${change.status === 'done' ? 'was removed from' : 'is now left out of'} ${where}.`;
  if (Object.keys(overrule).length > 0) return `A person chose the value in ${where} over the tracker's.`;
  if (change.type === 'create') return `The item is new in ${where}.`;
  if (change.type === 'adopt') return `The item in ${where} names this issue.`;
  if (change.type === 'close') return `The item is marked ${String(values.status)} in ${where}.`;
  if (change.type === 'reopen') return `The item is open again in ${where}.`;
  if (change.fields.join() === 'overdue') return values.overdue ? 'Its target has passed.' : 'It is no longer overdue.';
  return change.fields.length > 0 ? `The item changed in ${where}.` : 'Its marker was out of date.';
}

const link = (text: string, url: string): string => `[${text}](${url.replaceAll('(', '%28').replaceAll(')', '%29')})`;

/** It holds no text of the document, so it can mention nobody. */
function commentOn(step: Step, { comments, permalinks, revision }: Explaining): string | undefined {
  const { change, action } = step;
  if (comments === 'off' || action.kind !== 'amend' || (change.type !== 'close' && change.type !== 'reopen'))
    return undefined;
  const opening = change.type === 'close' ? 'Closing this.' : 'Reopening this.';
  if (comments === 'bare') return `${opening} ${reasonFor(step, 'its document')}`;
  const { identity, source } = action.intent;
  const links = [
    ...(source ? [link(change.status ? 'The item as it was' : 'The item', source)] : []),
    ...(permalinks && revision ? [link(`commit ${revision.commit.slice(0, 7)}`, permalinks.commit)] : []),
  ];
  const reason = reasonFor(step, `\`${identity.path.replace(/[`\r\n]/g, ' ')}\``);
  return [`${opening} ${reason}`, links.join(' · ')].filter(Boolean).join('\n\n');
}

/** Gives each step that has none its reason for the change log, and a close or reopen its comment. */
export function withCauses(steps: readonly Step[], explaining: Explaining): Step[] {
  const lines = new Map(explaining.items.map(({ key, line }) => [key, line]));
  return steps.map((step) => {
    const { change, action } = step;
    const cause: Cause = action.cause ?? {
      reason: reasonFor(step, 'intent' in action ? action.intent.identity.path : step.path),
      commit: explaining.revision?.commit ?? null,
      line: change.status ? null : (lines.get(change.item) ?? null),
      comment: commentOn(step, explaining),
    };
    return { ...step, action: { ...action, cause } };
  });
}
