import { distance } from 'fastest-levenshtein';
import type { ItemSide, Side } from './sides.js';
import { comparable, hashesIn, hasProse, proseOf, sketchOf, wordsOf } from './words.js';

/** Fewer words than this say nothing about which item a text belongs to. */
const SUBSTANTIAL_WORDS = 4;
/** An item is compared with no more issues than this, which keeps a change to every item near-linear. */
const MOST_NEIGHBOURS = 24;

const BODY = { same: 0.6, near: 0.4, other: 0.25 };
const TITLE = { same: 0.8, near: 0.6 };
/** Two titles that share this many words are seldom alike by chance. */
const LONG_TITLE_WORDS = 5;

/** Words that any piece of work might have in its title. */
const GENERIC = new Set(
  wordsOf(`add fix remove replace update upgrade improve implement refactor make use move drop delete create write clean up
    support handle test bug issue error missing new old no not all code should need when`),
);

export interface Score {
  verdict: 'same' | 'unsure' | 'other';
  /** Only for choosing between rivals. */
  rank: number;
}

interface Features {
  words: string[];
  numbers: string[];
  hashes: string[];
}

const sharedBy = (a: readonly string[], b: readonly string[]): string[] => a.filter((word) => b.includes(word));

/** A title of a word or two begins too many others. */
const runsOnFrom = (title: string, start: string): boolean =>
  title.startsWith(start) && /^[.,:;]?\s/.test(title.slice(start.length)) && wordsOf(start).length > 2;

/** Compares items with issues. A word counts for less the more of the project's issues have it. */
export class Similarity {
  readonly #issues: readonly Side[];
  readonly #features = new Map<Side, Features>();
  #frequencies: Map<string, number> | undefined;

  constructor(issues: readonly Side[]) {
    this.#issues = issues;
  }

  /** From 0 to 1, or null when either has too little text, or both have only the document's boilerplate. */
  ofBodies(a: Side, b: Side): number | null {
    const [left, right] = comparable(this.#featuresOf(a).hashes, this.#featuresOf(b).hashes);
    if (Math.min(left.length, right.length) < SUBSTANTIAL_WORDS) return null;
    const shared = sharedBy(left, right);
    const score = (2 * this.#weight(shared)) / (this.#weight(left) + this.#weight(right));
    const telling = shared.some((hash) => this.#frequency(hash) <= Math.max(1, this.#issues.length / 20));
    return score < BODY.other || telling ? score : null;
  }

  bodiesAgree(a: Side, b: Side): boolean {
    return (this.ofBodies(a, b) ?? 0) >= BODY.same;
  }

  bodiesDisagree(a: Side, b: Side): boolean {
    return (this.ofBodies(a, b) ?? 1) < BODY.other;
  }

  of(item: ItemSide, issue: Side): Score {
    const isNoted = item.finished && runsOnFrom(item.identity.title, issue.identity.title);
    const title = Math.max(this.#ofTitles(item, issue), isNoted ? TITLE.same : 0);
    const body = this.ofBodies(item, issue);
    const sameNumbers = this.#featuresOf(item).numbers.join() === this.#featuresOf(issue).numbers.join();
    // A text this short is no evidence against a title, but it does break a tie.
    const sameText = item.identity.sketch === issue.identity.sketch;
    const rank = title + (body ?? 0) + (sameNumbers || isNoted ? 0.2 : 0) + (sameText ? 0.2 : 0);
    const isChance = title < TITLE.near && !hasProse(item.item);
    const isLong = title >= TITLE.near && this.#isRevisedLongTitle(item, issue, body);
    return { verdict: isChance ? 'other' : isLong ? 'same' : judge(title, body), rank };
  }

  /** A weaker sign than `of`, for two that also share an ID: their texts or titles are about the same thing. */
  shareSubject(a: ItemSide, b: Side): boolean {
    const body = this.ofBodies(a, b);
    const prose = hashesIn(sketchOf({ body: proseOf(a.item).join('\n'), exitCriteria: [], fields: {} }));
    if (body !== null && body >= BODY.other && sharedBy(prose, this.#featuresOf(b).hashes).length > 0) return true;
    const [left = [], right = []] = [a, b].map((side) =>
      this.#featuresOf(side).words.filter((word) => !GENERIC.has(word)),
    );
    const share = sharedBy(left, right).length / Math.max(1, Math.min(left.length, right.length));
    return body === null ? share >= 0.5 : share > 0.5;
  }

  /** Whether a finished item could be the other in fewer or other words. It does not depend on the other issues. */
  couldBeConfused(finished: ItemSide, other: Side): boolean {
    const [left, right] = [this.#featuresOf(finished), this.#featuresOf(other)];
    const shared = sharedBy(left.words, right.words).length;
    const isShortened = shared > 1 && shared >= Math.min(left.words.length, right.words.length) * (2 / 3);
    if (isShortened || finished.plainTitle === other.plainTitle || this.#ofTitles(finished, other) >= TITLE.near)
      return true;
    const [a, b] = comparable(left.hashes, right.hashes);
    return hasProse(finished.item) && 2 * sharedBy(a, b).length >= Math.max(1, a.length + b.length) * BODY.same;
  }

  /** Whether the item shares a word, a number or its target with the issue, which the sibling lacks. */
  singlesOut(item: Side, issue: Side, sibling: Side): boolean {
    const isRound = issue.plainTitle === sibling.plainTitle;
    const termsOf = ({ identity, target }: Side) => [
      ...wordsOf(identity.title),
      ...(isRound && target ? [target] : []),
    ];
    const siblings = termsOf(sibling);
    return sharedBy(termsOf(item), termsOf(issue)).some((term) => !siblings.includes(term));
  }

  /** Whether each title has a word or number that the other lacks. */
  titlesDiverge(a: Side, b: Side): boolean {
    const [left, right] = [wordsOf(a.identity.title), wordsOf(b.identity.title)];
    return sharedBy(left, right).length < Math.min(left.length, right.length);
  }

  /** A search for the few issues that share an item's rarest words. */
  indexOf<Indexed extends Side>(issues: Iterable<Indexed>): (item: Side) => Indexed[] {
    const postings = new Map<string, Indexed[]>();
    for (const issue of issues) {
      for (const term of this.#termsOf(issue)) {
        const posted = postings.get(term);
        if (posted) posted.push(issue);
        else postings.set(term, [issue]);
      }
    }
    return (item) => {
      if (postings.size === 0) return [];
      const lists = this.#termsOf(item).map((term) => postings.get(term) ?? []);
      const found = new Set<Indexed>();
      for (const list of lists.sort((a, b) => a.length - b.length)) {
        for (const issue of list) if (found.add(issue).size === MOST_NEIGHBOURS) return [...found];
      }
      return [...found];
    };
  }

  /** A long title may gain words and lose its end. One with a word replaced needs some of its text as well. */
  #isRevisedLongTitle(item: Side, issue: Side, body: number | null): boolean {
    const [now, before] = [wordsOf(item.identity.title), wordsOf(issue.identity.title)];
    const shared = sharedBy(before, now);
    if (shared.length < LONG_TITLE_WORDS) return false;
    if (body !== null && body >= BODY.other) return true;
    const lostOnlyItsEnd = shared.every((word, at) => before[at] === word);
    return lostOnlyItsEnd && (shared.length === before.length || now.at(-1) === shared.at(-1));
  }

  /** Numbers are left out: a count or a version in a title changes while the item stays. */
  #ofTitles(a: Side, b: Side): number {
    const [left, right] = [this.#featuresOf(a).words, this.#featuresOf(b).words];
    const score = (2 * sharedBy(left, right).length) / Math.max(1, left.length + right.length);
    const isTypo = score < TITLE.same && a.plainTitle.length >= 16 && distance(a.plainTitle, b.plainTitle) <= 2;
    return isTypo ? TITLE.same : score;
  }

  #termsOf(side: Side): string[] {
    const { words, numbers, hashes } = this.#featuresOf(side);
    return [...words, ...numbers, ...hashes];
  }

  #featuresOf(side: Side): Features {
    let features = this.#features.get(side);
    if (!features) {
      const all = wordsOf(side.identity.title);
      const numbers = all.filter((word) => /^\p{N}/u.test(word));
      const words = all.filter((word) => !numbers.includes(word));
      features = { words, numbers, hashes: hashesIn(side.identity.sketch) };
      this.#features.set(side, features);
    }
    return features;
  }

  #frequency(hash: string): number {
    if (!this.#frequencies) {
      this.#frequencies = new Map();
      // The rounds of a recurring item count once, or their text would pass for boilerplate.
      const distinct = new Map(
        this.#issues.map(({ plainTitle, identity }) => [`${plainTitle}\n${identity.sketch}`, identity]),
      );
      for (const identity of distinct.values()) {
        for (const each of hashesIn(identity.sketch))
          this.#frequencies.set(each, (this.#frequencies.get(each) ?? 0) + 1);
      }
    }
    return this.#frequencies.get(hash) ?? 1;
  }

  #weight(hashes: readonly string[]): number {
    return hashes.reduce((sum, hash) => sum + Math.log((this.#issues.length + 2) / this.#frequency(hash)), 0);
  }
}

function judge(title: number, body: number | null): Score['verdict'] {
  if (body !== null && body >= (title >= TITLE.near ? BODY.near : BODY.same)) return 'same';
  if (body !== null && body < BODY.other) return title >= TITLE.same ? 'unsure' : 'other';
  if (title >= TITLE.same) return 'same';
  return title >= TITLE.near || (body ?? 0) >= BODY.near ? 'unsure' : 'other';
}
