const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const TOKEN = new RegExp(
  String.raw`[a-zA-Z\d]+(?![\p{L}\p{M}])|[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])[\p{L}\p{N}][\u0300-\u036f]*)+|[\p{Extended_Pictographic}✓✗✘☐☒□▢❏❑◐🗹#]`,
  'gu',
);
const OPENING = 4;
const LONGEST_TEXT = 4000;
const STEM_LENGTH = 3;

const stemOf = (key: string): string => key.slice(0, STEM_LENGTH);

/** A word, an emoji, or one character of a script that is written without spaces. */
export interface Token {
  /** In lower case and without accents. */
  word: string;
  start: number;
  end: number;
}

export const fold = (word: string): string =>
  /^[ -~]*$/.test(word)
    ? word.toLowerCase()
    : word
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .toLowerCase();

/** Offsets count from the start of the text. */
export function tokenize(text: string, longest = LONGEST_TEXT): Token[] {
  const tokens: Token[] = [];
  const head = text.slice(0, longest);
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(head); match; match = TOKEN.exec(head)) {
    tokens.push({ word: fold(match[0]), start: match.index, end: TOKEN.lastIndex });
  }
  return tokens;
}

export interface Match<Meaning> {
  meaning: Meaning;
  /** How many tokens the phrase covers. */
  length: number;
  start: number;
  end: number;
}

/** Phrases and what they mean. Case, accents, spacing and punctuation do not count: `Won't fix` is `WONTFIX`. */
export class Lexicon<Meaning> {
  readonly #meanings = new Map<string, Meaning>();
  /** How the phrases begin, so that a search stops at the first word that leads nowhere. */
  readonly #openings = new Set<string>();
  /** The length of the longest key with each stem, so that a search ends early where no phrase begins. */
  readonly #reach = new Map<string, number>();
  #longest = 0;

  /** A later phrase replaces an earlier one. */
  add(phrase: string, meaning: Meaning): void {
    const key = /^[a-z ]*$/.test(phrase) ? phrase.replaceAll(' ', '') : keyOf(tokenize(phrase));
    if (key === '') return;
    this.#meanings.set(key, meaning);
    this.#openings.add(key.slice(0, OPENING));
    this.#longest = Math.max(this.#longest, key.length);
    this.#reach.set(stemOf(key), Math.max(this.#reach.get(stemOf(key)) ?? 0, key.length));
  }

  /** The longest phrase that starts at the token `from`. */
  at(tokens: readonly Token[], from = 0): Match<Meaning> | null {
    let found: Match<Meaning> | null = null;
    let key = '';
    for (let at = from, token = tokens[at]; token && this.#mayGoOn(key); token = tokens[++at]) {
      key += token.word;
      if (key.length >= OPENING && !this.#openings.has(key.slice(0, OPENING))) break;
      const meaning = this.#meanings.get(key);
      if (meaning !== undefined)
        found = { meaning, length: at - from + 1, start: tokens[from]?.start ?? 0, end: token.end };
    }
    return found;
  }

  #mayGoOn(key: string): boolean {
    return key.length < STEM_LENGTH || key.length < (this.#reach.get(stemOf(key)) ?? 0);
  }

  /** The longest phrase that ends with the last token. */
  trailing(tokens: readonly Token[]): Match<Meaning> | null {
    for (let from = Math.max(0, tokens.length - this.#longest); from < tokens.length; from++) {
      const match = this.at(tokens, from);
      if (match?.length === tokens.length - from) return match;
    }
    return null;
  }

  exactly(text: string | readonly Token[]): Meaning | undefined {
    return this.#meanings.get(keyOf(typeof text === 'string' ? tokenize(text, 200) : text));
  }
}

export const keyOf = (tokens: readonly Token[]): string => tokens.reduce((key, { word }) => key + word, '');

export const isMark = ({ word }: Token): boolean => !/^[\p{L}\p{N}#]/u.test(word);
