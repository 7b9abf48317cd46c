import { groupBy } from '../../model/group.js';
import type { Candidate } from '../fields/candidate.js';
import { has } from '../fields/fact.js';
import { ItemIndex, idOf, type MergedItem } from './item-index.js';
import type { Likeness } from './likeness.js';

const fullness = ({ shape, fields }: Candidate): number =>
  shape === 'headings' ? 1000 : shape === 'table' ? 10 + fields.length : 0;

const isBare = ({ shape, facts }: Candidate): boolean =>
  shape === 'list' && !has(facts, 'id', 'owners', 'target', 'priority');

const mayRecap = (candidate: Candidate): boolean =>
  candidate.shape === 'table' ||
  candidate.place.isStaged ||
  candidate.place.standing === 'commentary' ||
  isBare(candidate);

/** How far a likeness says that two titles are one item. A plan rewords more freely than a summary does. */
function weightOf({ shared, overlap }: Likeness, { place, shape }: Candidate): number {
  if (shared > 1 && overlap >= 0.6) return 1;
  return place.isStaged && shape !== 'table' && overlap >= 0.2 ? 0.6 : 0;
}

/** A summary table or a sprint plan rewords the items. One likeness proves nothing; a batch full of them does. */
function rewordings(batch: readonly Candidate[], named: number, index: ItemIndex): Map<Candidate, MergedItem> {
  const matches = batch.filter(mayRecap).flatMap((candidate) => {
    const cited = index.cited(candidate);
    const match = cited ? { value: cited, shared: 2, overlap: 1 } : index.alike(candidate);
    return match ? { candidate, match, weight: weightOf(match, candidate) } : [];
  });
  const proof = matches.reduce((sum, { weight }) => sum + weight, named);
  if (proof < 2 || proof < (batch.length + named) * 0.4) return new Map();
  const close = matches.filter(({ match, weight }) => weight > 0 || match.overlap >= 0.5);
  return new Map(close.map(({ candidate, match }) => [candidate, match.value]));
}

/** The lists of one plan are judged together, since each of its phases may hold only a line or two. */
const batchOf = ({ shape, place, group }: Candidate): unknown =>
  place.isStaged && (shape === 'list' || shape === 'checklist') ? `${shape} ${place.section[0]}` : group;

/** Makes one item of the candidates that are the same. One that `isItem` refuses may still repeat another. */
export function merge(
  candidates: readonly Candidate[],
  isItem: (candidate: Candidate) => boolean,
  hasIssue: (candidate: Candidate) => boolean,
): MergedItem[] {
  const index = new ItemIndex();
  const rank = (batch: [Candidate, ...Candidate[]]) => (batch.some(isItem) ? fullness(batch[0]) : -1);
  const makes = new Set<string>();
  const isNew = (candidate: Candidate) => {
    const found = index.named(candidate);
    // An item with an issue of its own is not given up for one that has another title.
    if (found && hasIssue(candidate) && found.merged.main.headline.title !== candidate.headline.title) return true;
    found?.merged.repeats.push({ candidate, tie: found.tie });
    return !found;
  };
  for (const batch of [...groupBy(candidates, batchOf).values()].sort((a, b) => rank(b) - rank(a))) {
    const rest = batch.filter(isNew);
    const named = batch.length - rest.length;
    const hasOthers = makes.size > Number(makes.has(batch[0].group.make));
    const reworded = hasOthers
      ? rewordings(
          rest.filter((each) => !hasIssue(each)),
          named,
          index,
        )
      : new Map<Candidate, MergedItem>();
    for (const candidate of rest) {
      reworded.get(candidate)?.repeats.push({ candidate, tie: 'wording' });
      if (reworded.has(candidate) || !isNew(candidate) || !isItem(candidate)) continue;
      candidate.headline.title ||= idOf(candidate) ?? '';
      index.add(candidate);
    }
    makes.add(batch[0].group.make);
  }
  return index.mergedItems.sort((a, b) => a.main.extent.start - b.main.extent.start);
}
