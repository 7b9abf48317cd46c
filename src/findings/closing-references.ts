const KEYWORD = String.raw`\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|complet(?:e[sd]?|ing)):?\s+`;
const KEY = String.raw`[a-z][a-z\d]{0,11}(?:-[a-z\d]{1,12}){0,2}?-?\d{1,9}(?![\w-])`;
const NUMBER = String.raw`(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d{1,9}\b`;
const ADDRESS = String.raw`https?:\/\/[^\s/]+\/(?<repository>[\w.-]+\/[\w.-]+)\/issues\/(?<number>\d{1,9})\b|https:\/\/linear\.app\/[\w-]+\/issue\/(?<key>[a-z\d]+-\d{1,9})`;
/** Linear takes a list after one keyword. GitHub takes only the first number. */
const CLOSING = new RegExp(
  String.raw`${KEYWORD}(?:${ADDRESS}|(?<short>${NUMBER})|(?<keys>${KEY}(?:(?:,? and |, ?)${KEY}){0,20}))`,
  'gi',
);
/** A template's hints and quoted code close nothing. */
const HIDDEN = /<!--[^]*?(?:-->|$)|```[^]*?(?:```|$)|`[^`\n]*`/g;

/** What a commit or a pull request says that it closes: `#12`, `acme/shop#12`, `ENG-12`, or an item's ID. */
export function closingReferencesIn(text: string): string[] {
  return [...text.replace(HIDDEN, '…').matchAll(CLOSING)].flatMap(({ groups = {} }) => {
    const { repository, number, key, short, keys = '' } = groups;
    if (repository) return `${repository}#${number}`;
    return short ?? key ?? keys.split(/,? and |, ?/).map((each) => each.replace(/^GH-/i, '#'));
  });
}
