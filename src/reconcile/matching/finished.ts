import { groupBy } from '../../model/group.js';
import { markerOf } from '../../model/issue.js';
import { hashOf } from '../../model/marker.js';
import { byPathAndId, type ItemSide, type KnownSide, type Side } from './sides.js';
import { Similarity } from './similarity.js';

/** Keeps a marker small in a document with years of finished rounds. */
const MOST_REMEMBERED = 40;
const NAME_LENGTH = 8;

/** Stored in markers: a hash of the title and target, then one of the path. */
const stampOf = ({ plainTitle, target, identity }: Side): string =>
  hashOf(`${plainTitle}\n${target}`).slice(0, NAME_LENGTH) + hashOf(identity.path).slice(0, 4);

const byTitle = ({ plainTitle }: Side): string => plainTitle;

/**
 * For each open item, the finished items without an issue that could be mistaken for it. Its marker keeps them, so
 * that none of them can close its issue later. It depends on the documents alone, so a quiet night changes nothing.
 */
export function finishedAlikeIn(unmatched: readonly ItemSide[]): (item: ItemSide) => string[] {
  const finished = unmatched.filter((item) => item.finished);
  if (finished.length === 0) return () => [];
  const similarity = new Similarity([]);
  const neighboursOf = similarity.indexOf(finished);
  const sameTitle = groupBy(finished, byTitle);
  const sameId = groupBy(finished, byPathAndId);
  return (item) => {
    const alike = new Set([
      ...(sameTitle.get(item.plainTitle) ?? []).slice(-MOST_REMEMBERED),
      ...((item.identity.id !== null && sameId.get(byPathAndId(item))) || []),
      ...neighboursOf(item).filter((other) => similarity.couldBeConfused(other, item)),
    ]);
    return [...alike].slice(0, MOST_REMEMBERED).map(stampOf).sort();
  };
}

/** Tells the item that was just finished from those that only look like it. */
export class FinishedItems {
  readonly #byTitle: Map<string, ItemSide[]>;
  readonly #unmatched: ReadonlySet<ItemSide>;
  #stamps: Set<string> | undefined;

  /** `unmatched` is live: it shrinks as pairs are made. */
  constructor(items: readonly ItemSide[], unmatched: ReadonlySet<ItemSide>) {
    this.#byTitle = groupBy(
      items.filter((item) => item.finished),
      byTitle,
    );
    this.#unmatched = unmatched;
  }

  /** Whether the item was finished already when the issue was last synced. One more than were recorded is a new one. */
  wasFinished(item: ItemSide, { finishedAlike = [], identity }: KnownSide, mayBeAnothers = true): boolean {
    if (finishedAlike.length === 0) return false;
    const stamp = stampOf(item);
    const present = this.#sameTitle(item).flatMap((each) => (this.#unmatched.has(each) ? stampOf(each) : []));
    const isRecorded = (start: string) => {
      const count = (stamps: readonly string[]) => stamps.filter((each) => each.startsWith(start)).length;
      return count(finishedAlike) >= Math.max(1, count(present));
    };
    if (isRecorded(stamp)) return true;
    // In another document, it may be an old one whose file was renamed.
    return mayBeAnothers && item.identity.path !== identity.path && isRecorded(stamp.slice(0, NAME_LENGTH));
  }

  /** Whether one of the finished items that the issue recorded has since been edited, moved or deleted, or the record is lost. */
  hasLostTrack({ finishedAlike = [], issue }: KnownSide): boolean {
    if (issue && !markerOf(issue)) return true;
    if (finishedAlike.length === 0) return false;
    this.#stamps ??= new Set([...this.#byTitle.values()].flat().map(stampOf));
    return finishedAlike.some((stamp) => !this.#stamps?.has(stamp));
  }

  /** Whether the open item is a fresh copy of a recurring one: the issue's round, or a later one, is ticked beside it. */
  isLaterRound(item: ItemSide, known: KnownSide): boolean {
    const [from, to] = [known.target ?? '', item.target ?? ''];
    if (to <= from) return false;
    return this.#sameTitle(item).some((round) => {
      const day = round.target ?? '';
      if (day < from || day >= to) return false;
      if (!known.finished) return this.#unmatched.has(round) && !this.wasFinished(round, known);
      return [known, item].some(({ identity }) => identity.path === round.identity.path) || round.target === from;
    });
  }

  #sameTitle({ plainTitle }: ItemSide): ItemSide[] {
    return (this.#byTitle.get(plainTitle) ?? []).slice(-MOST_REMEMBERED * 2);
  }
}
