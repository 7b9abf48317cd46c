import { groupBy } from '../../model/group.js';
import { Pairing } from '../../model/pairing.js';
import { FinishedItems } from './finished.js';
import { byPathAndId, type ItemSide, isClosedByHand, type KnownSide, type Side } from './sides.js';
import { Similarity } from './similarity.js';

export interface MatchCandidate<Known> {
  item: ItemSide;
  known: Known;
}

/**
 * Pairs items with what was known of them. Each step of matching proposes pairs, and this refuses those that would
 * close or reopen an issue on too little evidence.
 */
export class Matcher<Known extends KnownSide> extends Pairing<ItemSide, Known> {
  readonly similarity: Similarity;
  readonly finished: FinishedItems;
  /** Pairs that may be right, but that a person must confirm. */
  readonly doubts: MatchCandidate<Known>[] = [];
  /** For a document that is gone: the one that its items went to. */
  readonly renamedTo = new Map<string, string>();
  readonly #paths: ReadonlySet<string>;
  readonly #knownByPath: Map<string, Known[]>;
  readonly #knownById: Map<string, Known[]>;
  #unpaired: { items: (side: Side) => ItemSide[]; known: (side: Side) => Known[] } | undefined;

  /** `paths` are the documents that exist now. */
  constructor(items: readonly ItemSide[], known: readonly Known[], paths: ReadonlySet<string>) {
    super(items, known);
    this.similarity = new Similarity(known);
    this.finished = new FinishedItems(items, this.now, this.similarity);
    this.#paths = paths;
    this.#knownByPath = groupBy(known, ({ identity }) => identity.path);
    this.#knownById = groupBy(known, byPathAndId);
  }

  override pair(item: ItemSide, known: Known): void {
    super.pair(item, known);
    const { path } = known.identity;
    if (!this.#paths.has(path) && !this.renamedTo.has(path)) this.renamedTo.set(path, item.identity.path);
  }

  /** Whether the document had no issues before. */
  isNewDocument(path: string): boolean {
    return !this.#knownByPath.has(path);
  }

  /** Whether the item is in the document where it was. An issue that does not say could be from any. */
  isSameDocument({ identity: now }: ItemSide, { identity: before }: KnownSide): boolean {
    if (before.path === now.path || before.path === '') return true;
    // A file that is one item is moved to `done/` and back.
    if (now.isWholeFile && before.isWholeFile) return fileName(now.path) === fileName(before.path);
    return this.renamedTo.get(before.path) === now.path && this.isNewDocument(now.path);
  }

  /** Whether the item bears an ID that its document has used before. A renumbered row does; a new one does not. */
  hasUsedId(item: ItemSide): boolean {
    return item.identity.id !== null && this.#knownById.has(byPathAndId(item));
  }

  /** Whether a later issue was made for other work under this one's ID. */
  #hasPassedIdOn(known: Known): boolean {
    const { identity, issue } = known;
    if (identity.id === null || !issue) return false;
    return (this.#knownById.get(byPathAndId(known)) ?? []).some(
      (other) => (other.issue?.createdAt ?? '') > issue.createdAt,
    );
  }

  /** Whether the two cannot be one item, however alike they are. */
  rulesOut(item: ItemSide, known: Known): boolean {
    if (this.finished.isLaterRound(item, known)) return true;
    if (!item.finished) return false;
    if (known.finished && this.isSameDocument(item, known)) return false;
    // The issue's own document is gone, and this item has its text and its date.
    const isRenamed =
      !this.#paths.has(known.identity.path) && item.target === known.target && this.similarity.bodiesAgree(item, known);
    return this.finished.wasFinished(item, known, !isRenamed);
  }

  override accepts(item: ItemSide, known: Known): boolean {
    const verdict = this.#weigh(item, known);
    if (verdict === 'ask') this.doubts.push({ item, known });
    return verdict === 'pair';
  }

  #weigh(item: ItemSide, known: Known): 'pair' | 'ask' | 'refuse' {
    if (this.rulesOut(item, known)) return 'refuse';
    if (this.similarity.bodiesAgree(item, known)) return 'pair';
    const isOtherText = this.similarity.bodiesDisagree(item, known);
    if (isOtherText && this.#hasTextElsewhere(item, known)) return 'refuse';
    const hasItsId = item.identity.id !== null && item.identity.id === known.identity.id;
    const isSameDocument = this.isSameDocument(item, known);
    // It may be an item that was finished before, and that an edit or a move has made look new.
    if (item.finished && !known.finished && !(hasItsId && isSameDocument) && this.finished.hasLostTrack(known)) {
      if (isOtherText) return 'refuse';
      if (!isSameDocument) return 'ask';
    }
    const hasFreshId = item.identity.id !== null && known.identity.id !== null && !hasItsId && !this.hasUsedId(item);
    if (hasFreshId && known.finished && !item.finished) return 'refuse';
    if (isSameDocument) return 'pair';
    // What remains is a title alone, in another document.
    if (item.finished) return known.finished || known.finishedAlike ? 'pair' : 'ask';
    if (known.finished) return hasItsId ? 'ask' : 'refuse';
    const isStillThere = this.#paths.has(known.identity.path);
    // An issue with no marker may be another project's, so its title follows only a renamed document.
    if (known.certain === false && (isStillThere || !this.isNewDocument(item.identity.path))) return 'refuse';
    return isClosedByHand(known) && isStillThere ? 'ask' : 'pair';
  }

  /** Whether the text of either is that of a third, which is still unpaired and has the better claim. */
  #hasTextElsewhere(item: ItemSide, known: Known): boolean {
    this.#unpaired ??= { items: this.similarity.indexOf(this.now), known: this.similarity.indexOf(this.before) };
    const sharesText = (now: ItemSide, before: Known) =>
      this.areFree(now, before) && this.similarity.bodiesAgree(now, before) && !this.rulesOut(now, before);
    return (
      this.#unpaired.items(known).some((other) => sharesText(other, known)) ||
      this.#unpaired.known(item).some((other) => sharesText(item, other))
    );
  }

  /** Each sign outweighs all that follow it. The key comes late, since it shifts when an item of that title is deleted. */
  protected override fit(item: ItemSide, known: Known): number {
    const isSameSketch = item.identity.sketch === known.identity.sketch;
    const signs = [
      item.plainTitle === known.plainTitle,
      isSameSketch && item.identity.sketch !== undefined,
      this.similarity.bodiesAgree(item, known),
      item.identity.path === known.identity.path,
      !this.#hasPassedIdOn(known),
      isSameSketch,
      item.identity.id === known.identity.id,
      item.target === known.target,
      item.identity.section === known.identity.section,
      known.issue !== null,
      item.finished === known.finished,
      item.identity.key === known.identity.key,
      known.issue?.closure === null,
    ];
    return signs.reduce((fit, sign) => fit * 2 + Number(sign), 0);
  }
}

const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
