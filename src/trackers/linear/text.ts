const TITLE_LENGTH = 255;
/** Of the 250,000 that Linear takes. The rest is room for the escapes that it adds. */
const DESCRIPTION_LENGTH = 200_000;

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export const oneLine = (text: string, length = TITLE_LENGTH): string =>
  cut(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), length);

const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** Changes each stretch of text between fenced code blocks. */
function outsideFences(markdown: string, change: (prose: string) => string): string {
  const stretches: { fenced: boolean; lines: string[] }[] = [];
  let opener: string | null = null;
  for (const line of markdown.split('\n')) {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    const fenced = opener !== null || fence !== undefined;
    if (opener === null) opener = fence ?? null;
    else if (fence?.startsWith(opener) && rest?.trim() === '') opener = null;
    const last = stretches.at(-1);
    if (last?.fenced === fenced) last.lines.push(line);
    else stretches.push({ fenced, lines: [line] });
  }
  return stretches.map(({ fenced, lines }) => (fenced ? lines.join('\n') : change(lines.join('\n')))).join('\n');
}

const IN_LINEAR = /^https?:\/\/(?:www\.)?linear\.app\/[^/]+\/(?!$)/i;

/** Every repeat is bounded or anchored, so that no text takes quadratic time. */
const tokensFor = (teamKeys: readonly string[]) =>
  new RegExp(
    [
      /\\[^\w\s]/.source,
      /(?<ticks>`+)(?!`)[^\n]{1,2000}?(?<!`)\k<ticks>(?!`)/.source,
      /(?<comment><!--[\s\S]{0,5000}?-->)/.source,
      /\[(?<label>(?:\\.|[^[\]\\\n]){0,500})\]\(<?(?<target>[^\s()<>]{1,2000})>?(?<caption> "[^"\n]{0,200}")?\)/.source,
      /<(?<angled>https?:\/\/[^\s<>`]{1,2000})>|(?<bare>https?:\/\/[^\s<>`]{0,2000}[^\s<>`.,;:!?)\]*_])/.source,
      /<[^\s<>@]{1,100}@[^\s<>]{1,200}>/.source,
      /(?<word>(?<![\w./-])\w[\w./-]{0,200}\.(?:md|py)\b)/.source,
      `(?<key>(?<![a-z\\d])(?:${teamKeys.map((key) => key.replace(/\W/g, '\\$&')).join('|')})-\\d+(?![a-z\\d]))`,
      /(?<mark>`+|<(?=[a-z/!])|(?<=@)\[)/.source,
    ].join('|'),
    'gi',
  );

/**
 * Markdown that Linear leaves as text. It would turn an issue's key or address into a cross-link, a profile's address
 * into a mention and `notes.md` into a link, so those become code. It may drop HTML, so tags are escaped and comments go.
 */
export function descriptionWriter(teamKeys: readonly string[]): (markdown: string) => string {
  const tokens = tokensFor(teamKeys);

  function inert(prose: string): string {
    let result = '';
    let from = 0;
    let afterCode = false;
    const add = (text: string, isCode = false) => {
      if (text === '') return;
      // Two code spans that touch would read as one with other bounds.
      result += afterCode && isCode ? ` ${text}` : text;
      afterCode = isCode;
    };
    for (const { 0: whole, index, groups = {} } of prose.matchAll(tokens)) {
      const { ticks, comment, label, target, caption = '', angled, bare, word, key, mark } = groups;
      const address = target ?? angled ?? bare ?? '';
      const asCode = word ?? key ?? (IN_LINEAR.test(address) ? address.replaceAll('`', '%60') : undefined);
      add(prose.slice(from, index));
      from = index + whole.length;
      if (label !== undefined && asCode) add(`${inert(label)} (\`${asCode}\`)`);
      else if (label !== undefined) add(`${prose[index - 1] === '@' ? ' ' : ''}[${inert(label)}](${target}${caption})`);
      else if (asCode) add(`\`${asCode}\``, true);
      else if (mark) add(mark.replace(/./g, '\\$&'));
      else if (!comment) add(whole, ticks !== undefined);
      // What stood on either side of a comment must not join into a key.
      else if (/\S\S/.test(`${prose[index - 1] ?? ' '}${prose[from] ?? ' '}`)) add(' ');
    }
    return result + prose.slice(from);
  }

  return (markdown) => {
    const text = cut(markdown.replace(/\r\n?/g, '\n').replaceAll('\0', ''), DESCRIPTION_LENGTH);
    return cut(outsideFences(text, inert), DESCRIPTION_LENGTH).trim();
  };
}

/** A description without the links that Linear makes of bare addresses and file names, whenever it saves one. */
export function withoutAutolinks(description: string): string {
  return description.replace(
    /\[([^[\]\s]{1,2000})\]\(<?([^\s<>]{1,2000}?)>?\)/g,
    (link, text: string, target: string) => {
      const plain = text.replaceAll('\\', '');
      return [plain, `http://${plain}`, `mailto:${plain}`].includes(target) ? text : link;
    },
  );
}
