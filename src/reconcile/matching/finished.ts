import { groupBy } from '../../model/group.js';
import { markerOf } from '../../model/issue.js';
import { hashOf } from '../../model/marker.js';
import { byPathAndId, type ItemSide, type KnownSide, type Side } from './sides.js';
import { Similarity } from './similarity.js';

/** Keeps a marker small in a document with years of finished rounds. */
const MOST_REMEMBERED = 40;
const NAME_LENGTH = 8;
/** Ends the stamp of a finished item whose text is not the open item's. */
const OTHER_TEXT = '!';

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
    return [...alike]
      .slice(0, MOST_REMEMBERED)
      .map((other) => stampOf(other) + (similarity.bodiesDisagree(other, item) ? OTHER_TEXT : ''))
      .sort();
  };
}

/** Tells the item that was just finished from those that only look like it. */
export class FinishedItems {
  readonly #byTitle: Map<string, ItemSide[]>;
  readonly #unmatched: ReadonlySet<ItemSide>;
  readonly #similarity: Similarity;
  #stamps: Set<string> | undefined;

  /** `unmatched` is live: it shrinks as pairs are made. */
  constructor(items: readonly ItemSide[], unmatched: ReadonlySet<ItemSide>, similarity: Similarity) {
    this.#byTitle = groupBy(
      items.filter((item) => item.finished),
      byTitle,
    );
    this.#unmatched = unmatched;
    this.#similarity = similarity;
  }

  /** Whether the item was finished already when the issue was last synced. One more than were recorded is a new one. */
  wasFinished(item: ItemSide, known: KnownSide, mayBeAnothers = true): boolean {
    const mayBeItem = (each: string) => !each.endsWith(OTHER_TEXT) || !this.#similarity.bodiesAgree(item, known);
    const finishedAlike = known.finishedAlike?.filter(mayBeItem) ?? [];
    if (finishedAlike.length === 0) return false;
    const stamp = stampOf(item);
    const present = this.#sameTitle(item).flatMap((each) => (this.#unmatched.has(each) ? stampOf(each) : []));
    const isRecorded = (start: string) => {
      const count = (stamps: readonly string[]) => stamps.filter((each) => each.startsWith(start)).length;
      return count(finishedAlike) >= Math.max(1, count(present));
    };
    if (isRecorded(stamp)) return true;
    // In another document, it may be an old one whose file was renamed.
    return mayBeAnothers && item.identity.path !== known.identity.path && isRecorded(stamp.slice(0, NAME_LENGTH));
  }

  /** Whether one of the finished items that the issue recorded has since been edited, moved or deleted, or the record is lost. */
  hasLostTrack({ finishedAlike = [], issue }: KnownSide): boolean {
    if (issue && !markerOf(issue)) return true;
    if (finishedAlike.length === 0) return false;
    this.#stamps ??= new Set([...this.#byTitle.values()].flat().map(stampOf));
    return finishedAlike.some((stamp) => !this.#stamps?.has(stamp.replace(OTHER_TEXT, '')));
  }

  /** Whether the item is a fresh copy of a recurring one: the issue's round, or a later one, is ticked beside it. */
  isLaterRound(item: ItemSide, known: KnownSide): boolean {
    const [from, to] = [known.target ?? '', item.target ?? ''];
    if (to <= from) return false;
    return this.#sameTitle(item).some((round) => {
      const day = round.target ?? '';
      if (day < from || day >= to) return false;
      const isBeside = [known, item].some(({ identity }) => identity.path === round.identity.path);
      if (known.finished && !item.finished) return isBeside || round.target === from;
      return this.#isRoundOf(round, known, isBeside && !item.finished);
    });
  }

  /** Whether the issue's item may just have been ticked as `round`. Beside a fresh copy, its title is enough. */
  #isRoundOf(round: ItemSide, known: KnownSide, isBesideCopy: boolean): boolean {
    if (!this.#unmatched.has(round) || this.wasFinished(round, known)) return false;
    return isBesideCopy || (round.target !== null && !this.#similarity.bodiesDisagree(round, known));
  }

  #sameTitle({ plainTitle }: ItemSide): ItemSide[] {
    return (this.#byTitle.get(plainTitle) ?? []).slice(-MOST_REMEMBERED * 2);
  }
}
