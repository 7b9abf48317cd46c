import { isDay } from '../../model/day.js';
import { isFinished, type Status } from '../../model/item.js';
import type { Candidate } from '../fields/candidate.js';
import { type Fact, type FactOf, factsNamed, type Values } from '../fields/fact.js';
import type { MergedItem } from './item-index.js';

/** The fact that decided each property. */
export type Settled = { [Name in keyof Values]?: FactOf<Name> };

type StatusFact = FactOf<'status'>;

/** A word beside a box can make its status more exact, such as blocked or dropped. It cannot reopen a ticked box. */
function ownStatus(facts: readonly Fact[]): StatusFact | undefined {
  const said = factsNamed(facts, 'status').filter(({ form }) => form !== 'implied');
  const [box, strike] = [said.find(({ form }) => form === 'box'), said.find(({ form }) => form === 'strike')];
  const words = said.filter((each) => each !== box && each !== strike);
  const [word] = words;
  if (!box) return word ?? strike;
  if (box.value !== 'open') return (box.value === 'done' && words.find(({ value }) => value === 'dropped')) || box;
  // Beside an empty box, "fixed" in a sentence is about a part of the work; a field, a mark or capitals are meant.
  const isMeant = ({ value, form, at }: StatusFact) =>
    value !== 'done' || form !== 'tag' || /^\P{Ll}+$|\p{Extended_Pictographic}/u.test(at.text);
  return words.find(isMeant) ?? (strike ? { ...strike, value: 'dropped' } : box);
}

/** The places whose values count for an item. A line that only resembles it may be one step of it, and is left out. */
export const occurrencesOf = ({ main, repeats }: MergedItem): Candidate[] => [
  main,
  ...repeats.flatMap(({ candidate, tie }) =>
    tie !== 'wording' ||
    (candidate.shape === 'table' &&
      candidate.place.standing !== 'commentary' &&
      candidate.headline.title.split(',').length < 3)
      ? candidate
      : [],
  ),
];

/** People move a file to `done/` without editing it, so its path counts when that is further on than its text. */
export const pathOverrules = (path: Status, text: Status): boolean =>
  isFinished(path) ? !isFinished(text) : text === 'open';

function settleStatus(merged: MergedItem): StatusFact | undefined {
  const occurrences = occurrencesOf(merged);
  const [own, ...repeated] = occurrences.map(({ facts }) => ownStatus(facts));
  const [above, ...aboveRepeats] = occurrences.map(({ place }) => factsNamed(place.facts, 'status')[0]);
  // An empty box under "Blocked" is blocked; under "Done", it is still open. A struck line is dropped under "Dropped".
  const isRefined =
    (own?.form === 'box' && own.value === 'open' && above?.value !== 'done') ||
    (own?.value === 'done' && (own.form === 'box' || own.form === 'strike') && above?.value === 'dropped');
  if (own && above?.form === 'path' && own.value !== above.value && pathOverrules(above.value, own.value)) return above;
  if (own) return isRefined ? (above ?? own) : own;
  const implied = occurrences
    .flatMap(({ facts }) => factsNamed(facts, 'status'))
    .find(({ form }) => form === 'implied');
  const finishedAbove = [above, ...aboveRepeats].find((each) => isFinished(each?.value));
  const later = [...repeated.filter((each) => each !== undefined), ...factsNamed(merged.notes, 'status')];
  const last = later.sort((a, b) => a.at.start - b.at.start).at(-1);
  return (
    last ??
    (isFinished(implied?.value) && above?.value !== 'dropped' ? implied : undefined) ??
    finishedAbove ??
    implied ??
    above
  );
}

/** "Q1" under the heading "2027" is in that year, whenever the document was written. */
function withYearFromAbove(target: Fact | undefined, { place }: Candidate): Fact | undefined {
  if (target?.name !== 'target' || /\d{4}|[’'/-]\d\d/.test(target.at.text)) return target;
  const year = factsNamed(place.facts, 'target').find(({ at }) => /^\d{4}$/.test(at.text))?.at.text;
  if (!year) return target;
  const day = year + target.value.slice(4);
  return { ...target, value: isDay(day) ? day : `${year}-02-28` };
}

/** An item's own word wins; then what is said where it is repeated; then what its sections hand down. */
export function settle(merged: MergedItem): Settled {
  const occurrences = occurrencesOf(merged);
  const facts = [
    ...occurrences.flatMap((each) => each.facts),
    ...merged.notes.toReversed(),
    ...occurrences.flatMap(({ place }) => place.facts),
  ];
  const settled: Partial<Record<keyof Values, Fact | undefined>> = {};
  // A priority that an ID or a label only implies gives way to one that is stated.
  for (const each of facts) {
    const earlier = settled[each.name];
    if (!earlier || (earlier.form === 'implied' && each.form !== 'section')) settled[each.name] = each;
  }
  settled.target = withYearFromAbove(settled.target, merged.main);
  // A summary row's "ID" that only repeats the heading's list number is no ID.
  if (settled.id?.value === merged.main.headline.number)
    settled.id = factsNamed(merged.main.facts, 'id')[0] as Fact | undefined;
  settled.status = settleStatus(merged);
  if (!isFinished(settled.status?.value)) settled.closedOn = undefined;
  // A target that cannot be read must not give way to its section's.
  if (settled.target?.form === 'section' && settled.problem && settled.problem.form !== 'section')
    settled.target = undefined;
  return settled as Settled;
}
